// What the history learns from the recovery of a commit that was cut short, and what `status` says of it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inFolder, namesIn, statOf, succeeds } from '../../disk/files.ts';
import type { Records } from '../../disk/journal.ts';
import { DAY_MS } from '../../disk/log.ts';
import { unlessDamaged } from '../../disk/readable.ts';
import { shownPath } from '../access.ts';
import type { Root } from '../roots.ts';
import type { CommitRecord, History } from './transactions.ts';

/** A transaction that stands in part is noted this long, unless it is undone. */
const NOTED_MS = 7 * DAY_MS;
const LISTED_FILES = 5;

/** One empty file for each such transaction, so that `status` need not read the history to find none. */
const marksOf = ({ stateFolder }: Root): string => join(stateFolder, 'partial');

export function recordsOf(root: Root, history: History): Records {
  return {
    has: (record) => history.has((record as CommitRecord | undefined)?.transaction?.id),
    add: (record) => history.add((record ?? {}) as CommitRecord),
    addPart(record, paths) {
      const transaction = (record as CommitRecord | undefined)?.transaction;
      if (!transaction) return;
      const left = new Set(paths.map((path) => shownPath(root.path, path)));
      const files = transaction.files.filter(({ path }) => left.has(path));
      const label = `${transaction.label ?? 'edit'} (cut short: ${files.length} of ${transaction.files.length} files)`;
      history.add({ transaction: { ...transaction, label, files, undoes: undefined } });
      const marks = marksOf(root);
      succeeds(() => inFolder(marks, () => writeFileSync(join(marks, transaction.id), '', { mode: 0o600 })));
    },
  };
}

/** A sentence for each transaction that stands in part. */
export function partialNotes(root: Root, history: History): string[] {
  const marks = marksOf(root);
  const isRecent = (id: string): boolean => Date.now() - (statOf(join(marks, id))?.mtimeMs ?? 0) < NOTED_MS;
  const ids = new Set(unlessDamaged(() => namesIn(marks).filter(isRecent), []));
  const notes: string[] = [];
  for (const { transaction, undone } of ids.size > 0 ? history.transactions() : []) {
    if (!ids.delete(transaction.id) || undone) continue;
    const paths = transaction.files.map(({ path }) => path);
    const more = paths.length > LISTED_FILES ? ` and ${paths.length - LISTED_FILES} more` : '';
    notes.push(
      `Transaction ${transaction.id} was cut short, and stands only in ${paths.slice(0, LISTED_FILES).join(', ')}${more}. Undo it, or edit its other files.`,
    );
  }
  return notes;
}
