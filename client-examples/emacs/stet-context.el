;;; stet-context.el --- Where the person is  -*- lexical-binding: t; -*-

;;; Commentary:

;; The answer to stet/context: point, the region, and what Flymake or Flycheck shows.

;;; Code:

(require 'stet-sync)

(declare-function flymake-diagnostics "flymake")
(declare-function flymake-diagnostic-beg "flymake")
(declare-function flymake-diagnostic-end "flymake")
(declare-function flymake-diagnostic-text "flymake")
(declare-function flymake-diagnostic-type "flymake")
(declare-function flycheck-error-line "ext:flycheck")
(declare-function flycheck-error-level "ext:flycheck")
(declare-function flycheck-error-message "ext:flycheck")

(defun stet--position (place)
  "Return the LSP position of PLACE in this buffer, which is widened."
  (save-excursion
    (goto-char place)
    (list :line (1- (line-number-at-pos))
          :character (/ (length (encode-coding-string (stet--text (pos-bol) place) 'utf-16le)) 2))))

(defun stet--diagnostic (first last level message)
  "Describe a problem in the lines FIRST to LAST, with LEVEL and MESSAGE."
  (let ((name (format "%s" level)))
    (list :uri stet--buffer-uri
          :lines (vector (1- first) (1- last))
          :severity (cond ((string-match-p "error" name) "error")
                          ((string-match-p "warning" name) "warning")
                          (t "information"))
          :message (substring-no-properties (or message "")))))

(defun stet--diagnostics ()
  "Return this buffer's problems."
  (save-restriction
    (widen)
    (append
     (mapcar (lambda (found)
               (stet--diagnostic (line-number-at-pos (min (point-max) (flymake-diagnostic-beg found)))
                                 (line-number-at-pos (min (point-max) (flymake-diagnostic-end found)))
                                 (flymake-diagnostic-type found) (flymake-diagnostic-text found)))
             (and (bound-and-true-p flymake-mode) (flymake-diagnostics)))
     (mapcar (lambda (found)
               (let ((line (or (flycheck-error-line found) 1)))
                 (stet--diagnostic line line (flycheck-error-level found) (flycheck-error-message found))))
             (bound-and-true-p flycheck-current-errors)))))

(defun stet--place ()
  "Return where the person is in this buffer."
  (stet--sync)
  (save-restriction
    (widen)
    `(:uri ,stet--buffer-uri
      :cursor ,(stet--position (point))
      ,@(when (and mark-active (mark) (/= (mark) (point)))
          (list :selection (list :start (stet--position (region-beginning)) :end (stet--position (region-end))))))))

(defun stet--context (link)
  "Return the answer to stet/context over LINK.
The buffer used last counts, since the person may be in a terminal now."
  (let* ((buffers (stet--buffers link))
         (latest (seq-find (lambda (buffer) (buffer-local-value 'stet--link buffer))
                           (cons (window-buffer) (buffer-list)))))
    `(:diagnostics ,(vconcat (mapcan (lambda (buffer) (with-current-buffer buffer (stet--diagnostics))) buffers))
      ,@(when (memq latest buffers)
          (with-current-buffer latest (stet--place))))))

(provide 'stet-context)
;;; stet-context.el ends here
