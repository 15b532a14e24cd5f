; name: -{0,2}[\p{L}_][\p{L}\p{N}_-]*

(import_statement) @import

(function_name) @call

; These words are the language's own, and name nothing of the project's.
((property_name) @mention (#not-match? @mention "^--"))
((tag_name) @mention (#not-match? @mention "-"))
