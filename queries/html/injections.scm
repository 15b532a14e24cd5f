; Of several patterns that match one node, the last holds.
((script_element (raw_text) @injection.content) (#set! injection.language "javascript"))
((style_element (raw_text) @injection.content) (#set! injection.language "css"))

; `type` and then `lang` name another language. One that stet does not know, such as `text/template`, is left as text.
(_ (start_tag (attribute (attribute_name) @key
      [(attribute_value) @injection.language (quoted_attribute_value (attribute_value) @injection.language)]))
  (raw_text) @injection.content
  (#match? @key "^(type|TYPE)$"))
((script_element (start_tag) @tag (raw_text) @injection.content)
  (#match? @tag "\\stype\\s*=\\s*[\"']?(module|text/babel|text/jsx)\\b")
  (#set! injection.language "javascript"))
((script_element (start_tag) @tag (raw_text) @injection.content)
  (#match? @tag "\\stype\\s*=\\s*[\"']?(importmap|speculationrules|application/[\\w.-]+\\+json)\\b")
  (#set! injection.language "json"))
(_ (start_tag (attribute (attribute_name) @key
      [(attribute_value) @injection.language (quoted_attribute_value (attribute_value) @injection.language)]))
  (raw_text) @injection.content
  (#eq? @key "lang"))
((style_element (start_tag) @tag (raw_text) @injection.content)
  (#match? @tag "\\slang\\s*=\\s*[\"']?p(ost)?css\\b")
  (#set! injection.language "css"))

; An event handler. One with a character reference, such as `&amp;`, is not the code that it reads as.
((attribute (attribute_name) @key (quoted_attribute_value (attribute_value) @injection.content))
  (#match? @key "^on[a-z]+$")
  (#not-match? @injection.content "&#?\\w+;")
  (#set! injection.language "javascript")
  (#set! injection.standing "expression"))
