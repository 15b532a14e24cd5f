// Takes a transaction's edits to the editors that hold its files, and learns what became of them.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { bytesOf } from '../../disk/files.ts';
import { mergeLines } from '../../operations/merge.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { ApplyParams, ApplyResult } from '../../protocol/editors.ts';
import { withoutBom } from '../../text/bom.ts';
import { insertedSpans, mapOffset, type ChangeSet } from '../../text/changes.ts';
import { withLf, type Content } from '../../text/content.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { Lines, type Span } from '../../text/lines.ts';
import type { Buffers } from './buffers.ts';
import { edited, type Document } from '../document.ts';
import { showsCr, type Editor, type Overlay, type TextEdits } from './overlay.ts';
import { withTimeout } from '../jobs.ts';

/** A plugin applies nothing later than this after it was asked. */
const EXPIRY_MS = 2500;
/** How long an edit waits for an editor before its outcome is called unknown. */
export const PATIENCE_MS = EXPIRY_MS + 1500;
/** How often a plugin that is in the middle of a command is asked again. */
const BUSY_MS = 50;
/** How long a plain client may take to send its text, once it has accepted an edit, or declined it. */
const ECHO_MS = { applied: 10_000, declined: 500 };
const EVERYTHING = { start: { line: 0, character: 0 }, end: { line: 2 ** 31 - 1, character: 0 } };

/** In a longer buffer, a plugin that can do so hashes only the edited lines, and this many on each side. */
const HASHED = { length: 200_000, margin: 50 };

/** How often an edit is carried past new typing before it is planned again, and past how many characters. */
const CARRY_TRIES = 10;
const FEW_KEYS = 200;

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

interface About {
  readonly id: string;
  readonly author: string;
  readonly label?: string;
  /** `false` when the daemon writes the files itself. */
  readonly save?: boolean;
}

/** Settles only when the outcome is known, which for a hung editor may be never. */
export async function deliver(
  buffers: Buffers,
  editor: Editor,
  bufferEdits: readonly BufferEdit[],
  about: About,
): Promise<Outcome> {
  if (bufferEdits.some(wouldGarble))
    return new Refusal(
      'editor-conflict',
      `${editor.name} holds unsaved text for the file in another encoding than the file's, and would garble the new text.`,
      { advice: 'Ask the person to save the file, then send the edit again.' },
    );
  return editor.plugin
    ? toPlugin(buffers, editor, bufferEdits, about)
    : toPlainClient(editor, bufferEdits[0]!, about);
}

/** Whether a buffer that holds `before` can be edited so that it saves as `after`. It keeps its encoding and its kind of ending. */
export function canCarry({ raw, report }: Overlay, before: Content, after: Content): boolean {
  const was = before.conventions;
  const will = after.conventions;
  if (was.codec !== will.codec || was.bom !== will.bom || after.binary || !after.text.isWellFormed())
    return false;
  if (showsCr(raw)) return (report?.ending ?? '\n') === '\n';
  const ending = report?.ending ?? endingOf(before);
  return after.raw === (ending === '\n' ? after.text : after.text.replaceAll('\n', ending));
}

function endingOf({ raw, text }: Content): string {
  if (raw === text) return '\n';
  return raw.includes('\n') ? '\r\n' : '\r';
}

/** A buffer that shows a file's CRs or its BOM as characters must keep them. */
function wantedText({ raw, after }: BufferEdit): string {
  return bomOf(raw) + (showsCr(raw) ? after.content.raw : after.content.text).toWellFormed();
}

function bomOf(raw: string): string {
  return raw.slice(0, raw.length - withoutBom(raw).length);
}

/** Whether an editor that guessed another encoding would save the new text wrongly. Only ASCII is the same in both. */
function wouldGarble(bufferEdit: BufferEdit): boolean {
  if (!bufferEdit.overlay.misread) return false;
  const nonAscii = (text: string): string[] => text.match(/[^\0-\x7f]+/g) ?? [];
  const present = new Set(nonAscii(bufferEdit.raw));
  return nonAscii(wantedText(bufferEdit)).some((run) => !present.has(run));
}

function changesBetween(before: string, after: string): ChangeSet {
  return tighten(new Lines(before), diffLines(before, after));
}

function textEdits(before: string, after: string): TextEdits {
  // Neovim adds a blank line for an edit that reaches past the final newline.
  const end = before.endsWith('\n') && after.endsWith('\n') ? -1 : undefined;
  const lines = new Lines(before);
  return changesBetween(before.slice(0, end), after.slice(0, end)).map((change) => ({
    range: lines.rangeOf(change),
    newText: change.insert,
  }));
}

export function isOnDisk({ overlay, after }: BufferEdit): boolean {
  return bytesOf(overlay.real)?.equals(after.content.bytes) ?? false;
}

/** Changes to a buffer's text, as the editor sent it at that version. */
interface Planned {
  readonly overlay: Overlay;
  readonly lines: Lines;
  readonly version: number;
  readonly changes: ChangeSet;
}

