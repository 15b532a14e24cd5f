; An element is named by its id, or by its tag when it is a landmark.
; first: <(\?xml|![dD][oO][cC][tT][yY][pP][eE])[^>]*>

(element (start_tag (attribute (attribute_name) @key
      [(attribute_value) @name (quoted_attribute_value (attribute_value) @name)])) @open
  (end_tag) @close
  (#eq? @key "id")) @definition.element
(element (_ (attribute (attribute_name) @key
      [(attribute_value) @name (quoted_attribute_value (attribute_value) @name)]))
  (#eq? @key "id")) @definition.element
(element (start_tag (tag_name) @name) @open (end_tag) @close
  (#match? @name "^(head|title|body|header|nav|main|section|article|aside|footer|form|dialog|template)$")
  (#not-match? @open "\\sid\\s*=")) @definition.element
(script_element (start_tag (tag_name) @name) @open (end_tag) @close) @definition.element
(style_element (start_tag (tag_name) @name) @open (end_tag) @close) @definition.element
