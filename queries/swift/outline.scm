; decorator: @
; parameter-lists: *function_declaration
; declares-with-arguments: enum_entry
; casts: as_expression
; statement: return await throw
; bound-doc: ///(?!/)|/\*\*(?![*/])
; first: // *swift-tools-version.*
; parameter-modifiers: inout borrowing consuming sending
; Newer than the grammar: modifiers, macros and typed throws.
; mask: \b(?:package|nonisolated|distributed|borrowing|consuming)(?:\((?:set|unsafe)\))?(?= +(?:\w+(?:\(set\))? +){0,4}(?:func|var|let|init|subscript|struct|class|enum|actor|protocol|extension|typealias|import)\b)
; mask: #(?=(?:expect|require)\b)|(?<=\bthrows)\([\w. ]+\)

[(function_body) (lambda_literal) (computed_property)] @local

(class_declaration "extension" @name name: (_) @name @extends) @definition.extension
(class_declaration "struct" name: (_) @name) @definition.struct
(class_declaration "enum" name: (_) @name) @definition.enum
(class_declaration ["class" "actor"] name: (_) @name) @definition.class
(protocol_declaration name: (_) @name) @definition.interface
(function_declaration "func" . _ @name) @definition.function
(protocol_function_declaration "func" . _ @name) @definition.method
(init_declaration "init" @name) @definition.constructor
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name) @definition.method
(property_declaration name: (pattern (simple_identifier) @name)) @global.variable
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @definition.field
(enum_entry name: (simple_identifier) @name @part) @definition.variant
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
