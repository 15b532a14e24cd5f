; Front matter, then fences. A fence that is never closed runs to the end.
; example: yaml (?<![^])---[ \t]*\n(?<content>[^]*?)^---[ \t]*$
; example: toml (?<![^])\+\+\+[ \t]*\n(?<content>[^]*?)^\+\+\+[ \t]*$
; example: - ^[ \t]*(?:[-*+] +|\d+[.)] +)?(?<fence>`{3,}(?!`)|~{3,}(?!~))[ \t]*\{?\.?(?<language>[\w+#-]*)(?![\w+#-])[^\n`]*\n(?<content>[^]*?)(?:^[ \t]*\k<fence>[`~]*[ \t]*$|(?![^]))
