; reserved: False None True and as assert async await break class continue def del elif else except finally for from
; reserved: global if import in is lambda nonlocal not or pass raise return try while with yield
; folder-files: __init__
; import-text: ^[ \t]*(?:from [\w.]+ )?import (?:\([^)]*\)|.*)
; export-text: ^(?:async def|def|class) +(\w+)|^(\w+)(?:: [^=\n]+)? =

[(import_statement) (import_from_statement) (future_import_statement)] @import
"__future__" @identifier

(parameters (identifier) @declaration)
(lambda_parameters (identifier) @declaration)
(typed_parameter . (identifier) @declaration)
(default_parameter name: (_) @declaration)
(typed_default_parameter name: (_) @declaration)
(list_splat_pattern (identifier) @declaration)
(dictionary_splat_pattern (identifier) @declaration)
(assignment left: (identifier) @declaration)
(pattern_list (identifier) @declaration)
(for_statement left: (identifier) @declaration)
(for_in_clause left: (identifier) @declaration)
(as_pattern_target (identifier) @declaration)
(named_expression name: (_) @declaration)

(call function: (_) @call)

(keyword_argument name: (_) @member)
