; The grammar does not rank operators.
; by-tokens: true
; has-selectors: true
; needs-parentheses: true
; units: %
; precedence: left + -
; precedence: left * /
