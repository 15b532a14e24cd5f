// Makes a planned transaction real: in editors first, then on the disk, then in the history.
import { Commit, missingFolders, Overtaken, type Write } from '../../disk/commit.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { EditResult } from '../../protocol/results.ts';
import { shownPath } from '../access.ts';
import { answer } from './result.ts';
import {
  canCarry,
  deliver,
  isOnDisk,
  PATIENCE_MS,
  returned,
  type Outcome,
  type BufferEdit,
} from '../editors/delivery.ts';
import { entryOf } from '../documents/document.ts';
import type { Draft } from './drafts.ts';
import type { Landing, RecordedFile, RequestKey, Transaction } from '../history/transactions.ts';
import type { Editor } from '../editors/overlay.ts';
import { withTimeout } from '../jobs.ts';
import type { Workspace } from '../workspace.ts';

export interface Planned {
  readonly about: Pick<Transaction, 'id' | 'author' | 'label' | 'undoes' | 'accepts'>;
  readonly key: RequestKey | undefined;
  /** Every document that the answer shows, changed or not. */
  readonly drafts: readonly Draft[];
}

/** One editor's part. */
interface EditorBatch {
  readonly editor: Editor;
  drafts: Draft[];
  parcels: BufferEdit[];
  outcome?: Outcome;
}

const NO_UNDO = 'The history could not be written, so this cannot be undone.';

/** `again`: a file or a buffer changed meanwhile, and all is as it was. The caller holds the lock. */
export async function land(workspace: Workspace, planned: Planned): Promise<EditResult | 'again' | Refusal> {
  const changed = planned.drafts.filter((draft) => draft.isChanged);
  const consignments = consign(changed);
  const plain = consignments.find(({ editor }) => !editor.plugin);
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
  const contents = changed.flatMap(({ before, document, base }) => [
    ...(before.document ? [{ content: entryOf(before.document) }] : []),
    ...(document ? [{ content: entryOf(document), base: base && entryOf(base) }] : []),
  ]);
  if (!workspace.history.keep(contents)) changed[0]!.notes.add(NO_UNDO);
  return finish(workspace, planned, consignments);
}

function consign(changed: readonly Draft[]): EditorBatch[] {
  const byEditor = new Map<Editor, EditorBatch>();
  for (const draft of changed) {
    const { owner, synced, unsaved, disk } = draft.before;
    if (!owner || !draft.document || draft.movedFrom) continue;
    // New endings or a new encoding reach a clean buffer by the disk and a reload.
    if (!unsaved && !canCarry(owner, disk!.content, draft.document.content)) continue;
    if (!byEditor.has(owner.editor))
      byEditor.set(owner.editor, { editor: owner.editor, drafts: [], parcels: [] });
    byEditor.get(owner.editor)!.drafts.push(draft);
    byEditor.get(owner.editor)!.parcels.push({ overlay: owner, ...synced!, after: draft.document });
  }
  return [...byEditor.values()];
}

/** Lands all that has not landed yet. It runs a second time when an editor answers late. */
async function finish(
  workspace: Workspace,
  planned: Planned,
  consignments: readonly EditorBatch[],
): Promise<EditResult | 'again' | Refusal> {
  return (await attempt(workspace, planned, consignments)) ?? finish(workspace, planned, consignments);
}

/** Gives nothing when an editor died between two saves, and the disk must take over its other files. */
async function attempt(
  workspace: Workspace,
  planned: Planned,
  consignments: readonly EditorBatch[],
): Promise<EditResult | 'again' | Refusal | undefined> {
  const { documents, buffers } = workspace;
  const inEditors = consignments.flatMap(({ drafts }) => drafts);
  const onDisk = planned.drafts.filter((draft) => draft.isChanged && !inEditors.includes(draft));
  const folders = missingFolders(onDisk.filter(({ document }) => document).map(({ place }) => place.real));
  let landing = landingOf(workspace, planned, folders);
  const elsewhere = inEditors.map(({ place, document }) => ({
    path: place.real,
    after: document!.content.version,
  }));
  const commit = new Commit(workspace.journalFolder, planned.about.id, onDisk.map(writeOf), {
    record: landing.stored,
    folders,
    elsewhere,
  });
  const thaw = documents.freeze(inEditors.map(({ place }) => place.real));
  try {
    commit.stage();
    for (const consignment of consignments) {
      const outcome = consignment.outcome ?? (await send(workspace, planned, consignments, consignment));
      if (outcome === undefined) return outcomeUnknown(consignment);
      if (outcome === 'again' || outcome instanceof Refusal)
        return (
          (await takeBack(workspace, planned, consignments)) ??
          (outcome === 'again' ? outcome : outcome.with({ path: consignment.drafts[0]!.place.path }))
        );
      if (releaseOrphans(consignment)) return undefined;
    }
    commit.land();
    if (consignments.length > 0) landing = landingOf(workspace, planned, folders, noteSaves(consignments));
    if (!workspace.history.add(landing.stored))
      landing.result.documents[0]!.notes = [...new Set([...landing.result.documents[0]!.notes, NO_UNDO])];
    announce(workspace, planned, consignments);
    buffers.reload(
      [...onDisk, ...inEditors].map(({ place }) => place.real),
      planned.about.author,
      consignments.flatMap(({ parcels }) => parcels.map(({ overlay }) => overlay)),
    );
    return landing.result;
  } catch (error) {
    const stuck = await takeBack(workspace, planned, consignments);
    if (stuck) return stuck;
    if (error instanceof Overtaken) return 'again';
    throw error;
  } finally {
    commit.close();
    thaw();
  }
}

