; What this grammar accepts and Go rejects.

((source_file
  [(assignment_statement) (short_var_declaration) (expression_statement) (if_statement) (for_statement) (return_statement)
   (inc_statement) (dec_statement) (defer_statement) (go_statement) (block) (expression_switch_statement)] @invalid)
  (#set! message "Only declarations may stand outside a function"))
((source_file [(function_declaration) (method_declaration) (type_declaration) (var_declaration) (const_declaration)] . (comment)* . (import_declaration) @invalid)
  (#set! message "Imports must come before other declarations"))
((([(literal_value) (argument_list) (parameter_list)] @invalid) (#match? @invalid "(^|\\n)[^/\\n]*[^,\\s{(/.][ \\t]*\\n\\s*[})]$"))
  (#set! message "The last item needs a comma before the line break"))
(((expression_statement (identifier) @invalid) (#eq? @invalid "else"))
  (#set! message "\"else\" must follow its brace on the same line"))
((const_declaration "(" . (comment)* . (const_spec !value) @invalid)
  (#set! message "The first constant of a group needs a value"))
