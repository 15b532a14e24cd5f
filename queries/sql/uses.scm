; folder-scope: yes
; export-text: ^(?:CREATE|create) (?:[A-Za-z]+ )*?(?:TABLE|table|VIEW|view|FUNCTION|function) (?:IF NOT EXISTS |if not exists )?(?:\w+\.)?"?(\w+)

; Double quotes and backticks hold a name.
([(identifier) (literal)] @identifier (#match? @identifier "^[\"`]\\w+[\"`]$"))

(function_argument . (identifier) @declaration)
