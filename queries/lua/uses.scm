; reserved: and break do else elseif end false for function goto if in local nil not or repeat return then true until
; reserved: while
; folder-files: init
; import-text: \brequire\b.*
; export-text: ^function (?:\w+[.:])?(\w+)

(function_call name: (identifier) @loader arguments: (_) @import (#eq? @loader "require"))

(parameters (identifier) @declaration)
(variable_declaration (assignment_statement (variable_list (identifier) @declaration)))
(variable_declaration (variable_list (identifier) @declaration))

(function_call name: (_) @call)

(field name: (identifier) @member)
