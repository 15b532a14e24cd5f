; What the shape check and patterns need to know of a grammar. The facts are those of `server/syntax/shape/facts.ts`.
; A language's own lines add to these. A language with no `shape.scm` is matched by its tokens, and is not checked.
; expressions: *_expression *_literal identifier true false null
; operations: binary_expression unary_expression ternary_expression conditional_expression assignment_expression
; statements: *_statement *_declaration *_definition
; groups: parenthesized_expression
; associative: && || + *
; identifier: identifier *_identifier
; string: string *string_literal concatenated_string
; call: call_expression
; open-ended: *assignment* return_expression break_expression jump_expression throw_expression yield yield_expression
