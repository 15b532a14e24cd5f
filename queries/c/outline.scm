; decorator: \[\[|__attribute__
; declarators: *_declarator
; declarator-contents: *declarator* *identifier* *name*
; function-declarators: function_declarator
; grouping-declarators: parenthesized_declarator
; declares-with-arguments: init_declarator
; label: (public|private|protected)[ \w]*:\s*$
; statement: return

[(compound_statement) (parameter_list)] @local

(function_definition declarator: (_) @declarator) @definition.function
(type_definition type: (_) @body declarator: (_) @declarator @part) @definition.type
(struct_specifier name: (_) @name body: (_)) @definition.struct
(union_specifier name: (_) @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.variant
(declaration declarator: (_) @declarator @part) @global.variable
(field_declaration declarator: (_) @declarator @part) @definition.field
(preproc_def name: (_) @name) @definition.macro
(preproc_function_def name: (_) @name) @definition.macro
