; What this grammar accepts and Java rejects.

((block (expression_statement [(binary_expression) (identifier) (field_access) (string_literal) (decimal_integer_literal) (ternary_expression)]) @invalid)
  (#set! message "This expression is not a statement"))
