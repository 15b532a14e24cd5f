; inherits: html
; `$count` reads the store `count`.
; use-prefix: $

((svelte_raw_text) @injection.content
  (#set! injection.language "typescript")
  (#set! injection.standing "expression"))
; `<Row {total}>` names a property too, so it is markup, which `uses.scm` reads.
((attribute_name (svelte_raw_text) @injection.content)
  (#match? @injection.content "^\\s*\\w+\\s*$")
  (#set! injection.language "none"))
