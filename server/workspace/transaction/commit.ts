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
import { shownPath } from '../access.ts';
import { answer } from './result.ts';
import {
  canCarry,
  deliver,
  isOnDisk,
  PATIENCE_MS,
  revertOf,
  type Outcome,
  type BufferEdit,
} from '../editors/delivery.ts';
import { reportWrites, withoutTyping } from '../editors/saves.ts';
import { entryOf, type Document } from '../document.ts';
import type { Draft } from './drafts.ts';
import { noteWritten } from './half-written.ts';
import type { CommitRecord, RecordedFile, RequestKey, Transaction } from '../history/transactions.ts';
import type { Editor } from '../editors/overlay.ts';
import { withTimeout } from '../jobs.ts';
import type { Parts } from '../parts.ts';

export type CommitParts = Pick<Parts, 'root' | 'documents' | 'buffers' | 'history' | 'shown' | 'writes'>;

/** `overtaken`: a file or a buffer changed meanwhile, and nothing was written, so plan again. */
type CommitOutcome = EditResult | 'overtaken' | Refusal;

export interface PendingCommit {
  readonly about: Pick<Transaction, 'id' | 'author' | 'label' | 'undoes' | 'accepts'>;
  readonly key: RequestKey | undefined;
  /** Every document that the answer shows, changed or not. */
  readonly drafts: readonly Draft[];
  /** It counts until the first editor or file is changed. */
  readonly signal?: AbortSignal;
}

/** One editor's part of a commit. `edits[i]` is for `drafts[i]`. */
interface EditorBatch {
  readonly editor: Editor;
  drafts: Draft[];
  edits: BufferEdit[];
  /** Set when the daemon writes these files: what each is to hold, or why it stays behind its buffer. */
  readonly writes?: Map<Draft, Document | string>;
  /** Unset until the editor has answered. */
  outcome?: Outcome;
}

/** How often an edit is taken back out of a buffer that the person keeps typing in. */
const TAKE_BACK_TRIES = 5;
const NO_UNDO = 'The history could not be written, so this cannot be undone.';

/** The caller holds the lock. */
export async function commit(parts: CommitParts, pending: PendingCommit): Promise<CommitOutcome> {
  const changed = pending.drafts.filter((draft) => draft.isChanged);
  const batches = batchByEditor(changed);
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

function batchByEditor(changed: readonly Draft[]): EditorBatch[] {
  const byEditor = new Map<Editor, EditorBatch>();
  for (const draft of changed) {
    const { owner, synced, unsaved, disk } = draft.before;
    if (!owner || !draft.document || draft.movedFrom || draft.changesMode) continue;
    // New endings or a new encoding reach a clean buffer by the disk and a reload.
    if (!unsaved && !canCarry(owner, disk!.content, draft.document.content)) continue;
    const { editor } = owner;
    const writes = editor.plugin?.leavesSavingToDaemon ? new Map() : undefined;
    const batch: EditorBatch = byEditor.get(editor) ?? { editor, drafts: [], edits: [], writes };
    byEditor.set(editor, batch);
    batch.drafts.push(draft);
    batch.edits.push({ overlay: owner, ...synced!, after: draft.document, before: draft.before.document });
    batch.writes?.set(draft, withoutTyping(disk, draft.before.document!, draft.document));
  }
  return [...byEditor.values()];
}

/** The files that the daemon writes for these editors. */
function writesFor(batches: readonly EditorBatch[]): Map<Draft, Document> {
  const all = batches.flatMap(({ writes }) => [...(writes ?? [])]);
  return new Map(all.filter((write): write is [Draft, Document] => typeof write[1] !== 'string'));
}

/** The files that an editor's save would give the person's unsaved text. */
function mayOverwrite(batches: readonly EditorBatch[]): Draft[] {
  return batches
    .flatMap(({ editor, drafts, writes }) => (editor.plugin && !writes ? drafts : []))
    .filter(({ before }) => before.unsaved && before.disk);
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
        const stuck = await takeBack(parts, pending, batches);
        if (stuck) return stuck;
        return outcome === 'again' ? 'overtaken' : outcome.with({ path: batch.drafts[0]!.place.path });
      }
      if (dropClosedBuffers(batch)) return 'restage';
    }
    if (dropSavedFiles(batches)) return 'restage';
    parts.writes.confirmTurn();
    diskCommit.apply();
    noteWritten(onDisk);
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
    const stuck = await takeBack(parts, pending, batches);
    if (stuck) return stuck;
    if (error instanceof Overtaken) return 'overtaken';
    throw error;
  } finally {
    thaw();
    if (diskCommit.closesSlowly) parts.writes.keepTurnFor(diskCommit.close());
    else await diskCommit.close();
  }
}

