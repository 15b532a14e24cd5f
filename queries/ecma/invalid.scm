; What these grammars accept and the language rejects.

(((lexical_declaration "const" (variable_declarator) @invalid) @child
  (#match? @invalid "^[^=:]*$"))
  (#set! only-in "program statement_block")
  (#set! message "A constant needs a value"))
(((variable_declarator name: [(object_pattern) (array_pattern)] !value) @invalid)
  (#set! message "A destructuring needs a value"))
(((try_statement !handler !finalizer) @invalid)
  (#set! message "This \"try\" has no \"catch\" or \"finally\""))
(((formal_parameters (_) @rest . (_) @invalid) (#match? @rest "^[.]{3}") (#not-match? @invalid "^/"))
  (#set! message "Nothing can follow a rest element"))
((([(array_pattern (rest_pattern) . (_) @invalid) (object_pattern (rest_pattern) . (_) @invalid)]) (#not-match? @invalid "^/"))
  (#set! message "Nothing can follow a rest element"))
; Only a binary expression has these operators. Each naming of it would add 5 ms to compiling the query.
(([(_ operator: "??" right: (_ operator: ["||" "&&"]) @invalid)
   (_ left: (_ operator: ["||" "&&"]) @invalid operator: "??")
   (_ left: (unary_expression) @invalid operator: "**")])
  (#set! message "These operators need parentheses between them"))
((assignment_expression left: (member_expression (optional_chain)) @invalid)
  (#set! message "An optional chain cannot be assigned"))
(((expression_statement (identifier) @invalid) (#any-of? @invalid "else" "catch" "finally" "case" "default"))
  (#set! message "This follows no statement that takes it"))
(((variable_declarator name: (identifier) @invalid)
  (#any-of? @invalid "break" "case" "catch" "class" "const" "continue" "default" "delete" "do" "else" "enum" "export" "extends" "false"
    "finally" "for" "function" "if" "import" "in" "instanceof" "new" "null" "return" "super" "switch" "this" "throw" "true" "try"
    "typeof" "var" "void" "while" "with"))
  (#set! message "A keyword cannot be a name"))
(([(if_statement consequence: (lexical_declaration) @invalid) (else_clause (lexical_declaration) @invalid)])
  (#set! message "A declaration here needs braces around it"))
(((binary_expression right: (assignment_expression) @invalid))
  (#set! message "The result of an operator cannot be assigned"))
