; name: [\p{L}_][\p{L}\p{N}_-]*

; A page names things by id, by class and by custom element.
(attribute (attribute_name) @key [(attribute_value) @identifier (quoted_attribute_value (attribute_value) @identifier)]
  (#match? @key "^(id|for|class)$"))

[(attribute_name) (attribute_value) (raw_text) (text)] @mention
((tag_name) @mention (#not-match? @mention "-"))
