; separator: >
; not-doc: ;;;[ ]
; directive: ;;;###

(function_definition name: (_) @name parameters: (_) @open docstring: (_) @docstring ")" @close) @global.function
(function_definition name: (_) @name parameters: (_) @open ")" @close) @global.function
(macro_definition name: (_) @name parameters: (_) @open docstring: (_) @docstring ")" @close) @global.macro
(macro_definition name: (_) @name parameters: (_) @open ")" @close) @global.macro
(special_form ["defvar" "defconst"] . (symbol) @name) @global.variable
(list . (symbol) @form . (symbol) @name
  (#match? @form "^def(custom|face|group|var-local|var-keymap)$")) @global.variable
(list . (symbol) @form . (symbol) @name
  (#match? @form "^(cl-def|ert-deftest$|define-.*mode$|define-inline$|defclass$|defadvice$)")) @global.function

[(function_definition) (macro_definition) (quote)] @local
