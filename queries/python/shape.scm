; expressions: *_operator lambda await yield attribute subscript call list set tuple dictionary *_comprehension
; expressions: string concatenated_string integer float none ellipsis expression_list
; operations: *_operator lambda await yield named_expression expression_list list_splat
; blocks: module block
; tuples: tuple expression_list
; labelled: keyword_argument list_splat dictionary_splat
; word-operators: is in not and or if
; associative: and or
; empty-block: pass
; grouped: lambda in *_operator await conditional_expression for_in_clause if_clause interpolation
; grouped: conditional_expression in for_in_clause if_clause
; grouped: named_expression in *_operator await conditional_expression lambda *assignment *_statement keyword_argument pair expression_list *_clause *_parameter slice interpolation
; grouped: yield in *_operator await conditional_expression lambda return_statement argument_list keyword_argument pair list tuple set expression_list
; grouped: await unary_operator in await
; grouped: integer in attribute
; grouped: not_operator boolean_operator comparison_operator conditional_expression lambda in *_splat
; number: integer float
; call: call
; function: lambda function_definition
; nested-right: union_type
; grouped-unless-last: conditional_expression in conditional_expression
; The grammar reads `await a ** b` as `await (a ** b)`, and `a ^ b & c` as `(a ^ b) & c`.
; misread: ** in await
; misread: ^ in &
; misread-marks: await ^
; prefix-words: await
; grouped-unless-last: - + ~ in **
; precedence: left |
; precedence: left ^
; precedence: left &
; precedence: left << >>
; precedence: left + -
; precedence: left * / // % @
; precedence: right **
