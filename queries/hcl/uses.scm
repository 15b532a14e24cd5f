; name: [\p{L}_][\p{L}\p{N}_-]*
; reserved: false for if in null true
; folder-scope: yes
; import-text: ^[ \t]*source *=.*
; export-text: ^(?:(?:resource|data) +"[\w-]+"|variable|output|module) +"([\w-]+)"

(block (string_lit (template_literal) @identifier))

(for_intro (identifier) @declaration)

(object_elem key: (expression (variable_expr (identifier) @member)))
