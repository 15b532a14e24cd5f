; wrappers: redirected_statement
; export: export(?= +\w+=)
; statement: return
; prologue: # *shellcheck +(shell|disable)=.*

[(function_definition) (command) (for_statement) (c_style_for_statement) (while_statement) (if_statement)
 (case_statement) (list) (subshell) (command_substitution) (variable_assignments)] @local

(function_definition name: (_) @name) @definition.function
(declaration_command (variable_assignment name: (variable_name) @name)) @global.variable
(variable_assignment name: (variable_name) @name) @global.variable
