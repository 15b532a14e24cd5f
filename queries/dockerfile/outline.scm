; The grammar has no node for a stage, and misreads heredocs, so a stage is read from its tokens.
; opening: ^[ \t]*from[ \t]+(?:--\S+[\s\\]+)*(?:\S+[\s\\]+as[\s\\]+)?(?<name>[^\s:@]+) => stage
; rest: [^]*?(?=\n[ \t]*from\s(?<!\\\s*from\s)|(?![^]))
; first: #\s*(?:syntax|escape|check)\s*=.*
; not-doc: #\s*(?:syntax|escape|check)\s*=
; separator: >