/** Takes from a batch the files whose buffers were closed unsaved. True if there were any. */
function dropClosedBuffers(batch: EditorBatch): boolean {
  if (batch.writes) return false;
  const kept = batch.edits.map((edit) => !edit.overlay.closed || isOnDisk(edit));
  batch.drafts = batch.drafts.filter((_, i) => kept[i]);
  batch.edits = batch.edits.filter((_, i) => kept[i]);
  return kept.includes(false);
}

/** Gives up the write of each file that the editor has saved since it took the edit, as an auto-save does. */
function dropSavedFiles(batches: readonly EditorBatch[]): boolean {
  let dropped = false;
  for (const { drafts, edits, writes } of batches) {
    for (const [i, draft] of drafts.entries())
      if (typeof writes?.get(draft) === 'object' && isOnDisk(edits[i]!)) dropped = writes.delete(draft);
  }
  return dropped;
}

/** `files` has what each file holds now, for those that the editor is to take for its own saves. */
async function reportFiles(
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

/** Unsaved text that was saved with an edit is a transaction of the editor's, so that it can be undone too. */
function recordOverwrites(
  { root, history }: Pick<Parts, 'root' | 'history'>,
  { about }: PendingCommit,
  batches: readonly EditorBatch[],
  saves: ReadonlyMap<Draft, boolean>,
): void {
  for (const [i, batch] of batches.entries()) {
    const files = mayOverwrite([batch])
      .filter((draft) => saves.get(draft))
      .map(({ place, before }) => ({
        path: shownPath(root, place.real),
        before: before.disk!.content.version,
        after: before.document!.content.version,
      }));
    if (files.length === 0) continue;
    const label = `unsaved text, saved with an edit by ${about.author}`;
    history.add({
      transaction: { id: `${about.id}-${i}`, time: Date.now(), author: batch.editor.name, label, files },
    });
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

const isApplied = (outcome: Outcome | undefined): outcome is Exclude<Outcome, 'again' | Refusal> =>
  typeof outcome === 'object' && !(outcome instanceof Refusal);

/** Takes the edit back out of the editors that applied it. Gives a refusal if one of them keeps it. */
async function takeBack(
  { buffers }: Pick<Parts, 'buffers'>,
  { about }: PendingCommit,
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
function noteSaves(batches: readonly EditorBatch[]): Map<Draft, boolean> {
  const saves = new Map<Draft, boolean>();
  for (const { editor, drafts, edits, writes, outcome } of batches) {
    drafts.forEach((draft, i) => {
      const written = writes?.get(draft);
      const why = typeof written === 'string' ? written : isApplied(outcome) && outcome.message;
      const exact = typeof written === 'object' || isOnDisk(edits[i]!);
      const saved = exact || (isApplied(outcome) && outcome.saved);
      saves.set(draft, saved);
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

function writeOf({ place, before, document, permissions, movedFrom }: Draft): Write {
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
  };
}

function recordOf(
  { root }: Pick<Parts, 'root'>,
  { about, key, drafts }: PendingCommit,
  folders: readonly string[],
  saves?: ReadonlyMap<Draft, boolean>,
): { stored: CommitRecord; result: EditResult } {
  const result = answer(drafts, about.id, false);
  for (const [i, draft] of drafts.entries())
    if (saves?.has(draft)) result.documents[i]!.saved = saves.get(draft);
  const files = drafts
    .filter((draft) => draft.isChanged)
    .map(({ place, before, document, movedFrom, changesMode }): RecordedFile => {
      const { mode, uid, gid } = before.stats ?? {};
      return {
        path: shownPath(root, place.real),
        before: before.document?.content.version ?? null,
        after: document?.content.version ?? null,
        from: movedFrom && shownPath(root, movedFrom.place.real),
        permissions:
          mode !== undefined && (!document || movedFrom || changesMode) ? { mode, uid, gid } : undefined,
        link: before.document?.link,
      };
    });
  const transaction = {
    ...about,
    time: Date.now(),
    files,
    folders: folders.length > 0 ? folders.map((folder) => shownPath(root, folder)) : undefined,
  };
  return { stored: { transaction, request: key && { ...key, result } }, result };
}

function announce(
  { documents, shown }: Pick<Parts, 'documents' | 'shown'>,
  { about, drafts }: PendingCommit,
  batches: readonly EditorBatch[],
): void {
  const written = writesFor(batches);
  for (const draft of drafts.filter((draft) => draft.isChanged)) {
    const { place, before, document, base, changes } = draft;
    const inEditor = batches.some((batch) => batch.drafts.includes(draft));
    documents.install(
      {
        real: place.real,
        before: before.document,
        after: document,
        author: about.author,
        transaction: about.id,
        changes: base === before.document ? changes : undefined,
        movedFrom: draft.movedFrom?.place.real,
      },
      !inEditor || written.get(draft) === document,
      written.get(draft),
    );
    for (const version of [before.document, document])
      if (version) shown.note(place.real, version.content.version);
  }
}
