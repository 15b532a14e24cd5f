; expressions: variable_name name qualified_name integer float string encapsed_string boolean anonymous_function arrow_function
; operations: unary_op_expression cast_expression *_assignment_expression clone_expression error_suppression_expression
; operations: arrow_function yield_expression update_expression throw_expression print_intrinsic
; blocks: program compound_statement colon_block declaration_list switch_block case_statement default_statement
; labelled: variadic_unpacking
; word-operators: instanceof and or xor
; associative: and or ?? .
; empty-body: {}
; grouped: conditional_expression in conditional_expression
; grouped: object_creation_expression in *member_call_expression *member_access_expression
; identifier: variable_name name
; string: encapsed_string heredoc nowdoc
; number: integer float
; call: *_call_expression object_creation_expression
; function: anonymous_function arrow_function function_definition method_declaration
; fused: -- ++
; labelled: argument
; grouped: == != === !== <> <=> in == != === !== <> <=>
; grouped: < > <= >= in < > <= >=
; grouped: + - << >> in .
; grouped-unless-last: unary_op_expression cast_expression in **
; short-circuits-past-groups: ?->
; method-marks: -> ?-> ::
; variables: variable_name
; constructs: new
; constants: name qualified_name relative_name
; names-before: ( ::
; names-after: new instanceof
; The grammar reads `-$a ** 2` as `(-$a) ** 2`, and a cast likewise.
; misread: unary_op_expression cast_expression in **
; prefix-casts: cast_expression
; misread-marks: **
; grouped-unless-last: - + ~ ! in **
; precedence: right **
