// Commits a planned transaction: to editors first, then to the disk, then to the history.
//
//   stage files ─→ deliver to each editor ─→ rename files ─→ record ─→ announce      the result
//                   ├ its buffer has moved on ─→ take back                           'overtaken'
//                   ├ it refuses ─→ take back                                        a refusal
//                   ├ it died with files unsaved: stage those too, and start again   'restage'
//                   └ 'timed-out': its late answer starts the commit again           "outcome-unknown"
//
// An editor whose `save` is `edit` only edits its buffers. Their files are staged and renamed with the others.
// A file that changed on the disk is 'overtaken' too. Starting again never sends an editor its edit twice.
import { Commit, missingFolders, Overtaken, type Write } from '../../disk/commit.ts';
import { Refusal } from '../../operations/refusal.ts';
import { SAME_REQUEST, say } from '../../protocol/message.ts';
import type { EditResult } from '../../protocol/results.ts';
import { letOthersIn } from '../../text/turns.ts';
import { entryOf } from '../document.ts';
import type { Outcome } from '../editors/buffer-edit.ts';
import { deliver, PATIENCE_MS } from '../editors/delivery.ts';
import { withTimeout } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import {
  batchByEditor,
  dropClosedBuffers,
  dropSavedFiles,
  isApplied,
  mayOverwrite,
  noteSaves,
  reportFiles,
  takeBack,
  writesFor,
  type EditorBatch,
} from './batches.ts';
import type { Draft } from './drafts.ts';
import { noteWritten } from './half-written.ts';
import { announce, recordOf, recordOverwrites, type PendingCommit } from './record.ts';

export type CommitParts = Pick<Parts, 'root' | 'documents' | 'buffers' | 'history' | 'shown' | 'writes'>;

/** `overtaken`: a file or a buffer changed meanwhile, and nothing was written, so plan again. */
type CommitOutcome = EditResult | 'overtaken' | Refusal;

/** The record of more files than this takes long enough to hold up others. */
const MANY_FILES = 200;
const NO_UNDO = 'The history could not be written, so this cannot be undone.';

/** The caller holds the lock. */
export async function commit(parts: CommitParts, pending: PendingCommit): Promise<CommitOutcome> {
  const changed = pending.drafts.filter((draft) => draft.isChanged);
  const batches = batchByEditor(changed, pending.about.undoes !== undefined);
  const plain = batches.find(({ editor }) => !editor.plugin);
  if (plain && (changed.length > 1 || !plain.editor.applyEdit)) {
    const why = plain.editor.applyEdit ? 'a transaction over several files' : 'an edit';
    return new Refusal(
      'editor-conflict',
      `${plain.editor.name} holds unsaved text for the file, and without stet's plugin it cannot take ${why} safely.`,
      {
        path: plain.drafts[0]!.place.path,
        advice: 'Ask the person to save the file, or to load the plugin.',
      },
    );
  }
  const contents = changed.flatMap(({ place: { real: path }, before, document, base }) => [
    ...(before.document ? [{ content: entryOf(before.document), path }] : []),
    ...(document ? [{ content: entryOf(document), base: base && entryOf(base), path }] : []),
  ]);
  const overwritten = mayOverwrite(batches).map(({ before }) => ({ content: entryOf(before.disk!) }));
  if (!(await parts.history.keep([...overwritten, ...contents]))) changed[0]!.note(NO_UNDO);
  return finish(parts, pending, batches);
}

/** Commits all that is not committed yet. It runs a second time when an editor answers late. */
async function finish(
  parts: CommitParts,
  pending: PendingCommit,
  batches: readonly EditorBatch[],
): Promise<CommitOutcome> {
  const outcome = await attempt(parts, pending, batches);
  return outcome === 'restage' ? finish(parts, pending, batches) : outcome;
}

