// Where the files of an earlier transaction are now. A path is no proof: another file may have taken it.
import { resolve } from 'node:path';
import { lstatOf } from '../../disk/files.ts';
import type { History, RecordedFile, Transaction } from './transactions.ts';

export interface FollowedFile extends RecordedFile {
  /** Set if a later transaction deleted this file, or moved it where an undo cannot follow. `path` may hold another. */
  readonly displaced?: { readonly by: string; readonly exists: boolean };
}

/** What one transaction did to the paths of files that were there before it. */
interface Displacement extends Pick<Transaction, 'id' | 'undoes'> {
  /** Each path that a file left, with where it went: nowhere, if it was deleted or replaced. */
  readonly left: ReadonlyMap<string, string | undefined>;
}

/** A transaction's files, under the paths that later transactions have moved them to. */
export function followMoves(
  { root, history }: { root: string; history: History },
  { id, files }: Transaction,
): FollowedFile[] {
  const later = displacementsSince(history, id);
  const origins = new Set(files.map(({ from }) => from));
  const traced = files.map((file) => {
    const { path, by } = file.after === null ? { path: file.path, by: undefined } : trace(file.path, later);
    if (path === file.path) return { followed: file, stayed: file };
    const exists = path !== undefined && !!lstatOf(resolve(root, path));
    const stayed = { ...file, displaced: { by: by!, exists } };
    // Its path is also to get back another file, which it replaced or which moved away.
    const sharesPath = origins.has(file.path) || (file.from !== undefined && file.before !== null);
    return { followed: exists && !sharesPath ? { ...file, path } : stayed, stayed };
  });
  // One may have moved to a path that the undo needs for another.
  const areDistinct = new Set(traced.map(({ followed }) => followed.path)).size === files.length;
  return traced.map(({ followed, stayed }) => (areDistinct ? followed : stayed));
}

/** Oldest first. Undos are among them, so a move and its undo cancel out. */
function displacementsSince(history: History, since: string): Displacement[] {
  const found: Displacement[] = [];
  for (const { transaction } of history.transactions()) {
    const { id, undoes, files } = transaction;
    if (id === since) break;
    const left = new Map<string, string | undefined>();
    for (const { path, after, from } of files)
      if (after === null || from !== undefined) left.set(path, undefined);
    for (const { path, from } of files) if (from !== undefined) left.set(from, path);
    if (left.size > 0 || undoes) found.push({ id, undoes, left });
  }
  return found.reverse();
}

/** The path of a file that still exists, and the last transaction that moved or removed it. */
function trace(start: string, later: readonly Displacement[]): { path?: string; by?: string } {
  let path = start;
  let by: string | undefined;
  let isGone = false;
  for (const { id, undoes, left } of later) {
    if (isGone) isGone = undoes !== by;
    else if (left.has(path)) {
      isGone = left.get(path) === undefined;
      path = left.get(path) ?? path;
      by = id;
    }
  }
  return isGone ? { by } : { path, by };
}
