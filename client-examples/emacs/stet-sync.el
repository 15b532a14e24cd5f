;;; stet-sync.el --- Keep the daemon's copy of each buffer current  -*- lexical-binding: t; -*-

;;; Commentary:

;; The buffers that the daemon knows, kept in step with it and with the disk.

;;; Code:

(require 'seq)
(require 'stet-connection)

(defcustom stet-root-function #'stet-default-root
  "A function from a file's name to its root, or to nil to keep it from stet."
  :type 'function
  :group 'stet)

(defconst stet--pause 0.1
  "Typing is sent after a pause of this many seconds.")

(defconst stet--plenty 1000000000
  "An answer's budget is meant for a model's context.  An editor wants all of it.")

(defvar stet--links nil
  "The link of each root that has an open buffer.")

(defvar-local stet--link nil)
(defvar-local stet--buffer-uri nil)
(defvar-local stet--version 0)
(defvar-local stet--sent-tick nil)
(defvar-local stet--sent-lines nil)
(defvar-local stet--seen-tick nil
  "The tick after the last change, or nil if one has been missed.")
(defvar-local stet--unchanged nil
  "How many characters at the start and at the end are as they were sent.")
(defvar-local stet--sync-timer nil)

(defun stet-default-root (file)
  "Return the repository of FILE, the folder Emacs started in, or FILE's folder."
  (let ((start (file-truename (or command-line-default-directory "~/"))))
    (or (locate-dominating-file file ".git")
        (and (not (member start (list "/" (file-truename "~/"))))
             (string-prefix-p start file)
             start)
        (file-name-directory file))))

(defun stet--buffers (link)
  "Return the buffers that are shared over LINK."
  (seq-filter (lambda (buffer)
                ;; A cloned indirect buffer inherits the variable.
                (and (eq link (buffer-local-value 'stet--link buffer)) (buffer-file-name buffer)))
              (buffer-list)))

(defun stet--buffer-of (uri)
  "Return the shared buffer with URI, if there is one."
  (seq-find (lambda (buffer)
              (and (equal uri (buffer-local-value 'stet--buffer-uri buffer)) (buffer-file-name buffer)))
            (buffer-list)))

(defun stet--text (&optional from to)
  "Return the whole buffer, or its text between FROM and TO.
JSON cannot carry a raw byte, so each becomes U+FFFD."
  (save-restriction
    (widen)
    (replace-regexp-in-string "[^\0-\ud7ff\ue000-\U0010ffff]" "\ufffd"
                              (string-to-multibyte (buffer-substring-no-properties (or from (point-min)) (or to (point-max))))
                              t t)))

(defun stet--forward-lines (count)
  "Move to the start of the line COUNT lines on.
Over many short lines, the cache of newlines is ten times slower than none."
  (let ((cache-long-scans nil))
    (forward-line count)))

(defun stet--this-link ()
  "Return this buffer's link, or signal that it has none."
  (or stet--link (user-error "This buffer is not a file that stet shares")))

(defun stet--ask (method &rest params)
  "Return the answer of this buffer's daemon to METHOD with PARAMS."
  (stet--request (stet--this-link) method params))

(defun stet--send (method &rest params)
  "Notify the daemon of METHOD for this buffer, with PARAMS."
  (stet--notify stet--link method
                `(:textDocument (:uri ,stet--buffer-uri :version ,stet--version) ,@params)))

(defun stet--send-open ()
  "Send this buffer to a daemon that does not know it."
  (stet--mark-sent (save-restriction (widen) (line-number-at-pos (point-max))))
  (stet--notify stet--link :textDocument/didOpen
                (list :textDocument (list :uri stet--buffer-uri :version stet--version
                                          :languageId (symbol-name major-mode) :text (stet--text)))))

(defun stet--mark-sent (lines)
  "Note that the daemon has this buffer as it is, with LINES lines."
  (setq stet--sent-tick (buffer-chars-modified-tick)
        stet--seen-tick stet--sent-tick
        stet--sent-lines lines
        stet--unchanged (cons most-positive-fixnum most-positive-fixnum)))

(defun stet--current-p ()
  "Return non-nil if the daemon has been sent this buffer's text."
  (eql stet--sent-tick (buffer-chars-modified-tick)))

(defun stet--changed-lines (lines)
  "Return the change that replaces the lines that differ from those last sent.
The buffer is widened, and has LINES lines."
  (let* ((head (min (car stet--unchanged) (buffer-size)))
         (from (progn (goto-char (1+ head)) (pos-bol)))
         (to (progn (goto-char (max (point) (- (point-max) (cdr stet--unchanged)))) (pos-bol 2)))
         (first (1- (line-number-at-pos from)))
         (below (if (= to (point-max)) 0 (- lines first (count-lines from to)))))
    (list :range (list :start (list :line first :character 0)
                       :end (list :line (- stet--sent-lines below) :character 0))
          :text (stet--text from to))))

(defun stet--sync ()
  "Send what has changed in this buffer."
  (when (and stet--link (not (stet--current-p)))
    (save-excursion
      (save-restriction
        (widen)
        (let* ((lines (line-number-at-pos (point-max)))
               (change (if (eql stet--seen-tick (buffer-chars-modified-tick))
                           (stet--changed-lines lines)
                         (list :text (stet--text)))))
          (stet--mark-sent lines)
          (cl-incf stet--version)
          (stet--send :textDocument/didChange :contentChanges (vector change)))))))

(defun stet--before-change (&rest _)
  "Notice a change that ran no hooks, such as one in an indirect buffer."
  (unless (eql stet--seen-tick (buffer-chars-modified-tick))
    (setq stet--seen-tick nil)))

(defun stet--after-change (from to _length)
  "Note that the text between FROM and TO is new, and send it once typing pauses."
  (when stet--seen-tick
    (setq stet--seen-tick (buffer-chars-modified-tick)
          stet--unchanged (cons (min (car stet--unchanged) (1- from))
                                (max 0 (min (cdr stet--unchanged) (- (buffer-size) (1- to)))))))
  (when stet--sync-timer
    (cancel-timer stet--sync-timer))
  (let ((buffer (current-buffer)))
    (setq stet--sync-timer
          (run-at-time stet--pause nil
                       (lambda ()
                         (when (buffer-live-p buffer)
                           (with-current-buffer buffer (stet--sync))))))))

(defun stet--agree ()
  "Tell the daemon that this buffer is what its file holds."
  (when stet--link
    (stet--sync)
    (stet--send :textDocument/didSave)))

(defun stet--catch-up ()
  "Reload this buffer if it is unmodified and behind its file."
  (unless (or (buffer-modified-p) (verify-visited-file-modtime) (not (file-readable-p buffer-file-name)))
    (let ((read-only buffer-read-only)
          (inhibit-message t))
      (revert-buffer t t t)
      (setq buffer-read-only read-only))))

(defun stet--attach (dispatch)
  "Share this buffer.  DISPATCH serves the daemon, if a link must be made."
  (when-let* ((found (funcall stet-root-function (file-truename buffer-file-name)))
              (root (file-name-as-directory (expand-file-name found)))
              ((file-directory-p root)))
    (setq stet--buffer-uri (stet--uri buffer-file-name)
          stet--link (or (seq-find (lambda (link) (equal root (stet--link-root link))) stet--links)
                         (car (push (stet--make-link :root root :dispatch dispatch :on-ready #'stet--send-all)
                                    stet--links))))
    (if (stet--link-ready stet--link)
        (stet--send-open)
      (stet--start stet--link))))

(defun stet--send-all (link)
  "Send every buffer of LINK to its daemon."
  (dolist (buffer (stet--buffers link))
    (with-current-buffer buffer (stet--send-open)))
  (funcall (stet--link-dispatch link) 'connected nil link))

(defun stet--detach ()
  "Stop sharing this buffer."
  (when-let* ((link stet--link))
    (unless (buffer-base-buffer)
      (stet--send :textDocument/didClose))
    (setq stet--link nil
          stet--buffer-uri nil)
    ;; A change of major mode detaches a buffer and attaches it again at once.
    (run-at-time 1 nil (lambda ()
                         (unless (or (stet--buffers link) (> (stet--link-count link) 0))
                           (setq stet--links (delq link stet--links))
                           (stet--stop link))))))

(provide 'stet-sync)
;;; stet-sync.el ends here
