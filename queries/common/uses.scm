; The facts of a language that states none of its own.
; name: [\p{L}_][\p{L}\p{N}\p{M}_]*
; identifiers: *identifier
; alias: \s+as\s+(\p{L}[\p{L}\p{N}_]*|_[\p{L}\p{N}_]+)
; unbound: [.:\\]| +(?:as|import)[ ]
; import-text: ^[ \t]*(?:import|from|use|using|require\w*|include|source|#[ \t]*include)\b.*
; export-text: ^(?!import|from|use|using|package|return)(?:[a-z]+ +)+\**([A-Za-z_]\w*)
