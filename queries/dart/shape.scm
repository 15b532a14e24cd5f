; expressions: this expression_statement
; operations: additive_expression multiplicative_expression shift_expression bitwise_*_expression relational_expression
; operations: equality_expression logical_*_expression if_null_expression type_cast_expression type_test_expression
; operations: await_expression throw_expression function_expression
; blocks: program block class_body
; labelled: named_argument spread_element
; word-operators: is as
; prefix-words: await
; associative: ??
; empty-body: {}
; number: decimal_*_literal hex_integer_literal
; function: function_expression
; short-circuits: ?. ?[ .. ?..
; The grammar has no node for a call or a member, only a row of suffixes.
; precedence: right ? :
; precedence: left ??
; precedence: left ||
; precedence: left &&
; precedence: none == !=
; precedence: none < > <= >= is as
; precedence: left |
; precedence: left ^
; precedence: left &
; precedence: left << >> >>>
; precedence: left + -
; precedence: left * / % ~/