/** Takes from a consignment the files whose buffers are gone unsaved, and says whether there were any. */
function releaseOrphans(consignment: EditorBatch): boolean {
  const kept = consignment.parcels.map((parcel) => !parcel.overlay.closed || isOnDisk(parcel));
  consignment.drafts = consignment.drafts.filter((_, i) => kept[i]);
  consignment.parcels = consignment.parcels.filter((_, i) => kept[i]);
  return kept.includes(false);
}

/** Gives nothing if the editor does not answer in time. Its late answer then finishes or takes back the rest. */
async function send(
  workspace: Workspace,
  planned: Planned,
  all: readonly EditorBatch[],
  consignment: EditorBatch,
): Promise<Outcome | undefined> {
  const { id, author, label } = planned.about;
  const settled = deliver(workspace.buffers, consignment.editor, consignment.parcels, { id, author, label });
  consignment.outcome = await withTimeout(PATIENCE_MS, settled);
  if (consignment.outcome !== undefined) return consignment.outcome;
  const files = planned.drafts.map(({ place }) => place.real);
  const settle = async (outcome: Outcome): Promise<unknown> => {
    consignment.outcome = outcome;
    return workspace.exclusively(files, () => finish(workspace, planned, all));
  };
  const held = all.flatMap(({ drafts }) => drafts);
  const release = workspace.documents.expect(
    held.map(({ place, document }) => [place.real, document!.content.version]),
  );
  workspace.awaitOutcome(
    planned.key,
    held.map(({ place }) => place.real),
    settled.then(settle).finally(release),
  );
  return undefined;
}

function outcomeUnknown({ editor, drafts }: EditorBatch): Refusal {
  return new Refusal(
    'outcome-unknown',
    `${editor.name} was sent the edit and has not answered, so it may or may not land.`,
    {
      path: drafts[0]!.place.path,
      advice: 'The change feed will show it if it does. Sending it again with the same "requestId" is safe.',
    },
  );
}

const isApplied = (outcome: Outcome | undefined): outcome is Exclude<Outcome, 'again' | Refusal> =>
  typeof outcome === 'object' && !(outcome instanceof Refusal);

/** Takes the edit back out of the editors that applied it. Gives a refusal if one of them keeps it. */
async function takeBack(
  { buffers }: Workspace,
  { about }: Planned,
  consignments: readonly EditorBatch[],
): Promise<Refusal | undefined> {
  for (const consignment of consignments) {
    const { editor, drafts, parcels } = consignment;
    for (let tries = 0; isApplied(consignment.outcome); tries++) {
      await buffers.flush(
        drafts.map(({ place }) => place.real),
        true,
      );
      const back = parcels.map((parcel, i) => returned(parcel, drafts[i]!.before.document!));
      const outcome =
        tries < 5 && back.every((parcel) => parcel !== undefined)
          ? await withTimeout(
              PATIENCE_MS,
              deliver(buffers, editor, back, { id: `${about.id}-back`, author: about.author }),
            )
          : undefined;
      if (isApplied(outcome)) consignment.outcome = 'again';
      else if (outcome !== 'again') {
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
function noteSaves(consignments: readonly EditorBatch[]): Map<Draft, boolean> {
  const saves = new Map<Draft, boolean>();
  for (const { editor, drafts, parcels, outcome } of consignments) {
    drafts.forEach((draft, i) => {
      const planned = draft.document!;
      const exact = isOnDisk(parcels[i]!);
      const saved = exact || (isApplied(outcome) && outcome.saved);
      saves.set(draft, saved);
      if (saved) parcels[i]!.overlay.saved(planned.content.text);
      else
        draft.notes.add(
          `The edit is in ${editor.name}'s buffer, which is not saved, so the disk is behind.${isApplied(outcome) && outcome.message ? ` ${outcome.message}` : ''}`,
        );
      if (saved && !exact)
        draft.notes.add(`${editor.name} saved other bytes than stet planned, so the version has moved on.`);
    });
  }
  return saves;
}

function writeOf({ place, before, document, permissions, movedFrom }: Draft): Write {
  const unchanged = movedFrom && document?.content.version === movedFrom.before.disk?.content.version;
  return {
    path: place.real,
    before: before.disk && entryOf(before.disk),
    after: document && entryOf(document),
    permissions,
    sameAs: unchanged ? movedFrom.place.real : undefined,
  };
}

function landingOf(
  { root }: Workspace,
  { about, key, drafts }: Planned,
  folders: readonly string[],
  saves?: ReadonlyMap<Draft, boolean>,
): { stored: Landing; result: EditResult } {
  const result = answer(drafts, about.id, false);
  drafts.forEach((draft, i) => saves?.has(draft) && (result.documents[i]!.saved = saves.get(draft)));
  const files = drafts
    .filter((draft) => draft.isChanged)
    .map(({ place, before, document, movedFrom }): RecordedFile => {
      const { mode, uid, gid } = before.stats ?? {};
      return {
        path: shownPath(root, place.real),
        before: before.document?.content.version ?? null,
        after: document?.content.version ?? null,
        from: movedFrom && shownPath(root, movedFrom.place.real),
        permissions: mode !== undefined && (!document || movedFrom) ? { mode, uid, gid } : undefined,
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
  { documents, archive }: Workspace,
  { about, drafts }: Planned,
  consignments: readonly EditorBatch[],
): void {
  for (const draft of drafts.filter((draft) => draft.isChanged)) {
    const { place, before, document, base, changes } = draft;
    const inEditor = consignments.some((consignment) => consignment.drafts.includes(draft));
    documents.install(
      {
        real: place.real,
        before: before.document,
        after: document,
        author: about.author,
        transaction: about.id,
        changes: base === before.document ? changes : undefined,
      },
      !inEditor,
    );
    for (const version of [before.document, document])
      if (version) archive.note(place.real, version.content.version);
  }
}
