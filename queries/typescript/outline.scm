; inherits: ecma
; casts: as_expression satisfies_expression
; modifier: declare
; misfit: (export\s+)?declare\s+(async\s|function\b[^]*\)[^;{}]*\{[^]*(\breturn\b|\);?\s*\}$|^\s*\}$)|(let|var)\s[^=]*=[^>]|class\b[^]*\)\s*\{)
; parameter-modifiers: public private protected readonly
; With no semicolon before it, a generic call signature is read as type arguments of the line above.
; mask: ([ \t])(?=<(?:\n|[^()\n]*>\())(?<=^(?![ \t]*(?:/[/*]|\*)).*[\w>)\]}'"](?<!=>|\breturn)[ \t]*(?:\n[ \t]*(?:(?:/[/*]|\*).*)?)*\n[ \t]*) => ;

[(formal_parameters) (type_annotation) (type_arguments) (type_parameters)] @local

(function_signature name: (_) @name) @definition.function
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(type_alias_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.enum
(enum_body name: (_) @name @definition.variant)
(enum_assignment name: (_) @name) @definition.variant
(internal_module name: (_) @name) @definition.namespace
(module name: (_) @name) @definition.module
(abstract_method_signature name: (_) @name) @definition.method
(method_signature name: (_) @name) @global.method
(property_signature name: (_) @name) @global.field
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @definition.method
(public_field_definition name: (_) @name) @definition.field
