; by-tokens: true
; prefix-words: ! ~ if function \
; precedence: right <- <<-
; precedence: left ->
; precedence: left ~
; precedence: left | ||
; precedence: left & &&
; precedence: right !
; precedence: none == != < > <= >=
; precedence: left + -
; precedence: left * /
; precedence: left % |>
; precedence: left :
; precedence: right ^
