; expressions: this generic_name
; operations: prefix_unary_expression cast_expression await_expression as_expression is_expression is_pattern_expression
; operations: lambda_expression switch_expression with_expression range_expression throw_expression query_expression
; blocks: compilation_unit block declaration_list switch_body switch_section preproc_if preproc_el*
; word-operators: is as switch with
; associative: ??
; empty-body: {}
; string: interpolated_string_expression
; number: integer_literal real_literal
; call: invocation_expression object_creation_expression
; function: lambda_expression anonymous_method_expression method_declaration local_function_statement
; labelled: argument
; grouped: conditional_expression in interpolation
; grouped: - + * & in cast_expression
; grouped-unless-last: as_expression in * / % + - << >>
; grouped-unless-last: binary_expression prefix_unary_expression cast_expression await_expression as_expression conditional_expression array_creation_expression in conditional_access_expression element_access_expression
; short-circuits: ?. ?[
; constructs: new
; The grammar reads `(a) - b` as a cast, and `a + b?.c` as `(a + b)?.c`.
; misread: + - * & in cast_expression
; misread: binary_expression prefix_unary_expression await_expression cast_expression in conditional_access_expression
; It takes the `null && b` of `a is null && b` for a constant.
; expressions: constant_pattern
; operations: negated_pattern and_pattern or_pattern relational_pattern
; misread: binary_expression conditional_expression in constant_pattern relational_pattern
; misread-unless: predefined_type pointer_type
; misread-marks: + - * & ? is
; prefix-words: await not
; precedence: right ? :
; precedence: right ??
; precedence: left ||
; precedence: left &&
; precedence: left |
; precedence: left ^
; precedence: left &
; precedence: left == !=
; precedence: left < > <= >= is as
; precedence: left or and
; precedence: left << >> >>>
; precedence: left + -
; precedence: left * / %
