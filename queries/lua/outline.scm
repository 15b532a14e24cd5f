; wrappers: variable_declaration
; statement: return
; directive: --- ?@diagnostic
; not-doc: --- ?@(meta|module)\b
; prologue: --- ?@meta\b.*

[(block) (arguments)] @local

(function_declaration name: (_) @name parameters: (_) @open "end" @close) @definition.function
(assignment_statement (variable_list . name: (_) @name .)
  (expression_list . value: (function_definition parameters: (_) @open "end" @close) .)) @definition.function
(field name: (identifier) @name
  value: (function_definition parameters: (_) @open "end" @close)) @definition.function
(assignment_statement (variable_list name: [(identifier) (dot_index_expression)] @name)) @global.variable
(variable_declaration (variable_list name: (identifier) @name)) @global.variable

; Busted's tests.
(function_call name: (identifier) @callee
  arguments: (arguments . (string) @name (function_definition parameters: (_) @open "end" @close))
  (#match? @callee "^(describe|context)$")) @definition.suite
(function_call name: (identifier) @callee
  arguments: (arguments . (string) @name (function_definition parameters: (_) @open "end" @close))
  (#match? @callee "^(it|test|pending)$")) @definition.test
