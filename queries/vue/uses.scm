; inherits: html
; longhand: {{key}}="{{value}}"
; kebab-case: yes

; A component is used by its tag, and a variable by `ref`.
((tag_name) @identifier (#match? @identifier "^[A-Z]"))
(attribute (attribute_name) @key (quoted_attribute_value (attribute_value) @identifier) (#eq? @key "ref"))

; `<my-row>` uses `MyRow`, and `v-focus` uses `vFocus`.
(tag_name) @kebab
((attribute_name) @kebab (#match? @kebab "^v-"))

; `:total` stands for `:total="total"`.
((attribute (attribute_name) @directive .) @shorthand-attribute (#match? @directive "^(v-bind)?:"))
