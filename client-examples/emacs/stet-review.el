;;; stet-review.el --- Keep or revert what agents have changed  -*- lexical-binding: t; -*-

;;; Commentary:

;; The changes that await review, as the daemons last listed them: the commands
;; that go through them, and the list of them all.

;;; Code:

(require 'stet-marks)
(require 'tabulated-list)

(defcustom stet-review-marks t
  "Whether an agent's changes stay marked until they are kept or reverted."
  :type 'boolean
  :group 'stet)

(defconst stet--list-name "*stet review*")

(cl-defstruct (stet--change (:constructor stet--make-change))
  "One hunk of FILE, which starts at LINE.  BUFFER is nil if the file is not open."
  link file hunk buffer line)

(defun stet--change-id (change)
  "Return the daemon's id of CHANGE."
  (plist-get (stet--change-hunk change) :id))

(defun stet--change-file-name (change)
  "Return the name of the file that CHANGE is in."
  (stet--file-of (plist-get (stet--change-file change) :uri)))

(defun stet--changes ()
  "Return every change, in the order of files and lines."
  (let (all)
    (dolist (link stet--links)
      (maphash (lambda (_ file)
                 (let ((buffer (stet--buffer-of (plist-get file :uri))))
                   (seq-doseq (hunk (plist-get file :hunks))
                     (push (stet--make-change :link link :file file :hunk hunk :buffer buffer
                                              :line (if buffer
                                                        (with-current-buffer buffer (stet--hunk-line file hunk))
                                                      (plist-get hunk :line)))
                           all))))
               (stet--link-unreviewed link)))
    (seq-sort-by #'stet--change-file-name #'string< (nreverse all))))

(defun stet-unreviewed-count ()
  "Return the number of changes that await review."
  (apply #'+ (mapcar #'stet--link-count stet--links)))

(defun stet--update (link files &optional all)
  "Take the word of LINK on FILES.  With ALL, no other file has changes."
  (let ((known (stet--link-unreviewed link)))
    (when all
      (maphash (lambda (path file)
                 (unless (seq-find (lambda (other) (equal path (plist-get other :path))) files)
                   (setq files (vconcat files (list (list :path path :uri (plist-get file :uri)))))))
               known))
    (seq-doseq (file files)
      (let ((hunks (append (plist-get file :hunks) nil)))
        (if hunks (puthash (plist-get file :path) file known) (remhash (plist-get file :path) known))
        (when-let* ((buffer (stet--buffer-of (plist-get file :uri))))
          (with-current-buffer buffer
            ;; Lines that were counted before the latest typing are passed over.  The daemon sends them again.
            (if (or (null hunks) (stet--counted-now-p file))
                (stet--draw (and stet-review-marks hunks))
              (stet--sync))))))
    (setf (stet--link-count link)
          (cl-loop for file being the hash-values of known sum (length (plist-get file :hunks)))))
  (when-let* ((list (get-buffer stet--list-name)))
    (with-current-buffer list (stet--print-list)))
  (force-mode-line-update t))

(defun stet--ask-review (link &rest params)
  "Send stet/review with PARAMS over LINK, and return what it has to say."
  (let ((result (stet--request link :stet/review (or params (make-hash-table)))))
    (stet--update link (plist-get result :files) t)
    (plist-get result :message)))

(defun stet--visit (change)
  "Return a buffer that visits the file of CHANGE."
  (let* ((file (stet--change-file-name change))
         ;; Emacs 30's `vc-mode-line' fails on a tracked file that is missing.
         (vc-handled-backends (and (file-exists-p file) vc-handled-backends)))
    (find-file-noselect file)))

(defun stet--go-to-line (line)
  "Move to the start of the text of LINE."
  (widen)
  (goto-char (point-min))
  (forward-line (1- line))
  (back-to-indentation))

;;; Going through the changes

(defun stet--side-of (change)
  "Return a negative number if CHANGE is before point, a positive one if after."
  (cond ((eq (stet--change-buffer change) (current-buffer))
         (- (stet--change-line change) (line-number-at-pos nil t)))
        ((string< (stet--change-file-name change) (or buffer-file-name "")) -1)
        (t 1)))

(defun stet--jump (direction)
  "Go to the next change in DIRECTION, through every file and around at the end."
  (let* ((changes (or (stet--changes) (user-error "No changes await review")))
         (ordered (if (> direction 0) changes (reverse changes)))
         (change (or (seq-find (lambda (change) (> (* direction (stet--side-of change)) 0)) ordered)
                     (car ordered))))
    (pop-to-buffer-same-window (stet--visit change))
    (stet--go-to-line (stet--change-line change))
    (message "Change %d of %d: %s" (1+ (seq-position changes change #'eq)) (length changes)
             (plist-get (stet--change-hunk change) :summary))))

(defun stet-next ()
  "Go to the next change that awaits review, in this file or another."
  (interactive)
  (stet--jump 1))

(defun stet-previous ()
  "Go to the previous change that awaits review, in this file or another."
  (interactive)
  (stet--jump -1))

;;; Keeping and reverting

(defun stet--changes-in-file ()
  "Return the changes of this file, or of the one on this line of the list."
  (let ((uri (if (derived-mode-p 'stet-review-mode)
                 (plist-get (stet--change-file (stet--listed-change)) :uri)
               stet--buffer-uri)))
    (seq-filter (lambda (change) (equal uri (plist-get (stet--change-file change) :uri))) (stet--changes))))

(defun stet--changes-here ()
  "Return the changes in the region, or the one at point."
  (if (derived-mode-p 'stet-review-mode)
      (list (stet--listed-change))
    (let* ((from (line-number-at-pos (if (use-region-p) (region-beginning) (point)) t))
           (to (if (use-region-p) (line-number-at-pos (1- (region-end)) t) from))
           (here (seq-filter (lambda (change)
                               (let ((line (stet--change-line change)))
                                 (and (<= line to) (< from (+ line (max 1 (plist-get (stet--change-hunk change) :count)))))))
                             (stet--changes-in-file))))
      ;; A moved file is listed at its first line, where a hunk may be too.  The hunk comes later, and is meant first.
      (if (use-region-p) here (last here)))))

(defun stet--decide (verb changes)
  "Have the daemon :keep or :revert CHANGES, as VERB says."
  (unless changes
    (user-error (if (stet--changes) "No change here.  See M-x stet-next" "No changes await review")))
  (let (trouble)
    (pcase-dolist (`(,link . ,own) (seq-group-by #'stet--change-link changes))
      (setq trouble (or (stet--ask-review link verb (vconcat (mapcar #'stet--change-id own))) trouble)))
    (setq deactivate-mark t)
    (message "%s" (or trouble (format "%s %d, with %d left" (if (eq verb :keep) "Kept" "Reverted")
                                      (length changes) (stet-unreviewed-count))))))

(defun stet-keep ()
  "Keep the agent's change at point, or those in the region."
  (interactive)
  (stet--decide :keep (stet--changes-here)))

(defun stet-keep-file ()
  "Keep the agents' changes in this file."
  (interactive)
  (stet--decide :keep (stet--changes-in-file)))

(defun stet-keep-all ()
  "Keep every change that awaits review."
  (interactive)
  (stet--decide :keep (stet--changes)))

(defun stet-revert ()
  "Revert the agent's change at point, or those in the region, and tell the agent."
  (interactive)
  (stet--decide :revert (stet--changes-here)))

(defun stet-revert-file ()
  "Revert the agents' changes in this file, and tell them."
  (interactive)
  (stet--decide :revert (stet--changes-in-file)))

(defun stet-revert-all ()
  "Revert every change that awaits review, and tell the agents."
  (interactive)
  (stet--decide :revert (stet--changes)))

;;; The list

(defvar-keymap stet-review-mode-map
  "RET" #'stet-review-visit
  "o" #'stet-review-show
  "n" #'stet-review-show-next
  "p" #'stet-review-show-previous
  "k" #'stet-keep
  "K" #'stet-keep-file
  "r" #'stet-revert
  "R" #'stet-revert-file)

(define-derived-mode stet-review-mode tabulated-list-mode "Review"
  "The changes that agents have made and you have not dealt with.
\\{stet-review-mode-map}"
  (setq tabulated-list-format [("Place" 28) ("By" 22) ("Change   (n, p show; k keeps; r reverts)" 0)]
        tabulated-list-entries (lambda () (mapcar #'stet--list-entry (stet--changes))))
  (tabulated-list-init-header))

(defun stet--list-entry (change)
  "Return the line of the list for CHANGE."
  (let ((hunk (stet--change-hunk change)))
    (list change
          (vector (format "%s:%d" (plist-get (stet--change-file change) :path) (stet--change-line change))
                  (subst-char-in-string ?\n ?\s (string-join (delq nil (list (plist-get hunk :author) (plist-get hunk :label))) ": "))
                  (plist-get hunk :summary)))))

(defun stet--print-list ()
  "Fill this list afresh, and stay on the same line."
  (let ((line (line-number-at-pos)))
    (tabulated-list-print)
    (stet--go-to-line (min line (max 1 (stet-unreviewed-count))))
    (dolist (window (get-buffer-window-list nil nil t))
      (set-window-point window (point)))))

(defun stet--listed-change ()
  "Return the change on this line of the list."
  (or (tabulated-list-get-id) (user-error "No change on this line")))

(defun stet-review-visit ()
  "Go to the change on this line."
  (interactive)
  (let ((change (stet--listed-change)))
    (switch-to-buffer-other-window (stet--visit change))
    (stet--go-to-line (stet--change-line change))))

(defun stet-review-show ()
  "Show the change on this line in another window."
  (interactive)
  (save-selected-window (stet-review-visit)))

(defun stet-review-show-next ()
  "Show the change on the next line."
  (interactive)
  (when (tabulated-list-get-id (pos-bol 2))
    (forward-line))
  (stet-review-show))

(defun stet-review-show-previous ()
  "Show the change on the previous line."
  (interactive)
  (forward-line -1)
  (stet-review-show))

(defun stet-review ()
  "List every change that awaits review, in files that are not open too."
  (interactive)
  (mapc #'stet--ask-review (seq-filter #'stet--link-ready stet--links))
  (when (zerop (stet-unreviewed-count))
    (user-error "No changes await review"))
  (pop-to-buffer stet--list-name)
  (stet-review-mode)
  (stet--print-list))

(provide 'stet-review)
;;; stet-review.el ends here
