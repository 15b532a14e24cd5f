; reserved: Self as async await break const continue crate dyn else enum extern false fn for if impl in let loop match
; reserved: mod move mut pub ref return self static struct super trait true type unsafe use where while
; sigil: \$
; token-lists: token_*
; formatted: (?<=(?<!\{)(?:\{\{)*\{)[\p{L}\p{N}_]+[:\}]|(?<=\{[\p{L}\p{N}_]*:[^\{\}]*)[\p{L}\p{N}_]+\$
; longhand: {{key}}: {{value}}
; folder-files: mod lib
; import-text: ^[ \t]*(?:pub\S* )?use [^;]*;
; export-text: ^pub\S* (?:const |async |unsafe )*(?:fn|struct|enum|trait|type|const|static) (\w+)|^macro_rules! (\w+)

[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import

(parameter pattern: (identifier) @declaration)
(closure_parameters (identifier) @declaration)
(let_declaration pattern: (identifier) @declaration)
(for_expression pattern: (identifier) @declaration)
(tuple_pattern (identifier) @declaration)
(shorthand_field_identifier) @declaration

(call_expression function: (_) @call)
(generic_function function: (_) @call)
(macro_invocation macro: (_) @call)

(shorthand_field_initializer (identifier) @shorthand)
(field_pattern . name: (shorthand_field_identifier) .) @shorthand
(field_identifier) @member

; The macros that interpolate `{name}`, called directly or among the tokens of another macro.
; Their format is the first, the second or the third argument.
([(macro_invocation macro: (_) @macro (_ . [(string_literal) (raw_string_literal)] @format))
  (token_tree (identifier) @macro . "!" . (_ . [(string_literal) (raw_string_literal)] @format))]
  (#match? @macro "(^|:)(format(_args)?|e?print(ln)?|panic|todo|unreachable|unimplemented|anyhow|bail|trace|debug|info|warn|error)$"))
([(macro_invocation macro: (_) @macro (_ "," . [(string_literal) (raw_string_literal)] @format))
  (token_tree (identifier) @macro . "!" . (_ "," . [(string_literal) (raw_string_literal)] @format))]
  (#match? @macro "(^|:)(write(ln)?|(debug_)?assert|ensure)$"))
([(macro_invocation macro: (_) @macro (_ "," "," . [(string_literal) (raw_string_literal)] @format))
  (token_tree (identifier) @macro . "!" . (_ "," "," . [(string_literal) (raw_string_literal)] @format))]
  (#match? @macro "^(debug_)?assert_(eq|ne)$"))
; A string after the format is a value.
([(macro_invocation macro: (_) @macro (_ "," . [(string_literal) (raw_string_literal)] (string_literal) @mention))
  (token_tree (identifier) @macro . "!" . (_ "," . [(string_literal) (raw_string_literal)] (string_literal) @mention))]
  (#match? @macro "(^|:)(write(ln)?|(debug_)?assert|ensure)$"))
