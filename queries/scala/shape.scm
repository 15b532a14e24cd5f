; expressions: string unit generic_function
; operations: infix_expression prefix_expression postfix_expression if_expression match_expression lambda_expression
; operations: return_expression throw_expression ascription_expression try_expression
; blocks: compilation_unit block indented_block template_body
; word-operators: match to until
; empty-body: ()
; string: interpolated_string_expression
; number: integer_literal floating_point_literal
; function: lambda_expression function_definition
; The grammar nests operators to the left, whatever their precedence. An operator's first mark gives its rank.
; precedence: left to until max min
; precedence: left | ||
; precedence: left ^
; precedence: left & &&
; precedence: left == != !
; precedence: left < > <= >= << >> >>>
; precedence: right ::
; precedence: left + - ++
; precedence: left * / %
