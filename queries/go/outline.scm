; wrappers: type_declaration const_declaration var_declaration
; not-doc: //go:build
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
