;;; stet.el --- Share buffers with coding agents  -*- lexical-binding: t; -*-

;; Version: 0.2.0
;; Package-Requires: ((emacs "29.1"))
;; Keywords: tools

;;; Commentary:

;; Turn on `global-stet-mode', and see M-x stet-help.  This package holds no
;; editing logic: the stet daemon plans every edit.

;;; Code:

(require 'stet-commands)
(require 'stet-patterns)

(defconst stet--max-size (* 16 1024 1024))

(defconst stet--hooks
  '((before-change-functions . stet--before-change)
    (after-change-functions . stet--after-change)
    (after-save-hook . stet--agree)
    (after-revert-hook . stet--agree)
    (after-set-visited-file-name-hook . stet--renamed)
    (change-major-mode-hook . stet--detach)
    (kill-buffer-hook . stet--detach)))

(defvar-keymap stet-command-map
  :doc "The commands of stet.  Bind it to a prefix key of your choice."
  "l" #'stet-review
  "n" #'stet-next
  "p" #'stet-previous
  "k" #'stet-keep
  "K" #'stet-keep-file
  "r" #'stet-revert
  "R" #'stet-revert-file
  "f" #'stet-follow-mode
  "o" #'stet-outline
  "s" #'stet-locate
  "%" #'stet-replace
  "u" #'stet-uses)

(defun stet-status ()
  "Return the mode line's text: the connection, and the changes that await review."
  (let ((count (stet-unreviewed-count)))
    (concat " stet"
            (unless (and stet--link (stet--link-ready stet--link)) "?")
            (when (> count 0) (format ":%d" count))
            (when stet-follow-mode " following"))))

(defun stet--shareable-p ()
  "Return non-nil if this buffer shows the text of a local file as it is."
  (and buffer-file-name
       ;; Remote, compressed and encrypted files have a handler.
       (not (find-file-name-handler buffer-file-name 'insert-file-contents))
       (not (string-match-p "/\\.git/" buffer-file-name))
       (not (derived-mode-p 'special-mode 'hexl-mode 'image-mode 'archive-mode 'doc-view-mode))
       enable-multibyte-characters
       (<= (buffer-size) stet--max-size)))

;;;###autoload
(define-minor-mode stet-mode
  "Share this buffer with coding agents.

An agent that edits through stet reads what you have typed, saved or
not.  Its edits land here at once, each as one step for \\[undo], and
stay marked until you keep or revert them.  The mode runs beside Eglot
and lsp-mode.

`stet-review'    List the changes that await review, in all files.
`stet-next'      Go to the next of them, and `stet-previous' back.
`stet-keep'      Keep one.  Also `stet-keep-file' and `stet-keep-all'.
`stet-revert'    Revert one.  Also `stet-revert-file', `stet-revert-all'.
`stet-follow-mode'  Show each edit as it lands.
`stet-outline'   Pick a declaration or a heading, and jump to it.
`stet-locate'    List the workspace's matches of a pattern.
`stet-replace'   Replace by pattern, after a preview.
`stet-uses'      List the uses of the name at point.
`stet-rename'    Rename it with its uses, after a preview.
`stet-set-cell'  Set a cell of a Markdown table.
`stet-history'   Pick a transaction, and undo it after a preview.
`stet-undo'      Undo the latest transaction on this file.
`stet-health'    Check the command and each connection.
`stet-restart'   Connect again.

A pattern is code with … for the parts you leave out.  In the
replacement, each … puts back what it took: log(…) to trace(ctx, …).
TAB types … in these prompts, and `stet-insert-ellipsis' anywhere.

Options: `stet-save', `stet-highlight-seconds', `stet-name',
`stet-review-marks', `stet-command' and `stet-root-function'.
`stet-edit-functions' run after each edit.  `stet-command-map' has
keys for the commands.

Agents are refused while the buffer is read-only, and while it and its
file have both changed.  Save or revert it to let them go on."
  :lighter (:eval (stet-status))
  :group 'stet
  (stet--detach)
  (stet--draw nil)
  (when (and stet-mode (stet--shareable-p))
    (stet--attach #'stet--dispatch))
  (setq stet-mode (and stet--link t))
  (pcase-dolist (`(,hook . ,function) stet--hooks)
    (if stet-mode (add-hook hook function nil t) (remove-hook hook function t))))

(defun stet--renamed ()
  "Share this buffer under its new file name."
  (stet-mode 1))

(defun stet--turn-on ()
  "Share this buffer, if it can be and is not yet."
  (when (and (not stet--link) (stet--shareable-p))
    (stet-mode 1)))

;;;###autoload
(define-globalized-minor-mode global-stet-mode stet-mode stet--turn-on
  :group 'stet
  (when (and global-stet-mode (not (executable-find (car stet-command))))
    (stet--warn (format "%s is not on the PATH" (car stet-command))))
  ;; A buffer that is given a file may keep its major mode.
  (if global-stet-mode
      (add-hook 'after-set-visited-file-name-hook #'stet--turn-on)
    (remove-hook 'after-set-visited-file-name-hook #'stet--turn-on)))

;;;###autoload
(defun stet-help ()
  "Show what stet does, with its commands and options."
  (interactive)
  (describe-function 'stet-mode))

(provide 'stet)
;;; stet.el ends here
