; What JavaScript and TypeScript share.
; wrappers: export_statement ambient_declaration expression_statement
; attributes: decorator
; decorator: @
; export: export(\s+default)?
; export-statement: ^export +(default +{{name}};?$|\{[^}]*\b{{name}}\b)
; not-doc: /// *<reference|\W*@ts-(no)?check|/\* *eslint-(dis|en)able\s
; statement: return await new throw
; around-name: (?<= )(extends|implements) .*
; directive: \W*(@ts-(ignore|expect-error)|[@#]__[A-Z_]+__|\$Flow\w+)
; invalid: export\s+default\s+(const|let|var|(type|enum|namespace|declare)(?= +(?!as\b|satisfies\b)\w))(?=\s+[\w$\[{])
; prologue: ///\s*<(reference|amd).*|(//|/\*[\s*]*)\s*@(ts-(no)?check|flow|jsx\w*|(jest|vitest)-environment)\b
; prologue: (["'])use [\w :-]+\1;?
; alias: \.prototype\. => .

[(function_declaration) (generator_function_declaration) (function_expression) (generator_function)
 (arrow_function) (method_definition) (class_static_block) (for_statement) (for_in_statement)
 (while_statement) (if_statement) (try_statement) (switch_statement)] @local
(arguments) @local

(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(method_definition name: (_) @name) @definition.method
(export_statement "default" @name value: [(function_expression !name) (arrow_function)]) @definition.function
(export_statement "default" @name value: (_)) @definition.constant

(lexical_declaration
  (variable_declarator name: (identifier) @name
    value: [(arrow_function) (function_expression) (generator_function)]) @part) @definition.function
(variable_declaration
  (variable_declarator name: (identifier) @name
    value: [(arrow_function) (function_expression) (generator_function)]) @part) @definition.function
(lexical_declaration (variable_declarator name: (identifier) @name value: (class)) @part) @definition.class
(lexical_declaration "const" (variable_declarator name: (identifier) @name) @part) @global.constant
(lexical_declaration (variable_declarator name: (identifier) @name) @part) @global.variable
(variable_declaration (variable_declarator name: (identifier) @name) @part) @global.variable

(pair key: (_) @name value: [(arrow_function) (function_expression)]) @definition.method

(expression_statement
  (_ left: (member_expression) @name "="
    right: [(arrow_function) (function_expression) (generator_function) (class)])) @definition.function
(expression_statement
  (_ left: (member_expression) @name "=" right: (_) @value)
  (#match? @name "^(module\\.)?exports\\b")
  (#not-match? @value "void 0$")) @global.variable

; Tests, by title: `it('…', …)`, `describe.only(…)`, `test.each([…])('…', …)`.
(expression_statement
  (_ function: (_) @callee
    arguments: (_ . [(string) (template_string) (identifier) (member_expression)] @name
      [(arrow_function) (function_expression)] @body))
  (#match? @callee "^((test|Deno)\\.)?([fx]?describe|x?context|suite)($|\\s*\\.)")) @definition.suite
(expression_statement
  (_ function: (_) @callee
    arguments: (_ . [(string) (template_string)] @name [(arrow_function) (function_expression)] @body))
  (#match? @callee "^(Deno\\.|QUnit\\.)?([fx]?it|x?test|specify|bench)($|\\s*\\.(?!(before|after|step|use|extend)))")) @definition.test
(expression_statement
  (_ function: (_) @callee arguments: (_ . [(string) (template_string)] @name))
  (#match? @callee "^(x?it|x?test)(\\.(only|skip|todo|concurrent|failing|fails|serial))*$")) @definition.test
