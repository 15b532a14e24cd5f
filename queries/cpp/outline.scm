; inherits: c
; wrappers: template_declaration linkage_specification friend_declaration
; conversions: operator_cast
; verbatim-name: \boperator\b
; statement: new throw
; header: template\s*<(?:[^<>(]|\([^()]*(?:\([^()]*\)[^()]*)*\)|<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)*>(\s*requires\b.*(?=\n))?
; modifier: friend
; prologue: module *;|export +module\b.*
; Qt's sections.
; mask: \b(?:public|protected|private) +(slots|Q_SLOTS)(?= *:)|^[ \t]*((?:signals|Q_SIGNALS) *:)|\b(Q_INVOKABLE)\b

(class_specifier name: (_) @name body: (_)) @definition.class
(namespace_definition name: (_) @name) @definition.namespace
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.type
