; reserved: break case chan const continue default defer else fallthrough for func go goto if import interface map
; reserved: package range return select struct switch type var
; folder-scope: yes
; import-text: ^import (?:\([^)]*\)|.*)
; export-text: ^(?:func|type|var|const) (\w+)

(import_declaration) @import

(parameter_declaration name: (_) @declaration)
(variadic_parameter_declaration name: (_) @declaration)
(short_var_declaration left: (expression_list (identifier) @declaration))
(range_clause left: (expression_list (identifier) @declaration) ":=")
(var_spec name: (_) @declaration)
(const_spec name: (_) @declaration)

(call_expression function: [(identifier) (selector_expression)] @call)
(call_expression function: (index_expression operand: (_) @call))

(keyed_element . (literal_element (identifier) @member))
