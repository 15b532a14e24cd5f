// Where the files of an earlier transaction are now.
import { resolve } from 'node:path';
import { lstatOf } from '../../disk/files.ts';
import type { History, RecordedFile, Transaction } from './transactions.ts';

/** A transaction's files, under the paths that later transactions have moved them to. */
export function followMoves(
  { root, history }: { root: string; history: History },
  { id, files }: Transaction,
): RecordedFile[] {
  const later = new Set<string | undefined>();
  const standing: Transaction[] = [];
  for (const { transaction, undone } of history.transactions()) {
    later.add(transaction.id);
    if (transaction.id === id) break;
    if (!undone && transaction.files.some(({ from }) => from !== undefined)) standing.push(transaction);
  }
  // An undo and the transaction that it took back cancel out.
  const moves = standing
    .filter(({ undoes }) => !later.has(undoes))
    .reverse()
    .map(({ files }) => new Map(files.map(({ from, path }) => [from, path])));
  const paths = new Set(files.map(({ path }) => path));
  return files.map((file) => {
    if (file.after === null) return file;
    const path = moves.reduce((at, moved) => moved.get(at) ?? at, file.path);
    const replacedAnother = file.from !== undefined && file.before !== null;
    const follows = !replacedAnother && !paths.has(path) && lstatOf(resolve(root, path));
    return follows ? { ...file, path } : file;
  });
}
