// Each editor's part of a commit: which files it holds, which of them reach the disk, and how to take its edit back.
import { Refusal } from '../../operations/refusal.ts';
import type { Document } from '../document.ts';
import { isOnDisk, type BufferEdit, type Outcome } from '../editors/buffer-edit.ts';
import { canCarry, deliver, PATIENCE_MS, revertOf } from '../editors/delivery.ts';
import type { Editor } from '../editors/overlay.ts';
import { displacedBy, partOfRevert, reportWrites, withoutTyping } from '../editors/saves.ts';
import type { Transaction } from '../history/transactions.ts';
import { withTimeout } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import type { Draft } from './drafts.ts';

/** One editor's part of a commit. `edits[i]` is for `drafts[i]`. */
export interface EditorBatch {
  readonly editor: Editor;
  drafts: Draft[];
  edits: BufferEdit[];
  /** Set when the daemon writes these files: what each is to hold, or why it stays behind its buffer. */
  readonly writes?: Map<Draft, Document | string>;
  /** The reverts that may reach the disk only in part. */
  readonly partial: Set<Draft>;
  /** Unset until the editor has answered. */
  outcome?: Outcome;
}

/** How often an edit is taken back out of a buffer that the person keeps typing in. */
const TAKE_BACK_TRIES = 5;

export function batchByEditor(changed: readonly Draft[], isUndo: boolean): EditorBatch[] {
  const byEditor = new Map<Editor, EditorBatch>();
  for (const draft of changed) {
    const { owner, synced, unsaved, disk } = draft.before;
    if (!owner || !draft.document || draft.movedFrom || draft.changesMode) continue;
    // New endings or a new encoding reach a clean buffer by the disk and a reload.
    if (!unsaved && !canCarry(owner, disk!.content, draft.document.content)) continue;
    const { editor } = owner;
    const writes = editor.plugin?.leavesSavingToDaemon ? new Map() : undefined;
    const batch: EditorBatch = byEditor.get(editor) ?? {
      editor,
      drafts: [],
      edits: [],
      writes,
      partial: new Set(),
    };
    byEditor.set(editor, batch);
    batch.drafts.push(draft);
    batch.edits.push({ overlay: owner, ...synced!, after: draft.document, before: draft.before.document });
    batch.writes?.set(draft, planWrite(batch, draft, isUndo));
  }
  return [...byEditor.values()];
}

function planWrite({ partial }: EditorBatch, draft: Draft, isUndo: boolean): Document | string {
  const {
    before: { disk, document: before, owner },
    document: after,
    isRevert,
  } = draft;
  const whole = withoutTyping(disk, before!, after!, isUndo || isRevert ? owner!.displaced : undefined);
  if (typeof whole !== 'string' || !isRevert || !disk) return whole;
  const part = partOfRevert(disk, before!, after!, owner!.displaced);
  if (part && part.content.version !== after!.content.version) partial.add(draft);
  return part ?? whole;
}

/** The files that the daemon writes for these editors. */
export function writesFor(batches: readonly EditorBatch[]): Map<Draft, Document> {
  const all = batches.flatMap(({ writes }) => [...(writes ?? [])]);
  return new Map(all.filter((write): write is [Draft, Document] => typeof write[1] !== 'string'));
}

/** The files that an editor's save would give the person's unsaved text. */
export function mayOverwrite(batches: readonly EditorBatch[]): Draft[] {
  return batches
    .flatMap(({ editor, drafts, writes }) => (editor.plugin && !writes ? drafts : []))
    .filter(({ before }) => before.unsaved && before.disk);
}

/** Takes from a batch the files whose buffers were closed unsaved. True if there were any. */
export function dropClosedBuffers(batch: EditorBatch): boolean {
  if (batch.writes) return false;
  const kept = batch.edits.map((edit) => !edit.overlay.closed || isOnDisk(edit));
  batch.drafts = batch.drafts.filter((_, i) => kept[i]);
  batch.edits = batch.edits.filter((_, i) => kept[i]);
  return kept.includes(false);
}

