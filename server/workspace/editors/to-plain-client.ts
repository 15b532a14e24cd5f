// Delivers an edit to an editor with no plugin, by LSP's `workspace/applyEdit`.
import { Refusal } from '../../operations/refusal.ts';
import { withLf } from '../../text/content.ts';
import { Lines } from '../../text/lines.ts';
import {
  bomOf,
  changesBetween,
  isOnDisk,
  outcomeFromEcho,
  type About,
  type BufferEdit,
  type Outcome,
} from './buffer-edit.ts';
import type { Editor, Overlay, TextEdits } from './overlay.ts';
import { withTimeout } from '../jobs.ts';

/** How long a plain client may take to send its text, once it has accepted an edit, or declined it. */
const ECHO_MS = { applied: 10_000, declined: 500 };
const EVERYTHING = { start: { line: 0, character: 0 }, end: { line: 2 ** 31 - 1, character: 0 } };

/** A plain client may answer `applied: true` and drop the edit, so it counts only once a `didChange` echoes it. */
export async function toPlainClient(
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

function textEdits(before: string, after: string): TextEdits {
  // Neovim adds a blank line for an edit that reaches past the final newline.
  const end = before.endsWith('\n') && after.endsWith('\n') ? -1 : undefined;
  const lines = new Lines(before);
  return changesBetween(before.slice(0, end), after.slice(0, end)).map((change) => ({
    range: lines.rangeOf(change),
    newText: change.insert,
  }));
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
