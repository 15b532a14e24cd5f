; inherits: ecma

(required_parameter pattern: (identifier) @declaration)
(optional_parameter pattern: (identifier) @declaration)
(type_parameter name: (_) @declaration)
