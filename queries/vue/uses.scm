; inherits: html

; A component is used by its tag, and a variable by `ref`.
((tag_name) @identifier (#match? @identifier "^[A-Z]"))
(attribute (attribute_name) @key (quoted_attribute_value (attribute_value) @identifier) (#eq? @key "ref"))
