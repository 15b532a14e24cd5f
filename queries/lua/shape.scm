; expressions: function_call function_definition table_constructor string number nil
; blocks: chunk block
; word-operators: and or
; associative: and or ..
; number: number
; call: function_call
; function: function_definition function_declaration
; fused: --
