; expressions: field literal invocation cast case subquery
; operations: between_expression
; blocks: program
; word-operators: AND OR and or
; identifier: field
; call: invocation
