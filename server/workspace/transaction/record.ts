// What a commit leaves behind: its answer, its entries in the history, and the new versions of its documents.
import type { EditResult } from '../../protocol/results.ts';
import { shownPath } from '../access.ts';
import type { CommitRecord, RecordedFile, RequestKey, Transaction } from '../history/transactions.ts';
import type { Parts } from '../parts.ts';
import { mayOverwrite, writesFor, type EditorBatch } from './batches.ts';
import type { Draft } from './drafts.ts';
import { answer } from './result.ts';

export interface PendingCommit {
  readonly about: Pick<Transaction, 'id' | 'author' | 'label' | 'undoes' | 'accepts'>;
  readonly key: RequestKey | undefined;
  /** Every document that the answer shows, changed or not. */
  readonly drafts: readonly Draft[];
  /** It counts until the first editor or file is changed. */
  readonly signal?: AbortSignal;
}

export function recordOf(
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

/** Unsaved text that was saved with an edit is a transaction of the editor's, so that it can be undone too. */
export function recordOverwrites(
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

export function announce(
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
