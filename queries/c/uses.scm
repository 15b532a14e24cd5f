; reserved: auto break case char const continue default do double else enum extern float for goto if inline int long
; reserved: register return short signed sizeof static struct switch typedef union unsigned void volatile while
; export-text: ^(?:typedef )?(?:struct|class|enum|union) (\w+)\s*[:{]|^#define (\w+)|^(?!static)\w[\w *]*[ *](\w+)\(

(preproc_include) @import

(parameter_declaration declarator: (identifier) @declaration)
(declaration declarator: (identifier) @declaration)
(init_declarator declarator: (identifier) @declaration)
(pointer_declarator declarator: (identifier) @declaration)
(array_declarator declarator: (identifier) @declaration)

(call_expression function: (_) @call)
