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
; grouped: binary_expression catch_expression in try_expression
; grouped: & ^ | orelse in catch_expression
; The grammar reads `try a + b` as `try (a + b)`, and the `!a` of `!a.b` as a type.
; misread: binary_expression catch_expression in try_expression
; misread: error_union_type in *_expression
; It reads `p catch q & r` as `p catch (q & r)`.
; misread: or and == != < > <= >= & ^ | orelse catch_expression in catch_expression
; operator-tails: payload
; misread-marks: try ! catch
; prefix-words: try
; precedence: left or
; precedence: left and
; precedence: none == != < > <= >=
; precedence: left & ^ | orelse catch
; precedence: left << >>
; precedence: left + - ++
; precedence: left * / % **
