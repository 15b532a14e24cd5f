;;; stet-files.el --- A buffer and its file  -*- lexical-binding: t; -*-

;;; Commentary:

;; Saves a buffer, takes the daemon's write for a save, and follows a move.

;;; Code:

(require 'stet-sync)

(defconst stet--save-listeners '(eglot--signal-textDocument/didSave lsp-on-save)
  "The members of `after-save-hook' that an agent's save runs.
The rest may be formatters, which would change the agent's bytes.")

(defun stet--coding ()
  "Return the coding system to save in.  What the file left open is UTF-8 and LF."
  (let ((coding (or buffer-file-coding-system 'undecided)))
    (when (eq (coding-system-type coding) 'undecided)
      (setq coding (coding-system-change-text-conversion coding 'utf-8)))
    (if (vectorp (coding-system-eol-type coding))
        (coding-system-change-eol-conversion coding 'unix)
      coding)))

(defun stet--tell-language-servers ()
  "Tell this buffer's language servers that it is saved."
  (dolist (listener (seq-intersection stet--save-listeners after-save-hook))
    (ignore-errors (funcall listener))))

(defun stet--write ()
  "Write exactly this buffer, with no hook and no prompt.
Return the problem, if any."
  (condition-case failure
      (save-restriction
        (widen)
        (let ((coding-system-for-write (stet--coding))
              (inhibit-message t)
              (message-log-max nil))
          (when (unencodable-char-position (point-min) (point-max) coding-system-for-write)
            (error "The buffer holds a character that %s lacks" coding-system-for-write))
          (write-region nil nil buffer-file-name nil t)
          (setq buffer-file-coding-system coding-system-for-write)
          (delete-auto-save-file-if-necessary t)
          nil))
    (error (concat (error-message-string failure) "."))))

(defun stet--adopt (written)
  "Take the file that WRITTEN describes for this buffer's last save.
What was typed and not saved stays unsaved."
  (let* ((attributes (file-attributes (file-truename buffer-file-name)))
         (time (file-attribute-modification-time attributes)))
    (when (and (eql (file-attribute-size attributes) (plist-get written :size))
               (< (abs (- (* 1000 (float-time time)) (plist-get written :mtime))) 1.5))
      (set-visited-file-modtime time)
      (setq buffer-file-coding-system (stet--coding))
      (if (not (and (stet--current-p) (eql stet--version (plist-get written :version))))
          (set-buffer-modified-p t)
        (set-buffer-modified-p nil)
        (delete-auto-save-file-if-necessary t)
        (stet--tell-language-servers)))))

(defun stet--follow-move (file)
  "Give this buffer its file's new name, FILE."
  (let ((inhibit-message t))
    (set-visited-file-name file t t))
  (stet--catch-up))

(provide 'stet-files)
;;; stet-files.el ends here
