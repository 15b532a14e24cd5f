; expressions: call binary unary conditional range assignment operator_assignment element_reference scope_resolution
; expressions: constant *_variable self nil integer float string *_symbol regex array hash lambda parenthesized_statements
; operations: binary unary conditional range assignment operator_assignment *_modifier
; blocks: program body_statement block_body then else do begin ensure
; groups: parenthesized_statements
; labelled: pair *splat_argument block_argument
; word-operators: and or
; associative: and or
; identifier: constant *_variable
; number: integer float
; call: call
; function: lambda method singleton_method block do_block
; expressions: yield
; bare-calls: call yield
; block-openers: do
