; name: [A-Za-z_]\w*
; reserved: align and anytype asm break catch comptime const continue defer else enum errdefer error export extern false
; reserved: fn for if inline null opaque or orelse packed pub return struct switch test true try undefined union
; reserved: unreachable var volatile while
; bare-members: yes
; import-text: @import\(.*
; export-text: ^pub (?:inline )?(?:fn|const|var) (\w+)

((variable_declaration (builtin_function (builtin_identifier) @loader)) @import (#eq? @loader "@import"))

(parameter name: (_) @declaration)
(variable_declaration ["const" "var"] . (identifier) @declaration)
(payload (identifier) @declaration)
