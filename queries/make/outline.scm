; The grammar takes much that follows a rule for its recipe, and shows no error, so rules are read from their tokens.
; separator: >
; conditional: (?<!\t *)ifn?(def|eq)\b
; conditional-end: (?<!\t *)endif\b

; opening: ^ *(?:(?:export|override|private) +)*define +(?<name>[^\s=:+?]+).*\n(?: *define\s(?:.*\n)+? *endef\b.*\n|(?! *define\s).*\n)*?[ \t]*endef\b => variable
; opening: ^(?<!\\\n)[ \t]*(?:(?:export|override|private)[ \t]+)*(?<name>(?:\$[({][^)}\n]*[)}]|[^\s:#=+?!$])+)[ \t]*(?:[+?!]|:{1,3})?=(?:.*\\\n)*.* => variable
; opening: ^(?<!\\\n) *(?![\s#]|(?:ifn?(?:def|eq)|else|[-s]?include|export|vpath|define)\s)(?<names>(?:\$\((?:[^()\n]|\([^()\n]*\))*\)|\$\{[^}\n]*\}|\$(?![({])|\\[^]|[^:=\n$\\&])+)&?::?(?![:=]|[^;=\n(]*=)(?:.*\\\n)*.* => target
; rest: (?:) => variable
; rest: (?<body>(?:(?:\n *(?:$|(?:ifn?(?:def|eq)|else|endif)\b.*))*\n\t(?:.*\\\n)*.*)*) => target
