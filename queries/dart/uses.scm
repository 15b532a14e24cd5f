; name: [A-Za-z_$][\w$]*
; reserved: assert break case catch class const continue default do else enum extends false final finally for if in is
; reserved: new null rethrow return super switch this throw true try var void while with
; identifiers: *identifier identifier_dollar_escaped
; bare-members: yes
; import-text: ^(?:import|export|part) .*

(import_or_export) @import

(formal_parameter name: (_) @declaration)
(initialized_variable_definition name: (_) @declaration)
(label (identifier) @member)

(_ (identifier) @call . (selector (argument_part)))
