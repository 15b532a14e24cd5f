; The facts that every language starts with. Its own add to them.
; comments: *comment
; parameter-lists: *param*

; A shebang, an inner or banner comment, an encoding or mode line, and a folding marker.
; not-doc: #!|/[/*]!|#.*coding[:=]|.*-\*-.*-\*-|\W*#(end)?region
