; decorator: @
; end-marker: \s*\n[ \t]*end +(?:{{name}}|val|given)(?=[ \t]*(?:\n|//|$))
; statement: return throw
; declares-with-arguments: full_enum_case
; around-name: (?<= )extends .*
; bound-doc: /\*\*(?![*/])
; not-doc: //> using
; first: //> using .*
; prologue: package +[\w.]+(?=\n)
; prologue: import +.*
; package: package +(?!object\b)([\w.]+)
; parameter-modifiers: val var private protected override implicit using

[(block) (indented_block) (case_block) (indented_cases) (lambda_expression)] @local

; A self type stays first in its body.
(class_definition name: (_) @name body: (template_body . ["{" ":"] @open . (self_type) @docstring "}"? @close)) @definition.class
(trait_definition name: (_) @name body: (template_body . ["{" ":"] @open . (self_type) @docstring "}"? @close)) @definition.trait

; A body without braces starts after its colon.
(class_definition name: (_) @name body: (template_body . ":" @open)) @definition.class
(object_definition name: (_) @name body: (template_body . ":" @open)) @definition.object
(trait_definition name: (_) @name body: (template_body . ":" @open)) @definition.trait
(enum_definition name: (_) @name body: (enum_body . ":" @open)) @definition.enum
(function_definition name: (_) @name "=" @open body: (indented_block)) @definition.function

(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.object
(package_object name: (_) @name) @definition.object
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(enum_case_definitions (_ name: (_) @name) @part) @definition.variant
(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @definition.function
(type_definition name: (_) @name) @definition.type
(given_definition name: (_) @name) @global.variable
(val_definition pattern: (identifier) @name) @global.variable
(var_definition pattern: (identifier) @name) @global.variable
(val_definition pattern: [(identifiers (identifier) @name) (tuple_pattern (identifier) @name)]) @global.variable
(val_declaration name: (_) @name) @global.variable
(var_declaration name: (_) @name) @global.variable

; The tests of MUnit, ScalaTest and uTest.
(call_expression function: (call_expression function: (identifier) @callee arguments: (arguments . (string) @name))
  (#eq? @callee "describe")) @definition.suite
(call_expression function: (call_expression function: (identifier) @callee arguments: (arguments . (string) @name))
  (#match? @callee "^(test|it)$")) @definition.test
