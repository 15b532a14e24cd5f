; The grammar has no node for a whole function or top-level variable: their parts stand side by side.
; prefixes: annotation external late const_builtin final_builtin type_identifier type_arguments *_type .
; bodies: function_body
; decorator: @
; statement: return throw
; declares-with-arguments: enum_constant
; around-name: (?<= )(extends|implements|with|on) .*
; bound-doc: ///|/\*\*(?![*/])
; directive: // *ignore:
; not-doc: // *(ignore_for_file:|@dart\b)
; prologue: library\b[^;]*;
; prologue: (import|export)\b[^;]*;
; prologue: part\b[^;]*;
; parameter-modifiers: final required covariant

(class_definition name: (_) @name) @definition.class
(class_definition (mixin_application_class . (identifier) @name)) @definition.class
(mixin_declaration (identifier) @name) @definition.trait
(extension_declaration name: (_) @name) @definition.extension
(extension_type_declaration name: (_) @name) @definition.class
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.variant
(type_alias (type_identifier) @name . [(type_parameters) (formal_parameter_list) "="]) @definition.type

(method_signature [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)])
  @definition.method
(declaration [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)])
  @definition.method
(method_signature (operator_signature "operator" @name . _ @name)) @definition.method
(declaration (operator_signature "operator" @name . _ @name)) @definition.method
(method_signature [
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
(declaration [
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
(declaration (static_final_declaration_list (_ . (identifier) @name) @part)) @definition.field
(declaration (initialized_identifier_list (_ . (identifier) @name) @part)) @definition.field

(local_function_declaration (lambda_expression parameters: (function_signature name: (_) @name))) @definition.function
(function_signature name: (_) @name) @definition.function
(getter_signature name: (_) @name) @definition.function
(setter_signature name: (_) @name) @definition.function
(static_final_declaration_list (_ . (identifier) @name) @part) @definition.variable
(initialized_identifier_list (_ . (identifier) @name) @part) @definition.variable

; The tests of package:test and Flutter.
(expression_statement . (identifier) @callee
  . (selector (argument_part (arguments . (argument (string_literal) @name) . (argument (function_expression) @body))))
  (#eq? @callee "group")) @definition.suite
(expression_statement . (identifier) @callee
  . (selector (argument_part (arguments . (argument (string_literal) @name) . (argument (function_expression) @body))))
  (#match? @callee "^test(Widgets)?$")) @definition.test
