; inherits: html
; A template is HTML, with expressions between `{{` and `}}` and in its directives.
; expression: typescript \{\{(?<content>(?:(?!\{\{|</script|</style)[^])*?)\}\}

((attribute (attribute_name) @key
    [(attribute_value) @injection.content (quoted_attribute_value (attribute_value) @injection.content)])
  (#match? @key "^(v-|[:@#])")
  (#set! injection.language "typescript")
  (#set! injection.standing "expression"))
