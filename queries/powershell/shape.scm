; expressions: variable member_access element_access expression_with_unary_operator
; operations: logical_*expression bitwise_*expression comparison_*expression additive_*expression format_*expression
; operations: multiplicative_*expression range_*expression expression_with_unary_operator cast_expression
; blocks: program statement_list
; identifier: variable simple_name
; number: *integer_literal real_literal
; call: command invokation_expression
; function: function_statement script_block_expression
