; name: [\p{L}_][\p{L}\p{N}\p{M}_]*[?!]?
; reserved: after and catch do else end false fn in nil not or rescue true when
; identifiers: identifier alias
; bare-members: yes
; import-text: ^[ \t]*(?:alias|import|require|use) .*
; export-text: ^defmodule (?:\w+\.)*(\w+)|^  def(?:macro)? (\w+)

(call target: (identifier) @keyword (arguments) @import (#match? @keyword "^(alias|import|require|use)$"))

(keyword) @member
