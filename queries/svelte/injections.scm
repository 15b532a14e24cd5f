; inherits: html

((svelte_raw_text) @injection.content
  (#set! injection.language "typescript")
  (#set! injection.standing "expression"))
