; alias: ^var\. => variable.
; alias: ^local\. => locals.

(block . (identifier) @qualifier . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name)
  . (block_start) @open (block_end) @close) @definition.block
(block . (identifier) @owner . (string_lit (template_literal) @name)
  . (block_start) @open (block_end) @close) @definition.block
(block . (identifier) @name . (block_start) @open (block_end) @close) @definition.block
(attribute . (identifier) @name) @definition.property
