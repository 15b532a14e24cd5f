; reserved: abstract case catch class def do else enum extends false final finally for given if implicit import lazy
; reserved: match new null object override package private protected return sealed super then this throw trait true try
; reserved: type val var while with yield
; bare-members: yes
; folder-scope: yes

(import_declaration) @import

(parameter name: (_) @declaration)
(class_parameter name: (_) @declaration)
(val_definition pattern: (identifier) @declaration)
(var_definition pattern: (identifier) @declaration)

(call_expression function: [(identifier) (field_expression)] @call)
(generic_function function: [(identifier) (field_expression)] @call)
