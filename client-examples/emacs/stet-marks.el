;;; stet-marks.el --- Show what agents have changed  -*- lexical-binding: t; -*-

;;; Commentary:

;; An edit is highlighted for a moment.  One that awaits review stays marked,
;; with its old lines above it.

;;; Code:

(require 'diff-mode)
(require 'stet-sync)

(defcustom stet-highlight-seconds 3
  "How long an edit that does not await review stays highlighted."
  :type 'number
  :group 'stet)

(defface stet-edit '((t :inherit diff-added :extend t))
  "The lines that an agent has changed."
  :group 'stet)

(defface stet-old '((t :inherit (diff-removed default) :extend t))
  "The lines that an agent has replaced."
  :group 'stet)

(defface stet-author '((t :inherit font-lock-keyword-face))
  "The name beside an agent's edit."
  :group 'stet)

(defconst stet--max-highlights 500)
(defconst stet--max-hunks 2000)
(defconst stet--max-old-lines 300)

(defvar-local stet--highlights nil
  "The overlays of the latest edit.")

(defvar-local stet--marks nil
  "The overlays of the unreviewed changes, each as (ID . OVERLAY).")
(put 'stet--marks 'permanent-local t)

(defvar-local stet--drawn nil
  "The tick and the hunks that `stet--marks' were made for.")

(defun stet--overlay (from to &rest properties)
  "Return a new overlay between FROM and TO, with PROPERTIES."
  (let ((overlay (make-overlay from to nil (= from to) (= from to))))
    (while properties
      (overlay-put overlay (pop properties) (pop properties)))
    overlay))

(defun stet--caption (author label)
  "Return an overlay that names AUTHOR and LABEL at the end of this line."
  (stet--overlay (pos-eol) (pos-eol) 'after-string
                 (propertize (subst-char-in-string ?\n ?\s (concat "  ← " author (and label ": ") label))
                             'face '(stet-author stet-edit) 'cursor t)))

(defun stet--highlight (spans author label)
  "Mark the lines of SPANS for a moment, with AUTHOR and LABEL beside them."
  (mapc #'delete-overlay stet--highlights)
  (setq stet--highlights nil)
  (when (> stet-highlight-seconds 0)
    (let ((reached 0))
      (save-excursion
        (save-restriction
          (widen)
          (pcase-dolist (`(,from . ,to) spans)
            (goto-char from)
            (when (> (pos-bol) reached)
              (push (stet--caption author label) stet--highlights))
            (let ((start (pos-bol)))
              (goto-char (max from (1- to)))
              (setq reached (pos-bol 2))
              (push (stet--overlay start reached 'face 'stet-edit) stet--highlights)))))
      (run-at-time stet-highlight-seconds nil #'mapc #'delete-overlay stet--highlights))))

(defun stet--old-text (old)
  "Return the lines OLD, as they are shown above their replacement."
  (let ((more (- (length old) stet--max-old-lines)))
    (propertize (concat (mapconcat (lambda (line) (concat line "\n")) (seq-take old stet--max-old-lines))
                        (when (> more 0) (format "[%d more lines]\n" more)))
                'face 'stet-old)))

(defun stet--draw (hunks)
  "Mark HUNKS in this buffer, in place of its earlier marks."
  (when hunks
    (mapc #'delete-overlay stet--highlights))
  ;; The daemon sends an edit's hunks twice: as it commits, and for the buffer's new text.
  (let ((wanted (cons (buffer-chars-modified-tick) hunks)))
    (unless (equal wanted stet--drawn)
      (setq stet--drawn wanted)
      (stet--redraw hunks))))

(defun stet--redraw (hunks)
  "Make the overlays of HUNKS afresh."
  (mapc #'delete-overlay (mapcar #'cdr stet--marks))
  (setq stet--marks nil)
  (save-excursion
    (save-restriction
      (widen)
      (goto-char (point-min))
      (let ((line 1))
        (dolist (hunk (seq-take hunks stet--max-hunks))
          (stet--forward-lines (- (plist-get hunk :line) line))
          (setq line (plist-get hunk :line))
          (push (cons nil (stet--caption (plist-get hunk :author) (plist-get hunk :label))) stet--marks)
          (push (cons (plist-get hunk :id)
                      (stet--overlay (point) (pos-bol (1+ (plist-get hunk :count)))
                                     'face 'stet-edit 'before-string (stet--old-text (plist-get hunk :old))))
                stet--marks))))))

(defun stet--counted-now-p (file)
  "Return non-nil if the lines of FILE were counted in this buffer's present text."
  (and (stet--current-p) (eql stet--version (plist-get file :version))))

(defun stet--hunk-line (file hunk)
  "Return the first line in this buffer of HUNK, which is one of FILE.
Its mark has moved with what was typed since the daemon counted."
  (if-let* ((overlay (alist-get (plist-get hunk :id) stet--marks))
            (start (and (not (stet--counted-now-p file)) (overlay-start overlay))))
      (line-number-at-pos start t)
    (plist-get hunk :line)))

(provide 'stet-marks)
;;; stet-marks.el ends here
