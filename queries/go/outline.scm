; wrappers: type_declaration const_declaration var_declaration
; not-doc: //go:build|// \+build
; directive: //([a-z0-9]+:[a-z0-9]|nolint|export |extern |line |sys(nb)?\s)|// ?(nolint|\+\w)
; keyword: (var|const|type|func)(?= )
; prologue: //go:build.*|// \+build.*
; prologue: package +\w+
; prologue: import\s*\([^)]*\)|import\b.*
; package: package +(\w+)
; alias: ^(?:func *)?\((?:\w+ +)?\*?(\w+)(?:\[.*?\])?\)[. ]* => $1.
; alias: \(\*?(\w+)(?:\[.*?\])?\)\.|\*?(\w+)\[.*?\]\.|^\*(\w+)\. => $1$2$3.
; parameter-name: first
; statement: return
; around-name: (?<=^func) \(.*?\)

[(block) (parameter_list)] @local

(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @definition.method
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type
(field_declaration name: (field_identifier) @name) @global.field
(method_elem name: (_) @name) @global.method
(const_spec (identifier) @name) @global.constant
(var_spec (identifier) @name) @global.variable
(short_var_declaration
  left: (expression_list . (identifier) @name .) right: (expression_list (func_literal))) @definition.function
