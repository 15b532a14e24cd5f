; The grammar does not rank operators.
; by-tokens: true
; has-selectors: true
; word-operators: - and or
; units: %
; sigils: $
; signs: -$ +$
; prefix-words: not
; precedence: left or
; precedence: left and
; precedence: left == !=
; precedence: left < > <= >=
; precedence: left + -
; precedence: left * / %
