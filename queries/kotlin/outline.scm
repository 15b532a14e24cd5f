; decorator: @
; trailers: getter setter
; declares-with-arguments: enum_entry
; casts: as_expression
; statement: return throw
; bound-doc: /\*\*(?![*/])
; prologue: @file:\w+(\([^)]*\))?
; prologue: package +\S+
; prologue: import +\S+
; package: package +([\w.]+)
; alias: \.Companion\. => .
; parameter-modifiers: val var private protected internal override noinline crossinline
; The grammar may read an annotation with arguments as an expression, apart from the declaration below it.
; mask: ^[ \t]*@[\w:.]+(\((?:"(?:\\.|[^"\\\n])*"|[^()"]|\((?:"(?:\\.|[^"\\\n])*"|[^()"]|\((?:"(?:\\.|[^"\\\n])*"|[^()"])*\))*\))*\))

[(function_body) (lambda_literal) (anonymous_initializer) (secondary_constructor)] @local

(class_declaration "interface" (type_identifier) @name) @definition.interface
(class_declaration (type_identifier) @name (enum_class_body)) @definition.enum
(class_declaration (type_identifier) @name) @definition.class
(object_declaration (type_identifier) @name) @definition.object
(enum_entry (simple_identifier) @name) @definition.variant
(function_declaration [(user_type) (nullable_type)] @qualifier . (simple_identifier) @name) @definition.function
(function_declaration (simple_identifier) @name) @definition.function
(secondary_constructor "constructor" @name) @definition.constructor
(property_declaration (variable_declaration (simple_identifier) @name)) @global.variable
(type_alias . (type_identifier) @name) @definition.type
(type_alias (modifiers) . (type_identifier) @name) @definition.type
