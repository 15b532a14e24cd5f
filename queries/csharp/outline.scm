; inherits: preprocessor
; wrappers: global_statement
; decorator: \[
; verbatim-name: \boperator\b
; casts: as_expression
; statement: return await new throw
; bound-doc: ///(?!/)|/\*\*(?![*/])
; prologue: #(define|undef|nullable)\b.*
; prologue: (extern alias|global +using)\b[^;(]*;
; prologue: using +(static +)?[\w.]+( *=[^;(]*)?;
; prologue: namespace +[\w.]+ *;
; package: namespace +([\w.]+) *;
; parameter-modifiers: this params scoped

(namespace_declaration name: (_) @name) @definition.namespace
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_member_declaration name: (_) @name) @definition.variant
(delegate_declaration name: (_) @name) @definition.type
(method_declaration (explicit_interface_specifier (_) @qualifier) name: (_) @name) @definition.method
(method_declaration name: (_) @name) @definition.method
(local_function_statement name: (_) @name) @definition.function
(constructor_declaration name: (_) @name) @definition.constructor
(destructor_declaration "~" @name name: (_) @name) @definition.method
(operator_declaration "operator" @name operator: _ @name) @definition.method
(conversion_operator_declaration "operator" @name type: (_) @name) @definition.method
(indexer_declaration "this" @name) @definition.property
(property_declaration name: (_) @name) @definition.property
(event_declaration name: (_) @name) @definition.field
(field_declaration (variable_declaration (variable_declarator name: (_) @name) @part)) @definition.field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name) @part)) @definition.field
