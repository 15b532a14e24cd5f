; statements: command pipeline list *_command variable_assignment
; blocks: program compound_statement do_group subshell if_statement elif_clause else_clause case_item command_substitution
; empty-block: :
; identifier: word variable_name
; string: raw_string ansi_c_string
; number: number
; call: command
; function: function_definition
