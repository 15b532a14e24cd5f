; expressions: nil iota
; blocks: source_file block statement_list *_case field_declaration_list
; labelled: variadic_argument
; headers: if_statement for_statement expression_switch_statement type_switch_statement
; not-in-headers: composite_literal
; number: int_literal float_literal imaginary_literal
; function: func_literal function_declaration method_declaration
; fused: -- ++ && &^ <- /*
; grouped: int_literal in selector_expression
; The grammar reads `*f[T](a)` as a conversion to the type `*f[T]`.
; misread: pointer_type in type_conversion_expression
; misread-marks: ](
; precedence: left ||
; precedence: left &&
; precedence: left == != < <= > >=
; precedence: left + - | ^
; precedence: left * / % << >> & &^
