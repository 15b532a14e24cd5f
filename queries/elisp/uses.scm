; name: [^\s\d\(\)\[\]"';`,#\\?][^\s\(\)\[\]"';`,#\\]*
; reserved: nil t
; sigil: @
; folder-scope: yes
; export-text: ^\((?:cl-)?def\w+ ([\w-]+)

(list . (symbol) @loader . (_) @import (#eq? @loader "require"))

(function_definition parameters: (list (symbol) @declaration))

(list . (symbol) @call)
