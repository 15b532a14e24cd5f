; name: [A-Za-z_]\w*
; folder-scope: yes
; export-text: ^(?:message|enum|service) +(\w+)

(import) @import
