; inherits: html
; `$count` reads the store `count`.
; use-prefix: $

((svelte_raw_text) @injection.content
  (#set! injection.language "typescript")
  (#set! injection.standing "expression"))
