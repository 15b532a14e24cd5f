; name: [\p{L}_][\p{L}\p{N}\p{M}_]*[?!]?
; reserved: alias and begin break case class def defined? do else elsif end ensure false for if in module next nil not
; reserved: or redo rescue retry return self super then true undef unless until when while yield
; sigil: @@?|\$
; longhand: {{key}}: {{value}}
; bare-members: yes
; folder-scope: yes
; export-text: ^[ \t]{0,4}(?:class|module) (?:\w+::)*(\w+)|^def (\w+)

(call !receiver method: (_) @loader arguments: (_) @import (#match? @loader "^(require(_relative)?|load)$"))

(method_parameters (identifier) @declaration)
(block_parameters (identifier) @declaration)
(optional_parameter name: (_) @declaration)
(keyword_parameter name: (_) @declaration @member)
(assignment left: (identifier) @declaration)

(call method: (_) @call)

(pair key: (hash_key_symbol) !value) @shorthand
[(hash_key_symbol) (simple_symbol)] @member
