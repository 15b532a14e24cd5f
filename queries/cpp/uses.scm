; inherits: c
; reserved: bool catch class constexpr delete explicit false friend namespace new nullptr operator private protected
; reserved: public template this throw true try typename using virtual
; bare-members: yes

(using_declaration) @import

(reference_declarator (identifier) @declaration)

(call_expression function: (template_function name: (_) @call))
(call_expression function: (qualified_identifier name: (template_function name: (_) @call)))
(template_method name: (_) @call)
(new_expression type: (_) @call)
