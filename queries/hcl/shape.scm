; expressions: expression operation *_operation conditional variable_expr function_call literal_value template_expr
; expressions: collection_value for_expr
; operations: binary_operation unary_operation conditional
; blocks: body
; string: string_lit template_expr
; number: numeric_lit
; call: function_call
; The grammar has no node for `a.b`, nor for parentheses.
; precedence: right ? :
; precedence: left ||
; precedence: left &&
; precedence: left == !=
; precedence: left < > <= >=
; precedence: left + -
; precedence: left * / %
