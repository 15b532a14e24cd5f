// Takes a transaction's edits to the editors that hold its files, and learns what became of them.
import { mergeLines } from '../../operations/merge.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Content } from '../../text/content.ts';
import { diffLines } from '../../text/diff.ts';
import { wantedText, type About, type BufferEdit, type Outcome } from './buffer-edit.ts';
import type { Buffers } from './buffers.ts';
import { edited, type Document } from '../document.ts';
import { showsCr, type Editor, type Overlay } from './overlay.ts';
import { toPlainClient } from './to-plain-client.ts';
import { EXPIRY_MS, toPlugin } from './to-plugin.ts';

/** How long an edit waits for an editor before its outcome is called unknown. */
export const PATIENCE_MS = EXPIRY_MS + 1500;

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

/** Whether an editor that guessed another encoding would save the new text wrongly. Only ASCII is the same in both. */
function wouldGarble(bufferEdit: BufferEdit): boolean {
  if (!bufferEdit.overlay.misread) return false;
  const nonAscii = (text: string): string[] => text.match(/[^\0-\x7f]+/g) ?? [];
  const present = new Set(nonAscii(bufferEdit.raw));
  return nonAscii(wantedText(bufferEdit)).some((run) => !present.has(run));
}

/** The edit that takes an applied edit back out of its buffer, unless someone has typed in those very lines since. */
export function revertOf({ overlay, after }: BufferEdit, before: Document): BufferEdit | undefined {
  const merged = mergeLines(after.source, before.source.text, after.source.withText(overlay.text));
  const result = 'conflict' in merged ? undefined : edited(after, diffLines(after.source.text, merged.text));
  return result && !(result instanceof Refusal)
    ? { overlay, raw: overlay.raw, version: overlay.version, after: result.document }
    : undefined;
}
