; expressions: this field_access array_access method_invocation method_reference
; operations: cast_expression instanceof_expression lambda_expression update_expression
; blocks: program block constructor_body class_body interface_body switch_block switch_block_statement_group
; blocks: enum_body_declarations
; word-operators: instanceof
; empty-body: {}
; grouped: lambda_expression assignment_expression in binary_expression unary_expression
; number: *_integer_literal *_floating_point_literal
; call: method_invocation object_creation_expression
; function: lambda_expression method_declaration constructor_declaration
; constructs: new
; The grammar reads `(a) - b` as a cast, and `-a++` as `(-a)++`.
; misread: + - in cast_expression
; misread: unary_expression in update_expression
; misread-unless: integral_type floating_point_type
; misread-marks: + -
; precedence: right ? :
; precedence: left ||
; precedence: left &&
; precedence: left |
; precedence: left ^
; precedence: left &
; precedence: left == !=
; precedence: left < > <= >= instanceof
; precedence: left << >> >>>
; precedence: left + -
; precedence: left * / %
