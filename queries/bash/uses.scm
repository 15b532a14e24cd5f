; name: [\p{L}_][\p{L}\p{N}_-]*
; reserved: case do done elif else esac fi for function if in select then until while
; sigil: \$
; identifiers: variable_name
; export-text: ^(?:function +)?([\w-]+) *\(\)

(command name: (_) @loader argument: (_) @import (#match? @loader "^(source|\\.)$"))

(variable_assignment name: (variable_name) @declaration)
(for_statement variable: (_) @declaration)

(command_name) @call

(command name: (_) @printer argument: (word) @mention (#match? @printer "^(echo|printf)$"))
