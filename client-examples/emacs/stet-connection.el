;;; stet-connection.el --- One stet process for each root  -*- lexical-binding: t; -*-

;;; Commentary:

;; Starts `stet lsp', and starts it again whenever it ends.  It uses jsonrpc.el
;; directly, so it takes no buffer away from Eglot or lsp-mode.

;;; Code:

(require 'cl-lib)
(require 'jsonrpc)
(require 'subr-x)
(require 'url-util)

(defgroup stet nil
  "Share buffers with coding agents."
  :group 'tools)

(defcustom stet-command '("stet" "lsp")
  "The program and arguments that join Emacs to a daemon."
  :type '(repeat string))

(defcustom stet-name "Emacs"
  "The author of the edits that your own commands make."
  :type 'string)

(defconst stet--first-retry 0.05)
(defconst stet--brief-retry 0.4)
(defconst stet--last-retry 30)
(defconst stet--steady-seconds 10
  "A process that lasted this long did not fail to start.")

(cl-defstruct (stet--link (:constructor stet--make-link))
  "A root's connection.
DISPATCH serves the daemon's messages.  ON-READY is called after each
start, when the daemon knows none of our buffers.  UNREVIEWED has the
files that await review, by path, and COUNT the number of their hunks."
  root dispatch on-ready rpc ready daemon-root problem started timer
  (retry stet--first-retry) (unreviewed (make-hash-table :test #'equal)) (count 0))

(defvar stet--warned nil
  "Whether the person has been told that stet cannot start.")

(defun stet--uri (file)
  "Return the URI of FILE."
  (concat "file://" (unless (string-prefix-p "/" file) "/")
          (mapconcat #'url-hexify-string (split-string file "/") "/")))

(defun stet--file-of (uri)
  "Return the name of the file at URI."
  (let ((path (decode-coding-string (url-unhex-string (string-remove-prefix "file://" uri) t) 'utf-8)))
    (if (and (eq system-type 'windows-nt) (string-match-p "\\`/.:" path)) (substring path 1) path)))

(defun stet--warn (problem)
  "Tell of PROBLEM, unless the person knows already that stet cannot start."
  (unless stet--warned
    (setq stet--warned t)
    ;; The messages of start-up and of visiting a file would hide it.
    (run-at-time 0 nil #'message "stet: %s.  See M-x stet-health" problem)))

(defun stet--start (link)
  "Start the process of LINK, unless it is running."
  (unless (stet--link-rpc link)
    (condition-case failure
        (progn (setf (stet--link-rpc link) (stet--spawn link)
                     (stet--link-started link) (float-time))
               (stet--initialize link))
      (file-error
       (stet--warn (error-message-string failure))
       (setf (stet--link-problem link) (error-message-string failure))))))

(defun stet--spawn (link)
  "Return a new JSON-RPC connection for LINK."
  (let* ((default-directory (stet--link-root link))
         (name (format "stet %s" default-directory))
         (dispatch (lambda (rpc method params)
                     ;; The daemon has given up on what it asked over a connection that has ended.
                     (if (eq rpc (stet--link-rpc link))
                         (funcall (stet--link-dispatch link) method params link)
                       :json-false))))
    (unless (executable-find (car stet-command))
      (signal 'file-missing (list (format "%s is not on the PATH" (car stet-command)))))
    (apply #'make-instance 'jsonrpc-process-connection
           :name name
           :process (lambda ()
                      ;; Emacs would wait for more output after each short message, for up to 50 ms.
                      (let ((process-adaptive-read-buffering nil))
                        (make-process :name name :command stet-command :noquery t
                                      :connection-type 'pipe :coding 'utf-8-emacs-unix
                                      :stderr (get-buffer-create (format "*%s stderr*" name)))))
           :request-dispatcher dispatch
           :notification-dispatcher dispatch
           :on-shutdown (lambda (rpc) (when (eq rpc (stet--link-rpc link)) (stet--ended link)))
           ;; The log would keep every version of every buffer.
           (if (slot-exists-p 'jsonrpc-connection '-events-buffer-config)
               '(:events-buffer-config (:size 0))
             '(:events-buffer-scrollback-size 0)))))

(defun stet--initialize (link)
  "Introduce Emacs to the daemon of LINK."
  (let ((rpc (stet--link-rpc link)))
    (jsonrpc-async-request
     rpc :initialize
     (list :processId (emacs-pid)
           :clientInfo (list :name stet-name)
           :rootUri (stet--uri (stet--link-root link))
           :capabilities '(:experimental (:stet (:partialHash t :review t))))
     :timeout nil
     :error-fn (lambda (failure) (setf (stet--link-problem link) (plist-get failure :message)))
     :success-fn
     (lambda (result)
       (when (eq rpc (stet--link-rpc link))
         (setf (stet--link-ready link) t
               (stet--link-problem link) nil
               ;; The next daemon waits only briefly for this editor.
               (stet--link-retry link) (min (stet--link-retry link) stet--brief-retry)
               (stet--link-daemon-root link)
               (cl-reduce #'plist-get '(:capabilities :experimental :stet :root) :initial-value result))
         (stet--notify link :initialized (make-hash-table))
         (funcall (stet--link-on-ready link) link))))))

(defun stet--ended (link)
  "Start LINK again after a wait that grows while it keeps failing."
  (stet--stop link)
  (when (> (- (float-time) (stet--link-started link)) stet--steady-seconds)
    (setf (stet--link-retry link) stet--first-retry))
  (setf (stet--link-timer link) (run-at-time (stet--link-retry link) nil #'stet--start link)
        (stet--link-retry link) (min stet--last-retry (* 2 (stet--link-retry link)))))

(defun stet--stop (link)
  "End the process of LINK, and do not start another."
  (let ((rpc (stet--link-rpc link)))
    (setf (stet--link-rpc link) nil
          (stet--link-ready link) nil)
    (when (stet--link-timer link)
      (cancel-timer (stet--link-timer link)))
    (when (and rpc (jsonrpc-running-p rpc))
      (let ((inhibit-message t)
            (warning-minimum-level :error))
        (jsonrpc-shutdown rpc t)))))

(defun stet--notify (link method params)
  "Send METHOD with PARAMS over LINK, if it is connected."
  (when (and (stet--link-ready link) (jsonrpc-running-p (stet--link-rpc link)))
    (jsonrpc-notify (stet--link-rpc link) method params)))

(defun stet--request (link method params)
  "Return the answer of LINK to METHOD with PARAMS, or signal its refusal.
Timers run during the wait, so the daemon's own requests are served."
  (unless (stet--link-ready link)
    (user-error "Not connected to stet.  See M-x stet-health"))
  ;; `jsonrpc-request' can lose the answers to other requests that arrive while it waits.
  (let (answered result failure)
    (jsonrpc-async-request (stet--link-rpc link) method params
                           :timeout 60
                           :success-fn (lambda (value) (setq answered t result value))
                           :error-fn (lambda (value) (setq answered t failure (plist-get value :message)))
                           :timeout-fn (lambda () (setq answered t failure "The daemon has not answered")))
    (while (not answered)
      (accept-process-output nil 0.01))
    (if failure (user-error "%s" failure) result)))

(provide 'stet-connection)
;;; stet-connection.el ends here