function plannedOf(bufferEdit: BufferEdit): Planned {
  const { overlay, raw, version, before } = bufferEdit;
  const lines = before?.source.text === raw ? before.source.lines : new Lines(raw);
  return { overlay, lines, version, changes: tighten(lines, diffLines(raw, wantedText(bufferEdit))) };
}

/** The same changes in the buffer as it is now, if only a few keys were typed since, and none at their places. */
function pastTyping({ overlay, lines, changes }: Planned): Planned | undefined {
  const typed = tighten(lines, diffLines(lines.text, overlay.raw));
  const length = typed.reduce((sum, { from, to, insert }) => sum + to - from + insert.length, 0);
  const meets = typed.some((key) => changes.some(({ from, to }) => key.from <= to && from <= key.to));
  if (overlay.closed || meets || length > FEW_KEYS) return undefined;
  return {
    overlay,
    lines: new Lines(overlay.raw),
    version: overlay.version,
    changes: changes.map(({ from, to, insert }) => ({
      from: mapOffset(typed, from),
      to: mapOffset(typed, to),
      insert,
    })),
  };
}

function documentOf({ overlay, lines, version, changes }: Planned): ApplyParams['documents'][number] {
  const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex');
  const edits = changes.map((change) => ({ range: lines.rangeOf(change), newText: change.insert }));
  if (!overlay.editor.plugin!.partialHash || lines.text.length <= HASHED.length)
    return { uri: overlay.uri, hash: hashOf(lines.text), edits };
  const from = Math.max(0, (edits[0]?.range.start.line ?? 0) - HASHED.margin);
  const to = (edits.at(-1)?.range.end.line ?? 0) + HASHED.margin;
  const hash = hashOf(lines.text.slice(lines.start(from + 1), lines.start(to + 1)));
  return { uri: overlay.uri, hash, lines: [from, to], version, edits };
}

/**
 * Asks again while the editor is busy. If it is not to save, keys that were typed meanwhile count as typed after
 * the edit: planning and staging again would take longer than a fast typist pauses.
 */
async function askPlugin(
  buffers: Buffers,
  editor: Editor,
  bufferEdits: readonly BufferEdit[],
  about: About & { save: boolean },
): Promise<ApplyResult> {
  const expires = buffers.timeAt(editor) + EXPIRY_MS;
  let planned = bufferEdits.map(plannedOf);
  for (let mismatches = 0; ;) {
    const answer = await editor.plugin!.apply({ ...about, expires, documents: planned.map(documentOf) });
    if (buffers.timeAt(editor) + 2 * BUSY_MS >= expires) return answer;
    if (answer?.reason === 'busy') await sleep(BUSY_MS);
    else if (answer?.reason === 'mismatch' && !about.save && mismatches++ < CARRY_TRIES) {
      await buffers.flush(
        planned.map(({ overlay }) => overlay.real),
        true,
      );
      const carried = planned.map(pastTyping);
      if (!carried.every((each) => each !== undefined)) return answer;
      planned = carried;
    } else return answer;
  }
}

async function toPlugin(
  buffers: Buffers,
  editor: Editor,
  bufferEdits: readonly BufferEdit[],
  about: About,
): Promise<Outcome> {
  const { save = true } = about;
  const files = save ? bufferEdits.map(({ overlay }) => bytesOf(overlay.real)) : [];
  let answer: ApplyResult;
  try {
    answer = await askPlugin(buffers, editor, bufferEdits, { ...about, save });
  } catch (error) {
    return inferOutcome(buffers, editor, bufferEdits, (error as Error).message);
  }
  if (typeof answer?.applied !== 'boolean')
    return inferOutcome(buffers, editor, bufferEdits, 'its answer has no "applied"');
  if (answer.applied) {
    // `saved: true` is checked against the file. A buffer wrongly marked saved would count as outdated,
    // and the disk's text would replace the edit.
    const written = (bufferEdit: BufferEdit, i: number): boolean =>
      isOnDisk(bufferEdit) || !isDeepStrictEqual(bytesOf(bufferEdit.overlay.real), files[i]);
    return { saved: save && answer.saved === true && bufferEdits.every(written), message: answer.message };
  }
  const more = answer.message ? ` ${answer.message}` : '';
  if (answer.reason === 'read-only')
    return new Refusal('read-only', `The buffer in ${editor.name} is read-only.${more}`);
  if (answer.reason === 'unencodable')
    return new Refusal(
      'unencodable',
      `${editor.name} cannot save the new text in the buffer's encoding.${more}`,
    );
  if (answer.reason !== 'expired' && answer.reason !== 'busy') return 'again';
  const why =
    answer.reason === 'busy' ? "is in the middle of the person's command" : 'got to the edit too late';
  return new Refusal('timeout', `${editor.name} ${why}.`, { advice: 'Send the edit again.' });
}

