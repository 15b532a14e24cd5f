; trailers: heredoc_body
; export: (private|protected|public|module_function|private_class_method)(?= +def\b)
; not-doc: # *(frozen_string_literal|typed|warn_indent|shareable_constant_value):
; prologue: # *(frozen_string_literal|typed|warn_indent|shareable_constant_value):.*
; Sorbet's `sig` types the method below it.
; attributes: call
; decorator: (T::Sig::WithoutRuntime\.)?sig(\(.*?\))? *(\{|do\b[^]*?\bend\b)
; directive: #(:| +:(nocov|reek):)
; statement: return throw

(module name: (_) @name @open "end" @close) @definition.module
(class name: (_) @name superclass: (_) @open "end" @close) @definition.class
(class name: (_) @name @open "end" @close) @definition.class

; `private def f` is one declaration.
(call !receiver arguments: (argument_list . (_ "def" name: (_) @name) .))
  @definition.method
(method name: (_) @name parameters: (_) @open "end" @close) @definition.method
(method name: (_) @name @open "end" @close) @definition.method
(method name: (_) @name) @definition.method
(singleton_method object: (_) @qualifier name: (_) @name parameters: (_) @open "end" @close) @definition.method
(singleton_method object: (_) @qualifier name: (_) @name @open "end" @close) @definition.method
(singleton_method name: (_) @name) @definition.method
(assignment left: (constant) @name) @definition.constant

; RSpec's and Minitest's tests.
(call method: (identifier) @callee arguments: (argument_list . [(string) (constant) (scope_resolution) (simple_symbol)] @name)
  block: [(do_block "do" @open parameters: (_)? @open "end" @close) (block)]
  (#match? @callee "^([fx]?(describe|context)|feature|shared_(examples|examples_for|context))$")) @definition.suite
(call method: (identifier) @callee arguments: (argument_list . (string) @name)
  block: [(do_block "do" @open parameters: (_)? @open "end" @close) (block)]
  (#match? @callee "^([fx]?(it|specify|example|scenario)|test|should)$")) @definition.test
