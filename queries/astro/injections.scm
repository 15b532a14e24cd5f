; inherits: html
; Astro's markup is read by Svelte's grammar, which has the same `{…}`. Its front matter is TypeScript.
; code: typescript (?<![^])\s*---[ \t]*\n(?<content>[^]*?)^---[ \t]*$

((script_element (start_tag) @tag (raw_text) @injection.content)
  (#not-match? @tag "\\s(type|lang)\\s*=")
  (#set! injection.language "typescript"))
((svelte_raw_text) @injection.content
  (#set! injection.language "tsx")
  (#set! injection.standing "expression"))
; `<Row {total}>` names a property too, so it is markup, which `uses.scm` reads.
((attribute_name (svelte_raw_text) @injection.content)
  (#match? @injection.content "^\\s*\\w+\\s*$")
  (#set! injection.language "none"))
