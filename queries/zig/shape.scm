; expressions: integer float string multiline_string character boolean builtin_function *struct_initializer
; operations: try_expression catch_expression if_expression return_expression comptime_expression range_expression
; blocks: source_file block struct_declaration
; word-operators: and or orelse catch
; associative: and or ++
; empty-body: {}
; string: multiline_string
; number: integer float
; call: builtin_function
; function: function_declaration
; grouped: binary_expression in try_expression
