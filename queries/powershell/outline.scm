; statement: return throw
; not-doc: #[rR]equires\b
; prologue: #[rR]equires\b.*
; prologue: [uU]sing +\w+ .*
; prologue: (\[.*\n\s*)*(\[.*\] *)?[pP]aram\s*\(

[(script_block) (statement_block) (for_statement)] @local

; A `param` block must stay first, as a docstring does.
(function_statement (function_name) @name "{" @open (script_block (param_block) @docstring) "}" @close) @definition.function
(function_statement (function_name) @name) @definition.function
(class_statement . (simple_name) @name) @definition.class
(class_method_definition (simple_name) @name) @definition.method
(class_property_definition (variable) @name) @definition.field
(enum_statement (simple_name) @name) @definition.enum
(enum_member (simple_name) @name) @definition.variant
(assignment_expression (left_assignment_expression) @name (assignement_operator) @operator
  (#match? @name "^\\$[\\w:]+$")
  (#eq? @operator "=")) @global.variable
