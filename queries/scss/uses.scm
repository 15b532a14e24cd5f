; name: -{0,2}[\p{L}_][\p{L}\p{N}_-]*
; sigil: \$
; import-text: ^@(?:use|forward|import) .*

((property_name) @mention (#not-match? @mention "^--"))
