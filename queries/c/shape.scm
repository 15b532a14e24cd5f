; expressions: concatenated_string
; operations: cast_expression pointer_expression update_expression sizeof_expression comma_expression
; statements: declaration
; blocks: translation_unit compound_statement case_statement field_declaration_list declaration_list preproc_if*
; blocks: preproc_el*
; empty-body: {}
; number: number_literal
; function: function_definition
; fused: /*
; opaque: preproc_arg
; The grammar reads `(a) - b` as a cast, and `-a++` as `(-a)++`.
; misread: + - in cast_expression
; misread: unary_expression in update_expression
; misread-if-spaced: cast_expression
; after-casts: + - * &
; misread-marks: + -
; prefix-words: sizeof
; precedence: right ? :
; precedence: left ||
; precedence: left &&
; precedence: left |
; precedence: left ^
; precedence: left &
; precedence: left == !=
; precedence: left < > <= >=
; precedence: left << >>
; precedence: left + -
; precedence: left * / %
