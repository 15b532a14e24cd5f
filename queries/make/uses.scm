; name: [\p{L}\p{N}_][\p{L}\p{N}_-]*
; formatted: (?<=(?<!\$)\$[({](?:call +)?|\$[({]MAKE[)}](?: +[\w=-]+)* +)
; export-text: ^([A-Za-z_][\w-]*) *[:?+]?[:=]

(include_directive) @import

; A recipe is the shell's, but for its variables and the goals of `$(MAKE)`.
(shell_text) @mention @format
