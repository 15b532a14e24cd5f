; expressions: call dot access_call binary_operator unary_operator anonymous_function block alias atom boolean nil
; expressions: integer float char string charlist sigil list tuple map bitstring
; operations: binary_operator unary_operator
; blocks: source do_block else_block rescue_block catch_block after_block body
; groups: block
; labelled: keywords pair
; word-operators: and or in
; associative: and or <> ++ |>
; identifier: alias
; string: charlist sigil
; number: integer float
; call: call
; function: anonymous_function
