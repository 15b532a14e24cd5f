; expressions: number string template_string regex object array arrow_function generator_function class this undefined
; expressions: type_assertion jsx_element jsx_self_closing_element
; operations: augmented_assignment_expression await_expression yield_expression update_expression arrow_function
; operations: as_expression satisfies_expression type_assertion sequence_expression
; blocks: program statement_block switch_body switch_case switch_default class_body
; markup: jsx_element jsx_expression
; labelled: spread_element
; word-operators: instanceof in as satisfies
; associative: ??
; empty-body: {}
; not-first: object
; grouped: ?? in || &&
; grouped: || && in ??
; grouped: unary_expression await_expression type_assertion in **
; grouped: arrow_function yield_expression *assignment_expression in binary_expression unary_expression await_expression
; grouped: arrow_function yield_expression *assignment_expression in as_expression satisfies_expression
; grouped: arrow_function yield_expression *assignment_expression as_expression satisfies_expression await_expression binary_expression unary_expression update_expression in member_expression non_null_expression call_expression new_expression
; grouped-before: as_expression satisfies_expression in <
; grouped-in-first-clause: in in for_statement
; short-circuits: ?.
; constructs: new
; references: member_expression subscript_expression eval
; reference-takers: call_expression delete
; casts: non_null_expression as_expression satisfies_expression type_assertion
; value-only: (0, …)
; identifier: shorthand_property_identifier_pattern
; string: template_string
; number: number
; call: new_expression
; function: arrow_function function_expression generator_function *function_declaration method_definition
; TypeScript's types have operators of their own: `(a | b)[]`.
; expressions: type_identifier nested_type_identifier generic_type array_type lookup_type tuple_type literal_type
; expressions: predefined_type parenthesized_type union_type intersection_type function_type constructor_type
; expressions: conditional_type index_type_query readonly_type type_query
; operations: union_type intersection_type function_type constructor_type conditional_type index_type_query readonly_type
; groups: parenthesized_type
; associative: | &
; not-first: function_expression generator_function class
; grouped: binary_expression ternary_expression unary_expression await_expression as_expression in extends_clause class_heritage
; Its grammar reads `a + b!` as `(a + b)!`, `await f<T>()` as `(await f)<T>()`, and a tag's `<T>` as comparisons.
; misread: binary_expression unary_expression await_expression update_expression in call_expression non_null_expression
; misread: as_expression satisfies_expression type_assertion yield_expression arrow_function ternary_expression in call_expression non_null_expression
; It reads `a && b as T` as `(a && b) as T`, and `await a as T` as `await (a as T)`.
; misread: ?? || && | ^ & == != === !== in as_expression satisfies_expression
; misread: as_expression satisfies_expression in await_expression binary_expression
; misread-marks: ! < >` as satisfies
; prefix-words: await typeof void delete
; grouped: ! ~ - + await typeof void delete in **
; precedence: right ? :
; precedence: left ?? ||
; precedence: left &&
; precedence: left |
; precedence: left ^
; precedence: left &
; precedence: left == != === !==
; precedence: left < > <= >= instanceof in as satisfies
; precedence: left << >> >>>
; precedence: left + -
; precedence: left * / %
; precedence: right **
