; What the languages with `#if` share.
; conditional: #[ \t]*if
; conditional-end: #[ \t]*endif
; decorator: #[ \t]*(if|el|endif).*
; standalone: #

; A section that holds only part of a declaration, such as its attributes or one of two headers, is read as its first branch.
; mask: ^([ \t]*#[ \t]*if.*)\n[^;{}#]*[^;{}#\s]\s*(?:\{\s*)?^((?:[ \t]*#[ \t]*el.*\n[^;{}#]*[^;{}#,\s]\s*(?:\{\s*)?^)*[ \t]*#[ \t]*endif.*)
