; reserved: abstract as base bool break byte case catch char checked class const continue decimal default delegate do
; reserved: double else enum event explicit extern false finally fixed float for foreach goto if implicit in int
; reserved: interface internal is lock long namespace new null object operator out override params private protected
; reserved: public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true
; reserved: try typeof uint ulong unchecked unsafe ushort using virtual void volatile while
; longhand: {{key}} = {{value}}
; bare-members: yes
; folder-scope: yes
; export-text: ^[ \t]{0,4}(?:[a-z]+ )*(?:class|interface|enum|record|struct) ([A-Z]\w*)

(using_directive) @import

(parameter name: (_) @declaration)
(variable_declarator name: (_) @declaration)
(foreach_statement left: (identifier) @declaration)

(invocation_expression function: (_) @call)
(invocation_expression
  function: [(generic_name (identifier) @call) (member_access_expression name: (generic_name (identifier) @call))])
(object_creation_expression type: [(identifier) @call (generic_name (identifier) @call)])

(anonymous_object_creation_expression ["{" ","] . (identifier) @shorthand . ["," "}"])
