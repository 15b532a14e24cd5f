; inherits: c
; wrappers: template_declaration linkage_specification friend_declaration
; conversions: operator_cast
; verbatim-name: \boperator\b
; statement: new throw

(class_specifier name: (_) @name body: (_)) @definition.class
(namespace_definition name: (_) @name) @definition.namespace
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.type
