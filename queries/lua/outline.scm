; wrappers: variable_declaration
; statement: return

[(block) (arguments)] @local

(function_declaration name: (_) @name parameters: (_) @open "end" @close) @definition.function
(assignment_statement (variable_list . name: (_) @name .)
  (expression_list . value: (function_definition parameters: (_) @open "end" @close) .)) @definition.function
(field name: (identifier) @name
  value: (function_definition parameters: (_) @open "end" @close)) @definition.function
(assignment_statement (variable_list name: [(identifier) (dot_index_expression)] @name)) @global.variable
(variable_declaration (variable_list name: (identifier) @name)) @global.variable
