; inherits: ecma

(formal_parameters (identifier) @declaration)
