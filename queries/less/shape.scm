; inherits: css
; sigils: @
; needs-parentheses: false
; word-operators: -
