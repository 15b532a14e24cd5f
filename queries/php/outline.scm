; decorator: #\[
; preamble: <\?php
; statement: return new throw
; around-name: (?<= )(extends|implements) .*
; bound-doc: /\*\*(?![*/])
; first: <\?php\b
; prologue: declare *\(.*\) *;
; prologue: namespace +[\w\\]+ *;
; package: (?:<\?php +)?namespace +([\w\\]+) *;
; alias: ^\\
; parameter-modifiers: public private protected readonly

(namespace_definition name: (_) @name body: (_)) @definition.namespace
(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(enum_case name: (_) @name) @definition.variant
(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.method
(const_declaration (const_element . (name) @name) @part) @definition.constant
(property_declaration (property_element name: (variable_name (name) @name)) @part) @definition.field

; Pest's tests.
(expression_statement
  (function_call_expression function: (name) @callee
    arguments: (arguments . (argument [(string) (encapsed_string)] @name) (argument) @body))
  (#eq? @callee "describe")) @definition.suite
(expression_statement
  (function_call_expression function: (name) @callee
    arguments: (arguments . (argument [(string) (encapsed_string)] @name) (argument) @body))
  (#match? @callee "^(it|test)$")) @definition.test
