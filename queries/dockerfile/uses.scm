; name: [A-Za-z_][\w-]*
; sigil: \$
; identifiers: variable image_alias image_name
; formatted: (?<=\$\{?|\bfrom=)

(arg_instruction name: (_) @identifier @declaration)
(env_pair name: (_) @identifier @declaration)

; Paths and commands name nothing of the file's, but through a variable or `--from`.
(source_file (_) @mention @format)
