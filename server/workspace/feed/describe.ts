// A change as the feed reports it: with its author, its diff and the symbols that it touches.
import { resolve } from 'node:path';
import { lstatOf } from '../../disk/files.ts';
import { unlessDamaged } from '../../disk/readable.ts';
import { briefDiff, touchedSymbols } from '../../operations/view.ts';
import type { FeedChange } from '../../protocol/results.ts';
import { diffLines } from '../../text/diff.ts';
import { shownPath } from '../access.ts';
import type { DocumentChange } from '../documents/change.ts';
import type { History, Transaction } from '../history/transactions.ts';

/** In characters. */
const DIFF_BUDGET = 2000;
/** The changes of a longer file name no symbols, since all later changes would wait for its parse. */
const NAMED_CHARACTERS = 1_000_000;

interface DescribeParts {
  readonly root: string;
  readonly history: History;
}

export function describeChange(parts: DescribeParts, change: DocumentChange): FeedChange {
  const { real, kind, version, author, transaction } = change;
  const recorded = author === undefined ? transactionBehind(parts, change) : undefined;
  return {
    path: shownPath(parts.root, real),
    kind,
    version,
    author: author ?? recorded?.author ?? 'outside',
    transaction: transaction ?? recorded?.id,
    ...diffOf(change),
  };
}

/** Nothing for a binary file, or when the text of either side is not known. */
function diffOf({ kind, before, after, changes }: DocumentChange): Pick<FeedChange, 'diff' | 'symbols'> {
  const either = before ?? after;
  if (!either || (kind === 'changed' && !(before && after))) return {};
  if (before?.content.binary || after?.content.binary) return {};
  const old = before?.source ?? either.source.withText('');
  const fresh = after?.source ?? either.source.withText('');
  const differing = (kind === 'changed' && changes) || diffLines(old.text, fresh.text);
  const isNamed = Math.max(old.text.length, fresh.text.length) <= NAMED_CHARACTERS;
  return {
    diff: briefDiff(old, fresh, differing, DIFF_BUDGET).diff,
    symbols: isNamed ? touchedSymbols(old, fresh, differing) : undefined,
  };
}

/** The history knows of another stet process's edits, and of edits made through another hard link to the file. */
function transactionBehind(
  { root, history }: DescribeParts,
  { real, before, version }: DocumentChange,
): Transaction | undefined {
  const own = shownPath(root, real);
  const stats = unlessDamaged(() => lstatOf(real), undefined);
  const isFile = (path: string): boolean =>
    path === own || (!!stats && stats.nlink > 1 && lstatOf(resolve(root, path))?.ino === stats.ino);
  return unlessDamaged(() => history.latestThatMade(isFile, before?.content.version, version), undefined);
}
