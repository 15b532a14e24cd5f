; expressions: simple_identifier bitwise_operation nil
; operations: prefix_expression as_expression multiplicative_expression additive_expression range_expression
; operations: infix_expression nil_coalescing_expression check_expression comparison_expression equality_expression
; operations: conjunction_expression disjunction_expression bitwise_operation try_expression await_expression
; blocks: source_file statements class_body enum_class_body protocol_body
; groups: tuple_expression
; word-operators: is as
; associative: ??
; number: integer_literal real_literal hex_literal oct_literal bin_literal
; function: lambda_literal function_declaration
; The grammar nests operators to the right, whatever their precedence.
; precedence: right ? :
; precedence: left ||
; precedence: left &&
; precedence: none == != === !== < > <= >=
; precedence: right ??
; precedence: left is as
; precedence: none ... ..<
; precedence: left + - | ^
; precedence: left * / % &
; precedence: none << >>
; labelled: value_argument
; short-circuits: ?. ?[ ?(
