;;; stet-dialog.el --- Questions to the person  -*- lexical-binding: t; -*-

;;; Commentary:

;; Picking from a list, and deciding on a preview.

;;; Code:

(require 'diff-mode)
(require 'seq)

(defun stet--pick (prompt items describe)
  "Return the one of ITEMS that is picked at PROMPT.
DESCRIBE gives an item's text."
  (let* ((choices (mapcar (lambda (item) (cons (funcall describe item) item)) items))
         (table (lambda (string predicate action)
                  (if (eq action 'metadata)
                      '(metadata (display-sort-function . identity) (cycle-sort-function . identity))
                    (complete-with-action action choices string predicate)))))
    (cdr (assoc (completing-read prompt table nil t nil nil (caar choices)) choices))))

(defun stet--choose (preview prompt keys)
  "Show PREVIEW, a dry run, and return the one of KEYS that is pressed at PROMPT."
  (when (member (plist-get preview :diff) '(nil ""))
    (user-error "That would change nothing"))
  (let ((buffer (get-buffer-create "*stet preview*")))
    (with-current-buffer buffer
      (erase-buffer)
      (insert (plist-get preview :diff))
      (seq-doseq (document (plist-get preview :documents))
        (seq-doseq (note (plist-get document :notes))
          (insert "\n" note)))
      (goto-char (point-min))
      (diff-mode))
    (unwind-protect
        (let ((window (display-buffer buffer)))
          (minibuffer-with-setup-hook
              (lambda ()
                (setq minibuffer-scroll-window window)
                (use-local-map (define-keymap :parent (current-local-map)
                                 "C-v" #'scroll-other-window
                                 "M-v" #'scroll-other-window-down)))
            (read-char-from-minibuffer prompt keys)))
      (save-current-buffer (quit-windows-on buffer t)))))

(defun stet--confirm (preview)
  "Show PREVIEW, a dry run, and return non-nil if it is accepted."
  (eq ?y (stet--choose preview "Apply this? (y or n) " '(?y ?n))))

(defun stet--report (verb result)
  "Say with VERB which files RESULT changed."
  (let ((documents (plist-get result :documents)))
    (message "%s %s" verb (if (length= documents 1)
                              (plist-get (aref documents 0) :path)
                            (format "%d files" (length documents))))))

(provide 'stet-dialog)
;;; stet-dialog.el ends here
