; wrappers: decorated_definition expression_statement
; decorator: @
; spacing: 2
; statement: return await
; doc-below: [ \t]*\n[ \t]*r?("""[^]*?"""|'''[^]*?''')(?=[ \t]*(\n|$))
; prologue: [rRuU]?("""(\\[^]|[^\\])*?"""|'''(\\[^]|[^\\])*?'''|"[^"\n]*"|'[^'\n]*')(?=[ \t]*(#|\n|$))
; prologue: from +__future__ +import\b(\s*\([^)]*\)|(\\\n|.)*)

[(function_definition) (for_statement) (while_statement)] @local

(function_definition name: (_) @name ":" @open
  body: (block . (expression_statement . (string) .) @docstring)) @definition.function
(function_definition name: (_) @name ":" @open) @definition.function
(class_definition name: (_) @name ":" @open
  body: (block . (expression_statement . (string) .) @docstring)) @definition.class
(class_definition name: (_) @name ":" @open) @definition.class
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type

(expression_statement (assignment left: (identifier) @name)) @global.variable
(expression_statement (assignment right: (assignment left: (identifier) @name))) @global.variable
(expression_statement (assignment left: (pattern_list (identifier) @name))) @global.variable
