; `@doc` and the attributes below it belong to the next definition. Each of the two stays unless a new text has its own.
; attributes: unary_operator call
; header: @(type)?doc\s+(~[sS])?"""[^]*?\n[ \t]*"""|@(type)?doc\b.*
; decorator: (@(spec|impl|deprecated|tag|decorate)\b|(attr|slot)[ (]:).*(\n(?![ \t]*(@|#|\n|def\w*\s|test\s|property\s)).+)*
; of-all-clauses: @(doc|spec|impl|deprecated)\b|(attr|slot)\b
; directive: # *credo:disable-for-next-line

(call target: (identifier) @keyword (arguments . (alias) @name) (_ "do" @open "end" @close)
  (#match? @keyword "^def(module|protocol)$")) @definition.module
(call target: (identifier) @keyword (arguments) @name (_ "do" @open "end" @close)
  (#eq? @keyword "defimpl")) @definition.module

(call target: (identifier) @keyword
  (arguments . [
    (identifier) @name
    (_ target: (identifier) @name)
    (_ left: [(identifier) @name (_ target: (identifier) @name)] operator: "when")])
  (_ "do" @open "end" @close)?
  (#match? @keyword "^def(p|macrop?|guardp?|delegate)?$")) @definition.function

(unary_operator operator: "@"
  operand: (_ target: (identifier) @keyword
    (arguments . (_ left: [(identifier) @name (_ target: (identifier) @name)] operator: "::")))
  (#match? @keyword "^(typep?|opaque)$")) @definition.type
(unary_operator operator: "@"
  operand: (_ target: (identifier) @keyword
    (arguments . (_ left: [(identifier) @name (_ target: (identifier) @name)] operator: "::")))
  (#match? @keyword "^(macro)?callback$")) @definition.function
(unary_operator operator: "@" operand: (_ target: (identifier) @name (arguments))
  (#not-match? @name "^((module|type)?doc|spec|impl|deprecated|decorate|(module|describe)?tag|typep?|opaque|(macro)?callback|optional_callbacks|behaviour|derive|compile|dialyzer|enforce_keys|(before|after)_compile|external_resource)$"))
  @definition.constant

; ExUnit's tests.
(call target: (identifier) @keyword (arguments . (string) @name) (_ "do" @open "end" @close)
  (#eq? @keyword "describe")) @definition.suite
(call target: (identifier) @keyword (arguments . (string) @name) (_ "do" @open "end" @close)
  (#match? @keyword "^(test|property)$")) @definition.test
