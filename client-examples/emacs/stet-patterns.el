;;; stet-patterns.el --- Locate, replace, uses and rename  -*- lexical-binding: t; -*-

;;; Commentary:

;; The commands that search, and those that change what they find.

;;; Code:

(require 'stet-dialog)
(require 'stet-live)
(require 'xref)

(defun stet--scope ()
  "Return the fields of a target in this buffer, or in the lines of its region."
  `(:uri ,stet--buffer-uri
    ,@(when (use-region-p)
        (list :within (list :lines (vector (line-number-at-pos (region-beginning) t)
                                           (line-number-at-pos (1- (region-end)) t)))))))

(defun stet--versioned (scope)
  "Return SCOPE as the fields of an edit, in which lines need their version."
  (if (plist-get scope :within)
      `(:version ,(plist-get (stet--ask :stet/read :uri stet--buffer-uri :budget 1) :version) ,@scope)
    scope))

(defun stet--read-target (scope)
  "Read a pattern, and show its matches in SCOPE meanwhile."
  (stet--read-pattern "Pattern" (lambda (typed) `(:pattern ,typed ,@scope))))

(defun stet--locate (&rest target)
  "Return the answer to a search for every match of TARGET."
  (apply #'stet--ask :stet/locate :limit stet--plenty :budget stet--plenty target))

(defun stet--xref (match root)
  "Return the xref item for MATCH, whose path is relative to ROOT."
  (let ((start (plist-get (plist-get match :range) :start)))
    (xref-make (car (split-string (plist-get match :text) "\n"))
               (xref-make-file-location (expand-file-name (plist-get match :path) root)
                                        (1+ (plist-get start :line))
                                        (plist-get start :character)))))

(defun stet--list-matches (found)
  "List the matches of FOUND in an xref buffer."
  (let* ((root (stet--link-daemon-root stet--link))
         (items (mapcar (lambda (match) (stet--xref match root)) (plist-get found :matches))))
    (unless items
      (user-error "Nothing matches.  %s" (mapconcat #'identity (plist-get found :notes) " ")))
    (xref-show-xrefs (lambda () items) nil)
    (when (plist-get found :omitted)
      (message "There are more matches than these"))))

(defun stet-locate (pattern)
  "List the matches of PATTERN in the workspace, or in the region."
  (interactive (list (stet--read-target (stet--scope))))
  (stet--list-matches (apply #'stet--locate :pattern pattern (if (use-region-p) (stet--scope) '(:glob "**")))))

(defun stet--preview (edit)
  "Return the dry run of EDIT, with its whole difference."
  (stet--ask :stet/edit :edits (vector edit) :dryRun t :budget stet--plenty))

(defun stet--choose-matches (scope pattern replacement)
  "Show each match of PATTERN in SCOPE as REPLACEMENT would leave it.
Return an edit for each that is accepted."
  (let ((matches (plist-get (apply #'stet--locate :pattern pattern scope) :matches))
        (counts (make-hash-table :test #'equal))
        (number 0)
        answer accepted)
    (seq-doseq (match matches)
      (let* ((path (plist-get match :path))
             (edit `(:path ,path :version ,(plist-get match :version) :pattern ,pattern :newText ,replacement
                     :occurrence ,(cl-incf (gethash path counts 0))
                     ,@(when-let* ((within (plist-get scope :within))) (list :within within)))))
        (unless (memq answer '(?! ?q))
          (setq answer (stet--choose (stet--preview edit)
                                     (format "Match %d of %d: y, n, ! for the rest, q when done " (cl-incf number) (length matches))
                                     '(?y ?n ?! ?q))))
        (when (memq answer '(?y ?!))
          (push edit accepted))))
    (nreverse accepted)))

(defun stet--commit (edits preview label)
  "Make EDITS, of which PREVIEW is the dry run, under LABEL."
  (let ((seen (make-hash-table :test #'equal)))
    ;; With the versions that were previewed, text written since is refused and not replaced unseen.
    (seq-doseq (document (plist-get preview :documents))
      (puthash (plist-get document :path) (plist-get document :previousVersion) seen))
    (when edits
      (stet--report "Changed" (stet--ask :stet/edit :edits (vconcat edits) :seen seen :label (string-limit label 200))))))

(defun stet--read-replacement (pattern scope)
  "Read the replacement of PATTERN, and show its result in SCOPE meanwhile."
  (let ((versioned (stet--versioned scope)))
    (stet--read-pattern "Replace with"
                        (lambda (typed)
                          (if (equal typed "")
                              `(:pattern ,pattern ,@scope)
                            `(:pattern ,pattern :newText ,typed :all t ,@versioned))))))

(defun stet-replace (pattern replacement &optional everywhere)
  "Replace each match of PATTERN with REPLACEMENT, after a preview.
That covers the region, or this file, or with the prefix argument
EVERYWHERE the whole workspace."
  (interactive (let* ((scope (stet--scope))
                      (deactivate-mark nil)
                      (pattern (stet--read-target scope)))
                 (list pattern (stet--read-replacement pattern scope) current-prefix-arg)))
  (let* ((scope (if everywhere '(:glob "**") (stet--scope)))
         (edit `(:pattern ,pattern :newText ,replacement :all t ,@(stet--versioned scope)))
         (preview (stet--preview edit)))
    (stet--commit (pcase (stet--choose preview "Apply this? (y, n, or c to confirm each match) " '(?y ?n ?c))
                    (?y (list edit))
                    (?c (stet--choose-matches scope pattern replacement)))
                  preview (concat "replace " pattern))))

(defun stet--name-at-point ()
  "Return the name at point, or signal that there is none."
  (or (thing-at-point 'symbol t) (user-error "There is no name at point")))

(defun stet-uses (name)
  "List the uses of NAME in the workspace.  By default, that of the name at point."
  (interactive (list (or (and (not current-prefix-arg) (thing-at-point 'symbol t)) (read-string "Uses of: "))))
  (stet--list-matches (stet--locate :uses name)))

(defun stet--declaration-of (name)
  "Return the declaration of NAME, in this file if it has one."
  (let* ((root (stet--link-daemon-root (stet--this-link)))
         (all (seq-filter (lambda (match) (equal (plist-get match :role) "declaration"))
                          (plist-get (stet--locate :uses name) :matches)))
         (found (or (seq-filter (lambda (match) (file-equal-p (expand-file-name (plist-get match :path) root) buffer-file-name))
                                all)
                    all
                    (user-error "No declaration of %s was found" name))))
    (if (cdr found)
        (stet--pick "Which declaration? " found
                    (lambda (match)
                      (format "%s:%d  %s" (plist-get match :path) (aref (plist-get match :lines) 0)
                              (or (plist-get match :enclosing) name))))
      (car found))))

(defun stet-rename (name new-name)
  "Rename NAME, the one at point, to NEW-NAME, with all its uses, after a preview."
  (interactive (let ((name (stet--name-at-point)))
                 (list name (read-string (format "Rename %s to: " name) nil nil name))))
  (let* ((declaration (stet--declaration-of name))
         (symbol (or (plist-get declaration :enclosing) name))
         ;; The preview is where the person checks the uses that are not certain.
         (edit (list :path (plist-get declaration :path) :symbol (if (string-suffix-p name symbol) symbol name)
                     :rename new-name :all t))
         (preview (stet--preview edit)))
    (when (stet--confirm preview)
      (stet--commit (list edit) preview (format "rename %s to %s" name new-name)))))

(provide 'stet-patterns)
;;; stet-patterns.el ends here
