; front-matter: yaml ---[ \t]*\n(?<content>[^]*?)^(?:---|\.\.\.)[ \t]*$
; front-matter: toml \+\+\+[ \t]*\n(?<content>[^]*?)^\+\+\+[ \t]*$
; A fence that is never closed runs to the end.
; example: - ^[ \t>]*(?:[-*+] +|\d+[.)] +)?(?<fence>`{3,}(?!`)|~{3,}(?!~))[ \t]*\{?\.?(?<language>[\w+#-]*)(?![\w+#-])[^\n`]*\n(?<content>[^]*?)(?:^[ \t>]*\k<fence>[`~]*[ \t]*$|(?![^]))
