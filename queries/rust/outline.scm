; attributes: attribute_item
; decorator: #\[
; parameter-lists: *field_declaration*
; statement: return
; bound-doc: ///(?!/)|/\*\*(?![*/])
; prologue: //!.*|/\*![^]*?\*/|#!\[[^]*?\](?=[ \t]*(//|\n|$))
; attached: #\[
; alias: ^(?:crate|self)::
; alias: <(.+) as (.+)>(?=::|\.) => impl $2 for $1
; alias: ::(?=<)
; alias: ^unsafe +|\s+where\s.*$
; parameter-modifiers: mut
; The items in `pin_project! { … }` are read as those of an `extern` block, which has no name either.
; mask: ^[ \t]*((?!\w*quote|\w*macro_rules)[\w:]{5,}! *)(?=\{\s*(?:(?:\/\/|#\[).*\n\s*)*(?:pub\b|(?:struct|enum|fn|impl|trait|mod|static|const|async fn|unsafe (?:fn|impl))\b)) => extern
; mask: \bstatic (ref)(?= +\w+ *:)

(function_item name: (_) @name) @definition.function
(function_signature_item name: (_) @name) @definition.function
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @definition.variant
(field_declaration name: (_) @name) @definition.field
(trait_item name: (_) @name) @definition.trait
(impl_item "impl" @name trait: (_) @name "for" @name type: (_) @name @extends) @definition.impl
(impl_item "impl" @name !trait type: (_) @name @extends) @definition.impl
(mod_item name: (_) @name) @definition.module
(type_item name: (_) @name) @definition.type
(associated_type name: (_) @name) @definition.type
(const_item name: (_) @name) @definition.constant
(static_item name: (_) @name) @definition.variable
(macro_definition name: (_) @name) @definition.macro
