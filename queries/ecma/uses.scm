; What JavaScript and TypeScript share.
; name: #?[\p{L}_$][\p{L}\p{N}\p{M}_$]*
; reserved: await break case catch class const continue debugger default delete do else enum export extends false
; reserved: finally for function if import in instanceof let new null return static super switch this throw true try
; reserved: typeof var void while with yield
; reserved-members: yes
; alias: (?:\s+as\s|\s*:)\s*([\p{L}\p{N}_$]+)
; longhand: {{key}}: {{value}}
; folder-files: index
; bare-packages: yes
; import-text: ^(?:import\b|export (?:type )?[{*])[^;'"]*['"].*|^.{0,200}\brequire\(['"].*
; export-text: ^export (?:default |declare |abstract |async )*(?:function\*?|class|const|let|var|interface|type|enum) +([\w$]+)
; export-text: ^(?:async )?(?:function\*?|class) +([\w$]+)|^(?:module\.)?exports\.([\w$]+) =

(import_statement) @import
(export_statement (export_clause)) @import
(variable_declarator
  value: [(_ function: (_) @loader) (await_expression (_ function: (_) @loader))]
  (#match? @loader "^(require|import)$")) @import
(call_expression function: (_) @loader arguments: (arguments (string) @import) (#match? @loader "^(require|import)$"))
(export_statement source: (_) @import)
(assignment_expression left: (member_expression) @exports right: (object (shorthand_property_identifier) @import)
  (#eq? @exports "module.exports"))

(variable_declarator name: (identifier) @declaration)
(arrow_function parameter: (identifier) @declaration)
(function_expression name: (identifier) @declaration)
(catch_clause parameter: (identifier) @declaration)
(for_in_statement kind: _ left: (identifier) @declaration)
(array_pattern (identifier) @declaration)
(rest_pattern (identifier) @declaration)
(pair_pattern value: (identifier) @declaration)
(assignment_pattern left: (identifier) @declaration)
(shorthand_property_identifier_pattern) @declaration @shorthand

(call_expression function: (_) @call)
(new_expression constructor: (_) @call)

(shorthand_property_identifier) @shorthand
(property_identifier) @member
(regex) @mention
