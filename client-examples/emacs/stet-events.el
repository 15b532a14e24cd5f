;;; stet-events.el --- What follows a transaction  -*- lexical-binding: t; -*-

;;; Commentary:

;; Buffers follow their files, the person is told, and `stet-edit-functions' run.

;;; Code:

(require 'stet-files)
(require 'stet-review)

(defvar stet-edit-functions nil
  "Functions that are called after each transaction, with a plist.
It has :author, :label, :transaction, :agent, and :files, a vector of
plists with :path, :uri, :kind and :line.")

(define-minor-mode stet-follow-mode
  "Show each edit of an agent as it lands."
  :global t
  :group 'stet)

(defun stet--show-edit (file)
  "Show the first changed line of FILE in a window other than the selected one.
There, the person's next key cannot go to a place that they did not choose."
  (let* ((enable-local-variables :safe)
         (large-file-warning-threshold nil)
         (buffer (or (stet--buffer-of (plist-get file :uri))
                     (find-file-noselect (stet--file-of (plist-get file :uri)) t)))
         (window (display-buffer buffer '((display-buffer-reuse-window display-buffer-use-some-window)
                                          (inhibit-same-window . t)))))
    (when window
      (with-selected-window window
        (stet--go-to-line (plist-get file :line))
        (recenter)))))

(defun stet--follow-file (file author)
  "Deal with the buffer of FILE, if AUTHOR has moved or deleted that."
  (if-let* ((from (plist-get file :from))
            (buffer (stet--buffer-of from)))
      (with-current-buffer buffer
        (stet--follow-move (stet--file-of (plist-get file :uri)))
        (message "stet: %s moved this file to %s" author (plist-get file :path)))
    (when (and (equal (plist-get file :kind) "deleted") (stet--buffer-of (plist-get file :uri)))
      (message "stet: %s deleted %s" author (plist-get file :path)))))

(defun stet--shown-p (file)
  "Return non-nil if a window shows FILE."
  (when-let* ((buffer (stet--buffer-of (or (plist-get file :from) (plist-get file :uri)))))
    (get-buffer-window buffer t)))

(defun stet--edited (params)
  "Act on the transaction that PARAMS describes."
  (let ((files (plist-get params :files))
        (author (plist-get params :author))
        (by-agent (eq t (plist-get params :agent))))
    (when (and by-agent (not stet-follow-mode) (not (seq-every-p #'stet--shown-p files)))
      (message "stet: %s changed %s.  See M-x stet-review" author
               (if (length= files 1) (plist-get (aref files 0) :path) (format "%d files" (length files)))))
    (seq-doseq (file files)
      (stet--follow-file file author))
    (when-let* (((and by-agent stet-follow-mode))
                (file (seq-find (lambda (file) (not (equal (plist-get file :kind) "deleted"))) files)))
      (stet--show-edit file))
    (run-hook-with-args 'stet-edit-functions (plist-put params :agent by-agent))))

(provide 'stet-events)
;;; stet-events.el ends here
