; inherits: preprocessor
; decorator: \[\[|__attribute__
; declarators: *_declarator
; declarator-contents: *declarator* *identifier* *name*
; function-declarators: function_declarator
; grouping-declarators: parenthesized_declarator
; declares-with-arguments: init_declarator
; label: (public|private|protected)[ \w]*:\s*$
; statement: return
; header: extern\s*"C(\+\+)?"(?!\s*\{)
; prologue: #[ \t]*pragma +once|#[ \t]*ifndef +(\w+)\s+#[ \t]*define +\1[ \t]*(?=\n)
; prologue: #[ \t]*define +_\w+_SOURCE\b
; parameter-modifiers: const volatile register restrict struct enum
; type-words: int long short char double float signed unsigned const
; Macros, by where they stand or how they are named: `class API Panel`, `LIB_INLINE int f()`, `f() LIB_NOEXCEPT`.
; mask: \b(?:class|struct|union) +([A-Z][A-Z\d_]+(?:\([^()\n]*\))?)(?= +(?!final\b)\w+(?: +final)?\s*(?:\{|:[^:]))
; mask: \b(?:[A-Z][A-Z\d_]*(?:API|EXPORTS?|EXTERN|IMPORT|PUBLIC|INLINE|CONSTEXPR\d*|NODISCARD|NORETURN|DEPRECATED|UNUSED|CALL|NOEXCEPT|NOTHROW|OVERRIDE|FINAL))\b(?<!#.*)(?:(?<=DEPRECATED)\([^()\n]*\))?(?=\s+[A-Za-z_~\[])
; mask: \)(?: +const)? +([A-Z][A-Z\d_]*_(?:NOEXCEPT|NOTHROW|OVERRIDE|FINAL|DEPRECATED))(?=\s*[;{:=])
; A macro on a line of its own, unless it is a return type, an enumerator or the head of a block.
; mask: ^[ \t]*(?=[A-Z_]{2})(?<=(?:^|[;{}:)/]|[A-Z_]{3}|#.*[^\\\n])\n[ \t]*|(?<![^])[ \t]*)((?:[A-Z_]*_[A-Z\d_]+|U[A-Z]{4,})(?:\([^;{}\n]*\)(?=[ \t]*\n(?!\s*[{:,.<+|&?)]))|(?=[ \t]*\n(?!\s*(?:[^\w\s#/~[]|\**[\w:]+ ?\()))))
; mask: ^#[ \t]*if.*__cplusplus.*\s+(?:extern "C" *\{|\}.*)\s+#[ \t]*endif.*
; attached: \w*(?:API|EXPORTS?|EXTERN|IMPORT|PUBLIC|INLINE|CONSTEXPR\d*|NODISCARD|NORETURN|DEPRECATED|UNUSED|CALL|NOEXCEPT|NOTHROW|OVERRIDE|FINAL)\b|U[A-Z]{4,}\(|Q_(INVOKABLE|SLOT|SIGNAL|DECL_)|\w*(ATTR|NO_SANITIZE|MUST_USE)
; standalone: Q_(?!INVOKABLE|SLOT\b|SIGNAL\b|DECL_)|\w*(BEGIN|END|NAMESPACE|DECLS|GENERATED|DISALLOW|DISABLE|DECLARE|DEFINE|IMPLEMENT|REGISTER|PRAGMA|WARNING|DIAGNOSTIC)|\w+:

[(compound_statement) (parameter_list)] @local

(function_definition declarator: (_) @declarator) @definition.function
(type_definition type: (_) @body declarator: (_) @declarator @part) @definition.type
(struct_specifier name: (_) @name body: (_)) @definition.struct
(union_specifier name: (_) @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.variant
(declaration declarator: (_) @declarator @part) @global.variable
(field_declaration declarator: (_) @declarator @part) @definition.field
(preproc_def name: (_) @name) @definition.macro
(preproc_function_def name: (_) @name) @definition.macro
