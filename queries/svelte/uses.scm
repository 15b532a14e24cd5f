; inherits: html
; longhand: {{key}}={{{value}}}

; A component is used by its tag, and a function by a directive such as `use:focus`.
((tag_name) @identifier (#match? @identifier "^[A-Z]|\\."))
((attribute_name) @directive (#match? @directive "^(use|transition|in|out|animate):"))

; `bind:value` stands for `bind:value={value}`, and `{total}` for `total={total}`.
((attribute (attribute_name) @directive .) @shorthand-attribute (#match? @directive "^(bind|class|style|let):"))
((attribute_name (svelte_raw_text) @identifier) @shorthand-attribute (#match? @identifier "^\\s*\\w+\\s*$"))
