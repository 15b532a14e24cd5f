; name: [\p{L}_$][\p{L}\p{N}\p{M}_$]*
; reserved: abstract assert boolean break byte case catch char class const continue default do double else enum extends
; reserved: false final finally float for goto if implements import instanceof int interface long native new null
; reserved: package private protected public return short static strictfp super switch synchronized this throw throws
; reserved: transient true try void volatile while
; bare-members: yes
; folder-scope: yes
; export-text: ^(?:[a-z-]+ )*(?:class|@?interface|enum|record) (\w+)

(import_declaration) @import

(formal_parameter name: (_) @declaration)
(catch_formal_parameter name: (_) @declaration)
(variable_declarator name: (_) @declaration)
(enhanced_for_statement name: (_) @declaration)
(lambda_expression parameters: (identifier) @declaration)
(inferred_parameters (identifier) @declaration)

(method_invocation name: (_) @call)
(object_creation_expression type: [(type_identifier) @call (generic_type . (_) @call)])
