// Keeps the unreviewed changes in a file, so that the next daemon has them. Their texts are in the history.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { bytesOf, succeeds } from '../../disk/files.ts';
import { unlessDamaged } from '../../disk/readable.ts';
import { Content } from '../../text/content.ts';
import { Lines } from '../../text/lines.ts';
import type { History } from '../history/transactions.ts';
import type { Review, ReviewedFile } from './review.ts';

const FORMAT = 1;
const SAVE_MS = 250;

interface Stored {
  readonly format: number;
  readonly files: (Omit<ReviewedFile, 'lines'> & { readonly real: string; readonly length: number })[];
}

/** Loads what the last daemon left at `path`, and keeps that up to date. Gives the function that saves at once. */
export function storeReview(review: Review, history: History, path: string): () => void {
  /** Each file as its last transaction left it. The history does not hold what was typed since. */
  const recorded = new Map(unlessDamaged(() => load(history, path), []));
  for (const [real, file] of recorded) review.files.set(real, file);
  let timer: NodeJS.Timeout | undefined;

  const save = (): void => {
    if (!timer) return;
    clearTimeout(timer);
    timer = undefined;
    const files: Stored['files'] = [];
    for (const [real, { lines, ...file }] of recorded) {
      const now = review.files.get(real);
      const ids = new Set(now?.hunks.map(({ id }) => id));
      const hunks = file.hunks.filter(({ id }) => ids.has(id));
      if (now) files.push({ ...file, hunks, whole: now.whole, real, length: lines.text.length });
      else recorded.delete(real);
    }
    succeeds(() => {
      if (files.length === 0) return rmSync(path, { force: true });
      writeFileSync(`${path}.new`, JSON.stringify({ format: FORMAT, files }), { mode: 0o600 });
      renameSync(`${path}.new`, path);
    });
  };

  review.listen({
    changed: () => void (timer ??= setTimeout(save, SAVE_MS).unref()),
    committed({ changes }) {
      for (const { real } of changes) if (review.files.has(real)) recorded.set(real, review.files.get(real)!);
    },
  });
  return save;
}

function load(history: History, path: string): [string, ReviewedFile][] {
  const stored = JSON.parse(bytesOf(path)?.toString() ?? 'null') as Stored | null;
  if (stored?.format !== FORMAT) return [];
  return stored.files.flatMap(({ real, length, ...file }): [string, ReviewedFile][] => {
    const bytes = history.bytesOf(file.version ?? file.whole?.version ?? '');
    const text = bytes && Content.decode(bytes).text;
    // In another guess at the encoding, the hunks would lie elsewhere.
    return text?.length === length ? [[real, { ...file, lines: new Lines(text) }]] : [];
  });
}
