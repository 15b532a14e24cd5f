; name: [\p{L}_][\p{L}\p{N}_-]*
; reserved: begin break catch class continue do else elseif end exit filter finally for foreach function if in param
; reserved: process return switch throw trap try until while
; sigil: \$(?:\w+:)?
; identifiers: variable
; export-text: ^function +([\w-]+)

(command command_name: (_) @loader command_elements: (_) @import (#eq? @loader "Import-Module"))

(script_parameter (variable) @declaration)

(command_name) @call
