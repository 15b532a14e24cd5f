// An edit of one buffer, and how to tell what became of it.
import { holds } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import { withoutBom } from '../../text/bom.ts';
import { insertedSpans, type ChangeSet } from '../../text/changes.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { Lines, type Span } from '../../text/lines.ts';
import type { Document } from '../document.ts';
import { showsCr, type Editor, type Overlay } from './overlay.ts';

/** One buffer's part in a transaction. */
export interface BufferEdit {
  readonly overlay: Overlay;
  /** The buffer's text, as the editor sent it, that the edit was planned on. */
  readonly raw: string;
  readonly version: number;
  readonly after: Document;
  /** The document that the edit was planned on, whose line index saves making one. */
  readonly before?: Document;
  /** For a plain client: replace all of the buffer, which comes to the same whatever that holds by then. */
  readonly whole?: boolean;
}

/** `again`: nothing was applied, because the buffer had changed meanwhile. */
export type Outcome = { saved: boolean; message?: string } | 'again' | Refusal;

export interface About {
  readonly id: string;
  readonly author: string;
  readonly label?: string;
  /** `false` when the daemon writes the files itself. */
  readonly save?: boolean;
}

/** A buffer that shows a file's CRs or its BOM as characters must keep them. */
export function wantedText({ raw, after }: BufferEdit): string {
  return bomOf(raw) + (showsCr(raw) ? after.content.raw : after.content.text).toWellFormed();
}

export function bomOf(raw: string): string {
  return raw.slice(0, raw.length - withoutBom(raw).length);
}

export function isOnDisk({ overlay, after }: BufferEdit): boolean {
  return holds(overlay.real, after.content.bytes);
}

export function changesBetween(before: string, after: string): ChangeSet {
  return tighten(new Lines(before), diffLines(before, after));
}

/** Tells from a buffer's next text whether it took the edit, or dropped it because of typing. */
export function outcomeFromEcho(
  editor: Editor,
  before: string,
  wanted: string,
  echo: string | undefined,
): Outcome {
  if (echo === wanted) return { saved: false };
  if (echo !== undefined) {
    const changes = changesBetween(before, wanted);
    const present = leavesAlone(wanted, echo, insertedSpans(changes));
    const absent = leavesAlone(before, echo, changes);
    if (present !== absent) return present ? { saved: false } : 'again';
  }
  return outcomeUnknown(editor);
}

export function outcomeUnknown(editor: Editor): Refusal {
  return new Refusal(
    'outcome-unknown',
    `${editor.name} was sent the edit, and its buffer does not show whether it took it.`,
    { advice: 'Read the file before you send the edit again.' },
  );
}

/** Whether `now` differs from `then` only away from these spans of `then`. */
function leavesAlone(then: string, now: string, spans: readonly Span[]): boolean {
  return !changesBetween(then, now).some((typed) =>
    spans.some(({ from, to }) => typed.from <= to && from <= typed.to),
  );
}
