; A code cell is in the language of the notebook's kernel.
; kernel: python

; `%%bash` hands its cell to another program. The magics that run the cell as it is are left out.
; cell-magic: ^\s*%%(?!(?:time|timeit|capture|prun|debug|memit|snakeviz)\b)(?:script +)?(?<language>\w+)

; IPython's own lines: `%time f()`, `!ls`, `files = !ls`, `?len`, `len?`, and the magics that work with no `%`.
; One goes on after a backslash, and a `%` magic inside parentheses too.
; magics: python (?=[%!?])(?<=^[ \t]*(?:[\w., ()]+=[ \t]*)?)(?:%%?[A-Za-z](?:\\\n|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|.)*|(?:!(?!=)|\?)(?:.*\\\n)*.*)|(?=[\w*])(?<=^[ \t]*)[\w.*\[\]]+\?\??[ \t]*$|^(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv|run|env) +(?!(?:if|in|is|and|or|not|for)\b)[\w./~"'-](?!=).*
