import { applyChanges, insertedSpans, ordered, overlaps, type Change } from './changes.ts';
import { diffLines } from './diff.ts';
import type { Span } from './lines.ts';

/** A three-way merge of two sets of changes to `base`, line by line. A conflict is named by its span in `theirs`. */
export function mergeLines(
  base: string,
  ours: string,
  theirs: string,
): { text: string } | { conflict: Span } {
  const other = diffLines(base, theirs);
  const places = insertedSpans(other);
  const own: Change[] = [];
  let next = 0;
  for (const change of diffLines(base, ours)) {
    while (next < other.length && other[next]!.to < change.from) next++;
    let made = false;
    for (let i = next; i < other.length && other[i]!.from <= change.to; i++) {
      const rival = other[i]!;
      made ||= rival.from === change.from && rival.to === change.to && rival.insert === change.insert;
      // Text put after a last line that has no newline would join that line.
      const joins =
        [change, rival].some(
          ({ to, insert }) => to === base.length && insert !== '' && !insert.endsWith('\n'),
        ) &&
        change.to === rival.to &&
        change.insert !== '' &&
        rival.insert !== '';
      if (!made && (overlaps(change, rival) || joins)) return { conflict: places[i]! };
    }
    if (!made) own.push(change);
  }
  return { text: applyChanges(base, ordered([...own, ...other])) };
}
