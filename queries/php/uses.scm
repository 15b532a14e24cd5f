; reserved: abstract and array as break case catch class clone const continue declare default do echo else elseif
; reserved: extends final finally fn for foreach function global if implements include instanceof interface list match
; reserved: namespace new or print private protected public require return static switch throw trait try use while
; sigil: \$
; identifiers: name
; folder-scope: yes
; export-text: ^(?:[a-z]+ )*(?:class|interface|trait|enum|function) (\w+)

[(namespace_use_declaration) (require_expression) (require_once_expression) (include_expression)
 (include_once_expression)] @import

(simple_parameter name: (_) @declaration)
(assignment_expression left: (variable_name) @declaration)

(function_call_expression function: (_) @call)
(member_call_expression name: (_) @call)
(scoped_call_expression name: (_) @call)
(object_creation_expression (name) @call)