/** Gives up the write of each file that the editor has saved since it took the edit, as an auto-save does. */
export function dropSavedFiles(batches: readonly EditorBatch[]): boolean {
  let dropped = false;
  for (const { drafts, edits, writes } of batches) {
    for (const [i, draft] of drafts.entries())
      if (typeof writes?.get(draft) === 'object' && isOnDisk(edits[i]!)) dropped = writes.delete(draft);
  }
  return dropped;
}

/** `files` has what each file holds now, for those that the editor is to take for its own saves. */
export async function reportFiles(
  { editor, drafts, edits, writes }: EditorBatch,
  files: ReadonlyMap<Draft, Document | undefined>,
): Promise<void> {
  if (!writes) return;
  const known = drafts.flatMap((draft, i) => {
    const disk = files.get(draft);
    return disk ? [{ overlay: edits[i]!.overlay, disk }] : [];
  });
  await reportWrites(editor, known);
}

export const isApplied = (outcome: Outcome | undefined): outcome is Exclude<Outcome, 'again' | Refusal> =>
  typeof outcome === 'object' && !(outcome instanceof Refusal);

/** Takes the edit back out of the editors that applied it. Gives a refusal if one of them keeps it. */
export async function takeBack(
  { buffers }: Pick<Parts, 'buffers'>,
  about: Pick<Transaction, 'id' | 'author'>,
  batches: readonly EditorBatch[],
): Promise<Refusal | undefined> {
  for (const batch of batches) {
    const { editor, drafts, edits } = batch;
    for (let tries = 0; isApplied(batch.outcome); tries++) {
      await buffers.flush(
        drafts.map(({ place }) => place.real),
        true,
      );
      const back = edits.map((edit, i) => revertOf(edit, drafts[i]!.before.document!));
      const outcome =
        tries < TAKE_BACK_TRIES && back.every((edit) => edit !== undefined)
          ? await withTimeout(
              PATIENCE_MS,
              deliver(buffers, editor, back, {
                id: `${about.id}-back`,
                author: about.author,
                save: !batch.writes,
              }),
            )
          : undefined;
      if (isApplied(outcome)) {
        batch.outcome = 'again';
        await reportFiles(batch, new Map(drafts.map((draft) => [draft, draft.before.disk])));
      } else if (outcome !== 'again') {
        const paths = drafts.map(({ place }) => place.path).join(', ');
        return new Refusal(
          'outcome-unknown',
          `The transaction failed, and its edit could not be taken back out of ${paths} in ${editor.name}. No other file was changed.`,
          { advice: 'Read the file to see what it holds.' },
        );
      }
    }
  }
  return undefined;
}

/** Whether each editor's documents are on the disk now. Those that are not get a note. */
export function noteSaves(batches: readonly EditorBatch[]): Map<Draft, boolean> {
  const saves = new Map<Draft, boolean>();
  for (const { editor, drafts, edits, writes, partial, outcome } of batches) {
    drafts.forEach((draft, i) => {
      const written = writes?.get(draft);
      const why = typeof written === 'string' ? written : isApplied(outcome) && outcome.message;
      const exact = typeof written === 'object' || isOnDisk(edits[i]!);
      const saved = exact || (isApplied(outcome) && outcome.saved);
      saves.set(draft, saved && !partial.has(draft));
      if (typeof written === 'string')
        for (const line of displacedBy(draft.before.disk, draft.before.document!, draft.document!))
          edits[i]!.overlay.displaced.add(line);
      if (saved)
        edits[i]!.overlay.saved((typeof written === 'object' ? written : draft.document!).content.text);
      else
        draft.note(
          `The edit is in ${editor.name}'s buffer, which is not saved, so the disk is behind.${why ? ` ${why}` : ''}`,
        );
      if (saved && !exact)
        draft.note(`${editor.name} saved other bytes than stet planned, so the version has moved on.`);
    });
  }
  return saves;
}
