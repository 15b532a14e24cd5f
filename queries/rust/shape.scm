; expressions: self scoped_identifier macro_invocation generic_function compound_assignment_expr unsafe_block async_block
; operations: type_cast_expression reference_expression range_expression closure_expression compound_assignment_expr
; operations: return_expression break_expression
; statements: *_item
; blocks: source_file block declaration_list
; embedded: token_tree
; tuples: tuple_expression
; headers: if_expression while_expression for_expression match_expression
; not-in-headers: struct_expression
; word-operators: as
; grouped: == != < > <= >= in == != < > <= >=
; grouped: type_cast_expression in field_expression try_expression await_expression index_expression call_expression
; grouped-before: type_cast_expression in < <<
; grouped-before: } && || in else
; method-marks: .
; grouped: range_expression in range_expression
; grouped: && || in let_condition
; number: integer_literal float_literal
; call: macro_invocation
; function: closure_expression function_item
; fused: /*
; not-first: block unsafe_block if_expression match_expression loop_expression while_expression for_expression
; The grammar reads `0..*n` as `(0..) * n`, and `x = 0..(n)` as a call.
; misread: range_expression assignment_expression compound_assignment_expr in binary_expression call_expression index_expression
; misread: return_expression closure_expression in binary_expression call_expression index_expression
; misread-marks: ..
; prefix-words: mut
; precedence: none .. ..=
; precedence: left ||
; precedence: left &&
; precedence: none == != < > <= >=
; precedence: left |
; precedence: left ^
; precedence: left &
; precedence: left << >>
; precedence: left + -
; precedence: left * / %
; precedence: left as
