; decorator: @(?!interface\b)
; declares-with-arguments: enum_constant
; statement: return new throw
; around-name: (?<= )(extends|implements) .*
; bound-doc: /\*\*(?![*/])
; prologue: package +[\w.]+ *;
; prologue: import\b[^;]*;
; package: package +([\w.]+)
; parameter-modifiers: final

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.variant
(method_declaration name: (_) @name) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.constructor
(compact_constructor_declaration name: (_) @name) @definition.constructor
(field_declaration declarator: (variable_declarator name: (_) @name) @part) @definition.field
(constant_declaration declarator: (variable_declarator name: (_) @name) @part) @definition.constant
