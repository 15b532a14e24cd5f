; trailers: heredoc_body
; export: (private|protected|public|module_function|private_class_method)(?= +def\b)
; not-doc: # frozen_string_literal
; statement: return throw

(module name: (_) @name @open "end" @close) @definition.module
(class name: (_) @name superclass: (_) @open "end" @close) @definition.class
(class name: (_) @name @open "end" @close) @definition.class

; `private def f` is one declaration.
(call !receiver arguments: (argument_list . [(method name: (_) @name) (singleton_method name: (_) @name)] .))
  @definition.method
(method name: (_) @name parameters: (_) @open "end" @close) @definition.method
(method name: (_) @name @open "end" @close) @definition.method
(method name: (_) @name) @definition.method
(singleton_method name: (_) @name parameters: (_) @open "end" @close) @definition.method
(singleton_method name: (_) @name @open "end" @close) @definition.method
(singleton_method name: (_) @name) @definition.method
(assignment left: (constant) @name) @definition.constant
