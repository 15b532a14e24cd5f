; reserved: as break case catch class continue default defer do else enum extension false for func guard if import in
; reserved: init is let nil protocol repeat return self static struct subscript super switch throw true try var where
; reserved: while
; sigil: \$
; bare-members: yes
; folder-scope: yes
; export-text: ^(?:[a-z]+ )*(?:class|struct|enum|protocol|actor|func) (\w+)

(import_declaration) @import

(parameter name: (simple_identifier) @declaration)
(pattern bound_identifier: (_) @declaration)

(call_expression . [(simple_identifier) (navigation_expression)] @call)

(value_argument_label) @member
