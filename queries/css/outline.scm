; separator: >
; first: @charset\b.*
; prologue: @layer\b[^;{]*;
; prologue: @import\b.*
; prologue: @namespace\b.*

(rule_set (selectors) @name) @definition.rule
(keyframes_statement (keyframes_name) @name) @definition.keyframes
(media_statement (block) @after-name) @definition.rule
(supports_statement (block) @after-name) @definition.rule
(at_rule (block) @after-name) @definition.rule
(declaration (property_name) @name (#match? @name "^--")) @definition.variable
