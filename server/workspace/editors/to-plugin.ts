// Delivers edits to an editor that runs stet's plugin, which checks, edits and saves all its buffers in one step.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { bytesOf } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { ApplyParams, ApplyResult } from '../../protocol/editors.ts';
import { withoutBom } from '../../text/bom.ts';
import { mapOffset, type ChangeSet } from '../../text/changes.ts';
import { withLf } from '../../text/content.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { Lines } from '../../text/lines.ts';
import {
  isOnDisk,
  outcomeFromEcho,
  outcomeUnknown,
  wantedText,
  type About,
  type BufferEdit,
  type Outcome,
} from './buffer-edit.ts';
import type { Buffers } from './buffers.ts';
import type { Editor, Overlay } from './overlay.ts';

/** A plugin applies nothing later than this after it was asked. */
export const EXPIRY_MS = 2500;
/** How often a plugin that is in the middle of a command is asked again. */
const BUSY_MS = 50;
/** In a longer buffer, a plugin that can do so hashes only the edited lines, and this many on each side. */
const HASHED = { length: 200_000, margin: 50 };
/** How often an edit is carried past new typing before it is planned again, and past how many characters. */
const CARRY_TRIES = 10;
const FEW_KEYS = 200;

/** Changes to a buffer's text, as the editor sent it at that version. */
interface Planned {
  readonly overlay: Overlay;
  readonly lines: Lines;
  readonly version: number;
  readonly changes: ChangeSet;
}

export async function toPlugin(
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
