;;; stet-live.el --- Matches and previews while a pattern is typed  -*- lexical-binding: t; -*-

;;; Commentary:

;; One request is under way at a time, for the latest text of the minibuffer.
;; A half-typed pattern is often refused, which shows nothing.

;;; Code:

(require 'stet-apply)

(defconst stet--max-live-matches 2000)

(defvar stet-pattern-history nil)

(defvar-keymap stet-pattern-map
  :doc "Keys in the prompts for a pattern and its replacement."
  :parent minibuffer-local-map
  "TAB" #'stet-insert-ellipsis)

(defun stet-insert-ellipsis ()
  "Insert …, the wildcard of patterns."
  (interactive)
  (insert "…"))

(defun stet--draw-matches (result)
  "Return overlays on the matches in RESULT."
  (mapcar (lambda (span) (stet--overlay (car span) (cadr span) 'face 'lazy-highlight 'stet-live t))
          (stet--spans (plist-get result :matches))))

(defun stet--draw-diff (result)
  "Return overlays on the lines that RESULT removes, with those that it adds."
  (let (started overlays)
    (dolist (line (split-string (or (plist-get result :diff) "") "\n" t) overlays)
      (cond ((string-match "\\`@@ -\\([0-9]+\\)" line)
             (setq started t)
             (goto-char (point-min))
             (forward-line (1- (string-to-number (match-string 1 line)))))
            ((not started))
            ((string-prefix-p "+" line)
             (let ((added (propertize (concat (substring line 1) "\n") 'face 'stet-edit))
                   (last (car overlays)))
               (if (and last (= (overlay-start last) (point)))
                   (overlay-put last 'before-string (concat (overlay-get last 'before-string) added))
                 (push (stet--overlay (point) (point) 'before-string added 'stet-live t) overlays))))
            ((string-prefix-p "-" line)
             (push (stet--overlay (point) (progn (forward-line) (point)) 'face 'stet-old 'stet-live t) overlays))
            ((string-prefix-p " " line) (forward-line))))))

(defun stet--read-pattern (prompt preview-of)
  "Read a pattern with PROMPT, and show in this buffer what is typed so far.
PREVIEW-OF gives for that text a target, or an edit if it has :newText."
  (let ((buffer (current-buffer))
        (link (stet--this-link))
        overlays wanted asking closed)
    (cl-labels
        ((answered (edit result)
           (setq asking nil)
           (when (and (not closed) (buffer-live-p buffer))
             (mapc #'delete-overlay overlays)
             (with-current-buffer buffer
               (save-excursion
                 (save-restriction
                   (widen)
                   (setq overlays (if (plist-get edit :newText) (stet--draw-diff result) (stet--draw-matches result))))))
             (unless (eq edit wanted) (ask))))
         (ask ()
           (let ((edit wanted))
             (when (and (stet--link-ready link) (not asking))
               (setq asking t)
               (jsonrpc-async-request
                (stet--link-rpc link) (if (plist-get edit :newText) :stet/edit :stet/locate)
                (if (plist-get edit :newText)
                    (list :edits (vector edit) :dryRun t :force t)
                  `(:limit ,stet--max-live-matches :budget ,stet--plenty ,@edit))
                :timeout nil
                :success-fn (lambda (result) (answered edit result))
                :error-fn (lambda (_) (answered edit nil))))))
         (show (&rest _)
           (setq wanted (funcall preview-of (minibuffer-contents-no-properties)))
           (ask)))
      (unwind-protect
          (minibuffer-with-setup-hook (lambda () (show) (add-hook 'after-change-functions #'show nil t))
            (read-from-minibuffer (concat prompt " (TAB types …): ") nil stet-pattern-map nil 'stet-pattern-history))
        (setq closed t)
        (mapc #'delete-overlay overlays)))))

(provide 'stet-live)
;;; stet-live.el ends here
