; The grammar rejects most real schemas, so the statements are read from their tokens.
; comma-lists: table
; epilogue: (constraint|(primary|foreign)\s+key|unique|check|like|period\s+for)\b|exclude\s*(using\b|\()
; epilogue: ((fulltext|spatial)\s+)?(key|index|fulltext|spatial)\b\s*[^\s(,]*\s*(using\s+\w+\s*)?\((?!\s*(\d|max\b))
; opening: create(?<=(?:^|;)[ \t]*create)\s+(?:(?:or\s+\w+|temp\w*|global|local|unlogged|virtual|external|foreign|materialized|recursive|unique|\w*clustered|fulltext|spatial|constraint|editionable|sql\s+security\s+\w+|\w+\s*=\s*\S+)\s+)*(?<kind>table|view|index|sequence|type|domain|function|procedure|trigger)\s+(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?(?!on\b|if\b|concurrently\b|body\b)(?:(?<qualifier>(?:"_*"|\[[^\]\n]+\]|[^\s.(),;"[]+))\.)*(?<name>(?:"_*"|\[[^\]\n]+\]|[^\s.(),;"[]+))

; A routine ends after its `$$` body, at a line `GO` or `/`, at its only semicolon, or after its `END`.
; rest: [^;]*?\bas\s*(?<tag>\$\w*\$)[^]*?\k<tag>[^;]*;? => function procedure
; rest: (?:.*\n(?!create\b))+?(?=[ \t]*(?:go|/)[ \t]*$) => function procedure trigger
; rest: (?![^;]*\b(?:begin|declare|is(?!\s+(?:not|null|distinct))|as(?!\s*"))\b)[^;]*?(?:;;?|(?=\n(?:create|delimiter)\b|(?![^]))) => function procedure trigger
; rest: [^]*?\bend\b(?:[ \t]+(?!if\b|loop\b|case\b|while\b|repeat\b)\w+)?\s*(?:;;?|\$\$|//|[|@]|(?![^]))(?=\s*(?:(?![^])|^(?:create|alter|drop|insert|delimiter|commit|grant|comment|pragma)\b)) => function procedure trigger

; Any other statement ends at its semicolon, or where it has none, before the next one.
; rest: [^;]*?(?:;|(?=\n[ \t]*(?:(?:go|/)[ \t]*$|(?:create|alter|drop|insert|delimiter|exec|print|use|grant|declare)\s|delete\s+from\b|update\s+\S+\s+set\b|if\s+(?:not|exists|object_id)\b)|(?![^]))) => table view index sequence type domain
