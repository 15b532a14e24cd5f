;;; stet-commands.el --- Outline, cells, history and health  -*- lexical-binding: t; -*-

;;; Commentary:

;; The commands.  Each is a few requests: the daemon plans every edit.

;;; Code:

(require 'stet-dialog)
(require 'stet-apply)

(defun stet--flatten (items prefix)
  "Return ITEMS and their descendants, each with a :path that starts with PREFIX."
  (seq-mapcat (lambda (item)
                (let ((path (concat prefix (plist-get item :name))))
                  (cons `(:path ,path ,@item) (stet--flatten (plist-get item :children) (concat path " > ")))))
              items))

(defun stet--outline ()
  "Return this buffer's version, followed by its outline as a flat list."
  (let ((outline (stet--ask :stet/outline :uri stet--buffer-uri :depth 99 :budget stet--plenty)))
    (cons (plist-get outline :version) (stet--flatten (plist-get outline :items) ""))))

(defun stet--first-line (item)
  "Return the line that ITEM starts on."
  (aref (plist-get item :lines) 0))

(defun stet-outline ()
  "Pick a declaration or a heading of this file, and jump to it."
  (interactive)
  (let ((item (stet--pick "Outline: " (or (cdr (stet--outline)) (user-error "This file has no outline"))
                          (lambda (item)
                            (format "%s  (%s, line %d)"
                                    (plist-get item :path) (plist-get item :kind) (stet--first-line item))))))
    (push-mark nil t)
    (stet--go-to-line (stet--first-line item))))

(defun stet--choose-table (items line)
  "Return the table among ITEMS that holds LINE, or one that is picked."
  (let ((tables (seq-filter (lambda (item) (> (or (plist-get item :rows) 0) 0)) items)))
    (cond ((null tables) (user-error "This file has no table with rows"))
          ((length= tables 1) (car tables))
          ((seq-find (lambda (item) (<= (stet--first-line item) line (aref (plist-get item :lines) 1))) tables))
          ((stet--pick "Table: " tables
                       (lambda (item) (format "%s  (line %d)" (plist-get item :path) (stet--first-line item))))))))

(defun stet-set-cell ()
  "Set a cell of the Markdown table row at point, or of a row that you pick."
  (interactive)
  (pcase-let* ((line (line-number-at-pos nil t))
               (`(,version . ,items) (stet--outline))
               (table (stet--choose-table items line))
               (target (list :uri stet--buffer-uri :table "" :within (list :lines (plist-get table :lines))))
               (rows (plist-get (apply #'stet--ask :stet/read :budget stet--plenty target) :rows))
               (row (- line (stet--first-line table) 1))
               (cells (make-hash-table :test #'equal)))
    (unless (<= 1 row (length rows))
      (setq row (stet--pick "Row: " (number-sequence 1 (length rows))
                            (lambda (row)
                              (format "%d: %s" row (string-join (seq-filter #'stringp (aref rows (1- row))) " | "))))))
    (let* ((column (stet--pick "Column: " (plist-get table :columns) #'identity))
           (present (plist-get (aref rows (1- row)) (intern (concat ":" column)))))
      (puthash column (read-string (concat column ": ") present) cells)
      (stet--report "Changed" (stet--ask :stet/edit :rebase t :label (concat "set " column)
                                         :edits (vector `(,@target :version ,version :row ,row :set ,cells)))))))

(defun stet--transactions (everywhere limit)
  "Return up to LIMIT transactions on this file, or on any if EVERYWHERE."
  (append (plist-get (apply #'stet--ask :stet/history :limit limit (unless everywhere (list :uri stet--buffer-uri)))
                     :transactions)
          nil))

(defun stet--describe (transaction)
  "Return a line about TRANSACTION."
  (format "%s  %s  %s  %s  %s%s"
          (plist-get transaction :author)
          (or (plist-get transaction :label) "")
          (string-join (seq-take (append (plist-get transaction :files) nil) 3) ", ")
          (format-time-string "%F %R" (date-to-time (plist-get transaction :time)))
          (plist-get transaction :id)
          (if (plist-get transaction :undone) "  (undone)" "")))

(defun stet-history (&optional everywhere)
  "Pick one of this file's transactions, preview its undo, and apply that.
With the prefix argument EVERYWHERE, list those of the whole workspace."
  (interactive "P")
  (let* ((transactions (or (stet--transactions everywhere 50) (user-error "The history is empty")))
         (id (plist-get (stet--pick "Undo which transaction? " transactions #'stet--describe) :id)))
    (when (stet--confirm (stet--ask :stet/undo :transaction id :dryRun t :budget stet--plenty))
      (stet--report "Undid the edit of" (stet--ask :stet/undo :transaction id)))))

(defun stet-undo ()
  "Undo the latest transaction on this file, whoever made it, in all its files."
  (interactive)
  (let ((latest (seq-find (lambda (transaction)
                            (not (or (plist-get transaction :undone) (plist-get transaction :undoes))))
                          (stet--transactions nil 1000))))
    (unless latest
      (user-error "This file has no transaction to undo"))
    (stet--report "Undid the edit of" (stet--ask :stet/undo :transaction (plist-get latest :id)))))

(defun stet-restart ()
  "Connect to this buffer's daemon again."
  (interactive)
  (stet--stop (stet--this-link))
  (stet--start stet--link))

(defun stet--health-of (link)
  "Return a line about the state of LINK."
  (condition-case failure
      (let ((status (stet--request link :stet/status (make-hash-table))))
        (format "OK     %s: daemon %d, shared buffers: %d, clients: %s"
                (plist-get status :root) (plist-get status :pid) (length (stet--buffers link))
                (mapconcat #'identity (plist-get status :clientNames) ", ")))
    (user-error (format "ERROR  %s: %s.  Run \"stet status\" there, then M-x stet-restart."
                        (stet--link-root link) (or (stet--link-problem link) (cadr failure))))))

(defun stet-health ()
  "Check the stet command and each connection."
  (interactive)
  (let ((lines `(,(if-let* ((program (executable-find (car stet-command))))
                      (concat "OK     Command: " program)
                    (format "ERROR  %s is not on the PATH.  Install stet-lsp, or set stet-command." (car stet-command)))
                 ,(format "       stet-save: %s" stet-save)
                 ,@(or (mapcar #'stet--health-of stet--links)
                       '("       No buffer is shared.  Turn on global-stet-mode, and visit a file.")))))
    (with-help-window "*stet health*"
      (princ (string-join lines "\n")))))

(provide 'stet-commands)
;;; stet-commands.el ends here
