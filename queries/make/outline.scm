; wrappers: export_directive override_directive private_directive
; separator: >

(rule (targets (_) @name) (prerequisites) @open . (recipe)) @definition.target
(rule (targets (_) @name) ":" @open . (recipe)) @definition.target
(rule (targets (_) @name)) @definition.target
(variable_assignment name: (_) @name !target_or_pattern) @definition.variable
(shell_assignment name: (_) @name) @definition.variable
(define_directive name: (_) @name) @definition.variable
