; wrappers: export_directive override_directive private_directive
; separator: >
; The grammar takes any conditional below a rule for a part of its recipe.
; mask: ^ *(?:ifn?(?:def|eq)|else|endif)(?![^\s(#])(?![ \t]*[:+?]?=)(?:.*\\\n)*.*
; standalone: if|else|endif
; conditional: (?<!\t *)ifn?(def|eq)\b
; conditional-end: (?<!\t *)endif\b

(rule (targets (_) @name) (prerequisites) @open . (recipe)) @definition.target
(rule (targets (_) @name) ":" @open . (recipe)) @definition.target
(rule (targets (_) @name)) @definition.target
(variable_assignment name: (_) @name !target_or_pattern) @definition.variable
(shell_assignment name: (_) @name) @definition.variable
(define_directive name: (_) @name) @definition.variable
