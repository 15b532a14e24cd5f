; expressions: simple_identifier anonymous_function callable_reference
; operations: prefix_expression as_expression multiplicative_expression additive_expression range_expression
; operations: infix_expression elvis_expression check_expression comparison_expression equality_expression
; operations: conjunction_expression disjunction_expression if_expression jump_expression
; statements: control_structure_body
; blocks: source_file statements class_body import_list
; word-operators: is in as to until
; associative: ?:
; empty-body: {}
; number: integer_literal real_literal long_literal hex_literal bin_literal unsigned_literal
; function: lambda_literal anonymous_function function_declaration
; labelled: value_argument spread_expression
; not-after-break: + - * / % < > <= >= == != === !== .. ..< in is
; method-marks: . ?.
; grouped-before: as_expression in <
; The grammar lets a prefix take all that follows it: `!(a == b)` for `!a == b`.
; precedence: left ||
; precedence: left &&
; precedence: left == != === !==
; precedence: none < > <= >=
; precedence: left in is
; precedence: left ?:
; precedence: left to until downTo step and or xor shl shr ushr
; precedence: left .. ..<
; precedence: left + -
; precedence: left * / %
; precedence: left as
