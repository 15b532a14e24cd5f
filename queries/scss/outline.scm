; separator: >
; first: @charset\b.*
; prologue: @(use|forward)\b[^;]*;
; prologue: @import\b.*
; bound-doc: ///
; The grammar knows little of Sass's expressions and modules, and an outline needs neither.
; mask: @(?:use|forward|import|extend|return|warn|error|debug|content|include)\b(?:#\{[^{}]*\}|"[^"\n]*"|[^;{}"])*;
; mask: (?<=^|[{;])[ \t]*[$\w-]+:[ \t]*((?:#\{[^{}]*\}|"[^"\n]*"|'[^'\n]*'|\/\/.*\n|\/(?!\/)|[^;{}"'/])+); => 0
; mask: (@(?:if|else|each|for|while|include|at-root)\b(?:#\{[^{}]*\}|[^;{}])*)(?<!#)\{ => @media a
; mask: @(?:mixin|function) +[\w-]+ *(\([^{};]*\))
; mask: #\{[^{}]*\} => a

[(mixin_statement) (function_statement)] @local

(mixin_statement (name) @name) @definition.mixin
(function_statement (name) @name) @definition.function
(placeholder (block) @after-name) @definition.rule
(rule_set (selectors) @name) @definition.rule
(keyframes_statement (keyframes_name) @name) @definition.keyframes
(media_statement (block) @after-name) @definition.rule
(supports_statement (block) @after-name) @definition.rule
(at_rule (block) @after-name) @definition.rule
(declaration (property_name) @name (#match? @name "^--")) @definition.variable
(declaration (variable_name) @name) @global.variable
