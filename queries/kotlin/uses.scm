; reserved: as break class continue do else false for fun if in interface is null object package return super this
; reserved: throw true try typealias typeof val var when while
; bare-members: yes
; folder-scope: yes
; export-text: ^(?:[a-z]+ )*(?:class|interface|object|fun|val) (\w+)

(import_header (identifier) @import)

(parameter . (simple_identifier) @declaration)
(variable_declaration . (simple_identifier) @declaration)

(call_expression . [(simple_identifier) (navigation_expression)] @call)
