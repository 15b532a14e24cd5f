; by-tokens: true
; word-operators: as in instanceof
