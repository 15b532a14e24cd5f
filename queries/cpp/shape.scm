; inherits: c
; expressions: this qualified_identifier template_function
; operations: co_await_expression new_expression delete_expression
; statements: for_range_loop
; word-operators: and or
; call: new_expression
; function: lambda_expression
; grouped-before: new_expression delete_expression in -> . [ ( ++ --
; grouped-before: new_expression in * & &&
; constructs: new
; grouped: binary_expression conditional_expression assignment_expression in delete_expression
; The grammar reads `.*` as tightly as `.`.
; grouped-if-holds: .* ->* in unary_expression pointer_expression cast_expression sizeof_expression update_expression
; grouped-if-holds: .* ->* in co_await_expression delete_expression call_expression field_expression subscript_expression
