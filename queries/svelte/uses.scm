; inherits: html

; A component is used by its tag, and a function by a directive such as `use:focus`.
((tag_name) @identifier (#match? @identifier "^[A-Z]"))
((attribute_name) @identifier (#match? @identifier "^(use|transition|in|out|animate):"))