/** `restage`: the disk must take over the files of an editor that died, or leave one that an editor has saved. */
async function attempt(
  parts: CommitParts,
  pending: PendingCommit,
  batches: readonly EditorBatch[],
): Promise<CommitOutcome | 'restage'> {
  const { documents, buffers } = parts;
  const inEditors = batches.flatMap(({ drafts }) => drafts);
  const onDisk = pending.drafts.filter((draft) => draft.isChanged && !inEditors.includes(draft));
  const folders = missingFolders(onDisk.filter(({ document }) => document).map(({ place }) => place.real));
  let record = recordOf(parts, pending, folders);
  if (onDisk.length > MANY_FILES) await letOthersIn();
  const forEditors = writesFor(batches);
  const elsewhere = batches
    .flatMap(({ drafts, writes }) => (writes ? [] : drafts))
    .map(({ place, document }) => ({ path: place.real, after: document!.content.version }));
  const writes = [
    ...onDisk.map(writeOf),
    ...[...forEditors].map(([draft, after]) => ({ ...writeOf(draft), after: entryOf(after) })),
  ];
  const diskCommit = new Commit(parts.writes.journalFolder, pending.about.id, writes, {
    root: parts.root,
    record: record.stored,
    folders,
    elsewhere,
  });
  const thaw = documents.freeze(inEditors.map(({ place }) => place.real));
  try {
    await diskCommit.stage();
    if (batches.every(({ outcome }) => outcome === undefined)) pending.signal?.throwIfAborted();
    for (const batch of batches) {
      const outcome = batch.outcome ?? (await send(parts, pending, batches, batch));
      if (outcome === 'timed-out') return outcomeUnknown(batch);
      if (!isApplied(outcome)) {
        const stuck = await takeBack(parts, pending.about, batches);
        if (stuck) return stuck;
        return outcome === 'again' ? 'overtaken' : outcome.with({ path: batch.drafts[0]!.place.path });
      }
      if (dropClosedBuffers(batch)) return 'restage';
    }
    if (dropSavedFiles(batches)) return 'restage';
    parts.writes.confirmTurn();
    diskCommit.apply();
    noteWritten([...onDisk.map((draft) => [draft, draft.document] as const), ...forEditors]);
    if (batches.length > 0) {
      const saves = noteSaves(batches);
      recordOverwrites(parts, pending, batches, saves);
      record = recordOf(parts, pending, folders, saves);
    }
    if (!parts.history.add(record.stored))
      record.result.documents[0]!.notes = [...new Set([...record.result.documents[0]!.notes, NO_UNDO])];
    announce(parts, pending, batches);
    buffers.reload(
      [...onDisk, ...inEditors].map(({ place }) => place.real),
      pending.about.author,
      batches.flatMap(({ edits }) => edits.map(({ overlay }) => overlay)),
    );
    await Promise.all(batches.map((batch) => reportFiles(batch, forEditors)));
    return record.result;
  } catch (error) {
    const stuck = await takeBack(parts, pending.about, batches);
    if (stuck) return stuck;
    if (error instanceof Overtaken) return 'overtaken';
    throw error;
  } finally {
    thaw();
    if (parts.writes.outlivesAnswers && diskCommit.mayCloseLater)
      parts.writes.afterAnswer(() => diskCommit.close());
    else await diskCommit.close();
  }
}

/** After `timed-out`, the editor's late answer finishes or takes back the rest. */
async function send(
  parts: CommitParts,
  pending: PendingCommit,
  all: readonly EditorBatch[],
  batch: EditorBatch,
): Promise<Outcome | 'timed-out'> {
  const { id, author, label } = pending.about;
  const settled = deliver(parts.buffers, batch.editor, batch.edits, {
    id,
    author,
    label,
    save: !batch.writes,
  });
  batch.outcome = await withTimeout(PATIENCE_MS, settled);
  if (batch.outcome !== undefined) return batch.outcome;
  const files = pending.drafts.map(({ place }) => place.real);
  const settle = async (outcome: Outcome): Promise<unknown> => {
    batch.outcome = outcome;
    return parts.writes.exclusively(files, () => finish(parts, pending, all));
  };
  const held = all.flatMap(({ drafts }) => drafts);
  const release = parts.documents.expect(
    held.map(({ place, document }) => [place.real, document!.content.version]),
  );
  parts.writes.awaitOutcome(
    pending.key,
    held.map(({ place }) => place.real),
    settled.then(settle).finally(release),
  );
  return 'timed-out';
}

function outcomeUnknown({ editor, drafts }: EditorBatch): Refusal {
  return new Refusal(
    'outcome-unknown',
    `${editor.name} was sent the edit and has not answered, so it may or may not land.`,
    {
      path: drafts[0]!.place.path,
      advice: say`The change feed will show it if it does. Sending it again with ${SAME_REQUEST} is safe.`,
    },
  );
}

function writeOf({ place, before, document, permissions, movedFrom, early }: Draft): Write {
  const unchanged =
    movedFrom &&
    document?.content.version === movedFrom.before.disk?.content.version &&
    permissions?.mode === movedFrom.before.stats?.mode;
  return {
    path: place.real,
    before: before.disk && entryOf(before.disk),
    after: document && entryOf(document),
    permissions,
    sameAs: unchanged ? movedFrom.place.real : undefined,
    early,
  };
}
