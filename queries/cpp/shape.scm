; inherits: c
; expressions: this qualified_identifier template_function
; operations: co_await_expression new_expression delete_expression
; statements: for_range_loop
; word-operators: and or
; call: new_expression
; function: lambda_expression
