;;; stet-apply.el --- What the daemon asks of the editor  -*- lexical-binding: t; -*-

;;; Commentary:

;; Serves the daemon's requests.  No handler reads input, so no key falls
;; between a check and a save.

;;; Code:

(require 'stet-context)
(require 'stet-events)

(defcustom stet-save 'edit
  "What an agent's edit of a buffer does to its file.
With `edit', the file gets the edit and none of your unsaved typing.
With `always', the whole buffer is saved.  With `if-clean', it is saved
only if you had no unsaved text in it."
  :type '(choice (const edit) (const always) (const if-clean) (const never))
  :group 'stet)

(defconst stet--position-keepers '(perform-replace ispell-region ispell-word basic-save-buffer)
  "Functions that hold buffer positions while they wait.
An edit during the wait would make them act on other text.")

(defvar-local stet--flushed-stamp nil
  "This buffer's file, as it was at the last flush.")

(defun stet--dispatch (method params &optional link)
  "Answer METHOD with PARAMS, from the daemon of LINK."
  (save-match-data
    (pcase method
      ('stet/flush (stet--flush params))
      ('stet/apply (stet--apply params))
      ('stet/reload (stet--reload params))
      ('stet/context (stet--context link))
      ('stet/didEdit (stet--edited params))
      ('stet/unreviewed (stet--update link (plist-get params :files)))
      ('stet/didWrite (seq-doseq (written (plist-get params :documents))
                        (when-let* ((buffer (stet--buffer-of (plist-get written :uri))))
                          (with-current-buffer buffer (stet--adopt written))))
                      nil)
      ('window/showMessage (message "stet: %s" (plist-get params :message)))
      ('connected (jsonrpc-async-request
                   (stet--link-rpc link) :stet/review (make-hash-table) :timeout nil :error-fn #'ignore
                   :success-fn (lambda (result) (stet--update link (plist-get result :files) t)))))))

(defun stet--now ()
  "Return the time in milliseconds."
  (floor (* 1000 (float-time))))

(defun stet--boolean (value)
  "Return VALUE as a JSON boolean."
  (if value t :json-false))

(defun stet--stamp ()
  "Return a value that changes when this buffer's file does."
  (let ((attributes (file-attributes (file-truename buffer-file-name))))
    (list (file-attribute-modification-time attributes)
          (file-attribute-size attributes)
          (file-attribute-inode-number attributes))))

(defun stet--flush (params)
  "Bring the daemon up to date on the buffers that PARAMS names."
  (let (documents)
    (seq-doseq (uri (plist-get params :uris))
      (when-let* ((buffer (stet--buffer-of uri)))
        (with-current-buffer buffer
          (stet--catch-up)
          (stet--sync)
          (setq stet--flushed-stamp (stet--stamp))
          (push (list :uri uri
                      :modified (stet--boolean (buffer-modified-p))
                      :readOnly (stet--boolean buffer-read-only)
                      :ending (aref ["\n" "\r\n" "\r"] (coding-system-eol-type (stet--coding)))
                      :diskChanged (stet--boolean (not (verify-visited-file-modtime))))
                documents))))
    (list :now (stet--now) :save (symbol-name stet-save) :documents (vconcat documents))))

(defun stet--encodable-p (text)
  "Return non-nil if this buffer's coding system can hold TEXT."
  (not (unencodable-char-position 0 (length text) (stet--coding) nil text)))

(defun stet--text-of-lines (lines)
  "Return the text of LINES, a vector of the first and the one after the last."
  (save-excursion
    (save-restriction
      (widen)
      (goto-char (point-min))
      (stet--forward-lines (aref lines 0))
      (stet--text (point) (progn (stet--forward-lines (- (aref lines 1) (aref lines 0))) (point))))))

(defun stet--holds-planned-text-p (document)
  "Return non-nil if this buffer has the text that DOCUMENT was planned on."
  (let ((lines (plist-get document :lines)))
    (cond ((and lines (not (and (stet--current-p) (eql stet--version (plist-get document :version))))) nil)
          ((equal (plist-get document :hash)
                  (secure-hash 'sha256 (encode-coding-string (if lines (stet--text-of-lines lines) (stet--text))
                                                             'utf-8-unix))))
          ;; The daemon's copy may have drifted, so the next change carries the whole text.
          ((stet--current-p) (setq stet--sent-tick nil stet--seen-tick nil)))))

(defun stet--objection (document)
  "Return the reason why DOCUMENT cannot be applied, if there is one."
  (if-let* ((buffer (stet--buffer-of (plist-get document :uri))))
      (with-current-buffer buffer
        (cond ((not (stet--holds-planned-text-p document)) "mismatch")
              (buffer-read-only "read-only")
              ((not (equal stet--flushed-stamp (stet--stamp))) "disk-changed")
              ((not (seq-every-p (lambda (edit) (stet--encodable-p (plist-get edit :newText)))
                                 (plist-get document :edits)))
               "unencodable")))
    "mismatch"))

(defun stet--forward-units (units)
  "Move forward by UNITS of UTF-16, within the line."
  (while (and (> units 0) (not (eolp)))
    (cl-decf units (if (<= #x10000 (char-after) #x10ffff) 2 1))
    (forward-char)))

(defun stet--spans (edits)
  "Return (FROM TO TEXT) for each of EDITS, last first."
  (let ((line 0) (column 0) spans)
    (goto-char (point-min))
    (cl-flet ((reach (position)
                (when (> (plist-get position :line) line)
                  (stet--forward-lines (- (plist-get position :line) line))
                  (setq line (plist-get position :line) column 0))
                (stet--forward-units (- (plist-get position :character) column))
                (setq column (plist-get position :character))
                (point)))
      (seq-doseq (edit edits)
        (let ((range (plist-get edit :range)))
          (push (list (reach (plist-get range :start)) (reach (plist-get range :end)) (plist-get edit :newText))
                spans))))
    spans))

(defun stet--insert-lines (text)
  "Insert TEXT above this line, which keeps its markers.
Windows keep TEXT in view."
  (let* ((start (point))
         (windows (seq-filter (lambda (window) (= start (window-start window)))
                              (get-buffer-window-list nil nil t))))
    (insert-before-markers text)
    (dolist (window windows)
      (set-window-start window start t))))

(defun stet--edit (edits)
  "Apply EDITS to this buffer, and return markers around the first new texts."
  ;; The daemon has compared the content, so a newer time on the file is only a touch.
  (unless (verify-visited-file-modtime)
    (set-visited-file-modtime))
  (save-excursion
    (save-restriction
      (widen)
      (let ((left (length edits)) places)
        (pcase-dolist (`(,from ,to ,text) (stet--spans edits))
          (goto-char from)
          (if (and (= from to) (bolp) (string-suffix-p "\n" text))
              (stet--insert-lines text)
            (insert text))
          (delete-region (point) (+ (point) (- to from)))
          ;; Every marker slows every later change.
          (when (< (cl-decf left) stet--max-highlights)
            (push (cons (copy-marker from) (point-marker)) places)))
        places))))

(defun stet--edit-all (buffers documents)
  "Apply DOCUMENTS to BUFFERS, each as one undo step.
An error leaves all as they were."
  (dolist (buffer buffers)
    (with-current-buffer buffer (undo-boundary)))
  (let ((group (mapcan #'prepare-change-group buffers))
        places)
    (unwind-protect
        (progn (activate-change-group group)
               (setq places (seq-mapn (lambda (buffer document)
                                        (with-current-buffer buffer
                                          (prog1 (stet--edit (plist-get document :edits))
                                            (undo-boundary))))
                                      buffers documents)))
      (if places (accept-change-group group) (cancel-change-group group)))))

(defun stet--apply (params)
  "Check, edit and save the buffers in PARAMS."
  (let* ((documents (plist-get params :documents))
         (reason (cond ((> (stet--now) (plist-get params :expires)) "expired")
                       ((seq-some (lambda (function) (backtrace-frame 0 function)) stet--position-keepers) "busy")
                       ((seq-some #'stet--objection documents)))))
    (if reason
        (list :applied :json-false :reason reason)
      (condition-case nil
          (stet--land params (mapcar (lambda (document) (stet--buffer-of (plist-get document :uri))) documents))
        (text-read-only (list :applied :json-false :reason "read-only"))))))

(defun stet--land (params buffers)
  "Edit and save BUFFERS as PARAMS says, and return the answer."
  (let* ((inhibit-quit t)
         (deactivate-mark nil)
         (saving (and (eq t (plist-get params :save))
                      (pcase stet-save
                        ('always buffers)
                        ;; With `edit' the daemon writes the file.  That of 0.1.0 asks for a save, and gets `if-clean'.
                        ((or 'if-clean 'edit) (seq-remove #'buffer-modified-p buffers)))))
         ;; Another Emacs's lock would ask a question.
         (create-lockfiles (and create-lockfiles
                                (not (seq-some (lambda (buffer) (stringp (file-locked-p (buffer-file-name buffer))))
                                               buffers))))
         (places (stet--edit-all buffers (plist-get params :documents)))
         (problems (mapcar (lambda (buffer)
                             (or (not (memq buffer saving)) (with-current-buffer buffer (stet--write))))
                           buffers)))
    (cl-mapc (lambda (buffer spans problem)
               (with-current-buffer buffer
                 (stet--highlight spans (plist-get params :author) (plist-get params :label))
                 (if problem
                     (stet--sync)
                   (stet--agree)
                   (stet--tell-language-servers))))
             buffers places problems)
    (list :applied t
          :saved (stet--boolean (seq-every-p #'null problems))
          :message (seq-find #'stringp problems))))

(defun stet--reload (params)
  "Reload the unmodified buffers that PARAMS names, and show what changed."
  (seq-doseq (uri (plist-get params :uris))
    (when-let* ((buffer (stet--buffer-of uri)))
      (with-current-buffer buffer
        (let ((before (stet--text)))
          (stet--catch-up)
          (when-let* ((span (stet--differing before (stet--text))))
            (stet--highlight (list span) (plist-get params :author) nil)))))))

(defun stet--differing (before after)
  "Return the buffer positions around the part of AFTER that is not in BEFORE."
  (unless (equal before after)
    (let ((head (abs (compare-strings before nil nil after nil nil)))
          (tail (abs (compare-strings (reverse before) nil nil (reverse after) nil nil))))
      (cons head (max head (- (+ 2 (length after)) tail))))))

(provide 'stet-apply)
;;; stet-apply.el ends here