/** The outcome for a plugin that left or failed, going by what it saved and what its buffers now hold. */
async function inferOutcome(
  buffers: Buffers,
  editor: Editor,
  bufferEdits: readonly BufferEdit[],
  why: string,
): Promise<Outcome> {
  await buffers.flush(
    bufferEdits.map(({ overlay }) => overlay.real),
    true,
  );
  const saved = bufferEdits.filter(isOnDisk).length;
  const left = bufferEdits[0]!.overlay.closed;
  if (saved === bufferEdits.length || (saved > 0 && left)) return { saved: saved === bufferEdits.length };
  const refusal = (what: string): Refusal =>
    new Refusal('editor-conflict', `${editor.name} ${what}.`, { advice: 'Send the edit again.' });
  if (left) return refusal('left before it saved the edit');
  const outcomes = bufferEdits.map(({ overlay, raw, after }) =>
    outcomeFromEcho(editor, withLf(withoutBom(raw)), after.content.text.toWellFormed(), overlay.text),
  );
  if (outcomes.every((outcome) => outcome === 'again')) return refusal(`failed to apply the edit (${why})`);
  return outcomes.some((outcome) => outcome === 'again' || outcome instanceof Refusal)
    ? outcomeUnknown(editor)
    : { saved: false };
}

/** A plain client may answer `applied: true` and drop the edit, so it counts only once a `didChange` echoes it. */
async function toPlainClient(
  editor: Editor,
  bufferEdit: BufferEdit,
  { author, label }: About,
): Promise<Outcome> {
  const { overlay, version } = bufferEdit;
  const bom = bomOf(bufferEdit.raw);
  const before = withLf(bufferEdit.raw);
  const wanted = bom + bufferEdit.after.content.text.toWellFormed();
  if (overlay.version !== version || overlay.raw !== bufferEdit.raw) return 'again';
  if (editor.fixedFinalNewline && before.endsWith('\n') !== wanted.endsWith('\n'))
    return conflict(
      editor,
      "holds unsaved text, and without stet's plugin its final newline cannot be changed",
    );
  const edits = bufferEdit.whole ? [{ range: EVERYTHING, newText: wanted }] : textEdits(before, wanted);
  const answer = await editor.applyEdit!(overlay.uri, version, edits, label ?? `stet: ${author}`).catch(
    (error: Error) => ({ applied: false, failureReason: error.message }),
  );
  const hasChanged = (): boolean =>
    overlay.closed || overlay.version !== version || overlay.raw !== bufferEdit.raw;
  if (!hasChanged()) await nextChange(overlay, answer?.applied ? ECHO_MS.applied : ECHO_MS.declined);
  if (overlay.closed)
    return isOnDisk(bufferEdit)
      ? { saved: true }
      : conflict(editor, 'closed the buffer before it showed the edit');
  if (answer?.applied)
    return outcomeFromEcho(editor, before, wanted, hasChanged() ? bom + overlay.text : undefined);
  // A client may have taken the edit and still not say so.
  if (hasChanged()) return bom + overlay.text === wanted ? { saved: false } : 'again';
  return declined(editor, answer?.failureReason);
}

async function nextChange(overlay: Overlay, ms: number): Promise<void> {
  await withTimeout(ms, new Promise<void>((changed) => (overlay.onChange = changed)));
  overlay.onChange = undefined;
}

function declined(editor: Editor, failureReason: string | undefined): Refusal {
  const why = failureReason?.split('\n')[0]!.slice(0, 200);
  return /modifiable|read.?only/i.test(why ?? '')
    ? new Refusal('read-only', `The buffer in ${editor.name} is read-only.`)
    : conflict(editor, `declined the edit${why ? ` (${why})` : ''}`);
}

function conflict(editor: Editor, problem: string): Refusal {
  return new Refusal('editor-conflict', `${editor.name} ${problem}.`, {
    advice: 'Ask the person to save the file, then send the edit again.',
  });
}

/** Tells from a buffer's next text whether it took the edit, or dropped it because of typing. */
function outcomeFromEcho(editor: Editor, before: string, wanted: string, echo: string | undefined): Outcome {
  if (echo === wanted) return { saved: false };
  if (echo !== undefined) {
    const changes = changesBetween(before, wanted);
    const present = leavesAlone(wanted, echo, insertedSpans(changes));
    const absent = leavesAlone(before, echo, changes);
    if (present !== absent) return present ? { saved: false } : 'again';
  }
  return outcomeUnknown(editor);
}

function outcomeUnknown(editor: Editor): Refusal {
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

/** The edit that takes an applied edit back out of its buffer, unless someone has typed in those very lines since. */
export function revertOf({ overlay, after }: BufferEdit, before: Document): BufferEdit | undefined {
  const merged = mergeLines(after.source, before.source.text, after.source.withText(overlay.text));
  const result = 'conflict' in merged ? undefined : edited(after, diffLines(after.source.text, merged.text));
  return result && !(result instanceof Refusal)
    ? { overlay, raw: overlay.raw, version: overlay.version, after: result.document }
    : undefined;
}
