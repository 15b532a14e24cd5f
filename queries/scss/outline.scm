; The grammar knows little of Sass's expressions and modules, so the statements are read from their tokens.
; separator: >
; first: @charset\b.*
; prologue: @(use|forward)\b[^;]*;
; prologue: @import\b.*
; bound-doc: ///
; not-doc: ////|// *scss-docs-
; mask: #\{(?:[^{}]|\{[^{}]*\})*\} => _

; opening: (?<![^{};])\s*@(?:-\w+-)?(?<kind>mixin|function|keyframes)\s+(?<name>[\w-]+)[^{};]*(?=\{)
; opening: (?<![^{};])\s*(?<name>(?:@(?:media|supports|container|layer|font-face|page|property)\b|(?!--)[^\s@${};])[^{};]*)(?=\{) => rule
; opening: (?<![^{};])\s*(?<name>\$[\w-]+)\s*: => global.variable
; opening: (?<![^{};])\s*(?<name>--[^:{};]+): => variable
; rest: [^{};]*(?:;|(?=\}|(?![^]))) => variable
