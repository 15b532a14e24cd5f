; not-doc: //!
; bound-doc: ///

(block) @local

(function_declaration name: (identifier) @name) @definition.function
(variable_declaration . (identifier) @name (struct_declaration) @body) @definition.struct
(variable_declaration . (identifier) @name (enum_declaration) @body) @definition.enum
(variable_declaration . (identifier) @name (union_declaration) @body) @definition.union
(variable_declaration . (identifier) @name) @global.variable
(enum_declaration (container_field name: (identifier) @name) @definition.variant)
(container_field name: (identifier) @name) @definition.field
(test_declaration [(string) (identifier)] @name) @definition.test
