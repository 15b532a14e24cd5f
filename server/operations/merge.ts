// A three-way merge by lines. Each of our changes goes to its own place in their text, or it is a conflict.
import type { Source } from '../syntax/source.ts';
import { bare, hasWord } from '../text/blocks.ts';
import { applyChanges, insertedSpans, ordered, overlaps, type Change } from '../text/changes.ts';
import { diffLists, type Difference } from '../text/diff.ts';
import { splitLines, type Span } from '../text/lines.ts';
import { alongBlocks } from './along-blocks.ts';
import { fits } from './fit.ts';
import { Places } from './places.ts';

/** One of our changes, as a span of their text. `difference` has its lines in the base and in our text. */
export interface Carried extends Change {
  readonly difference: Difference;
}

/** A conflict is named by its span in their text. */
export interface Conflict {
  readonly conflict: Span;
}

export function mergeLines(base: Source, ours: string, theirs: Source): { text: string } | Conflict {
  const changes = carryChanges(base, ours, theirs, diffLists(splitLines(base.text), splitLines(ours)));
  return 'conflict' in changes ? changes : { text: applyChanges(theirs.text, changes) };
}

/** `differences` lead from the lines of `base` to `ours`. Those that they have made too are left out. */
export function carryChanges(
  base: Source,
  ours: string,
  theirs: Source,
  differences: readonly Difference[],
): Carried[] | Conflict {
  const places = new Places(base, theirs);
  const baseLines = splitLines(base.text);
  const ourLines = splitLines(ours);
  const own = base.withText(ours);
  let fromOurs: Places | undefined;
  let between: { forward: Places; back: Places } | undefined;
  const placesBetween = (): NonNullable<typeof between> =>
    (between ??= { forward: new Places(base, own), back: new Places(own, base) });
  const carried: Carried[] = [];
  for (const difference of alongBlocks(baseLines, ourLines, differences, placesBetween)) {
    const { aFrom, aTo, bFrom, bTo } = difference;
    const insert = ourLines.slice(bFrom, bTo).join('');
    const change = { from: base.lines.start(aFrom + 1), to: base.lines.start(aTo + 1), insert };
    const span = placeOf(places, change);
    const isMade = (): boolean => {
      const kept = new Set(ourLines.slice(bFrom, bTo).map(bare));
      const removed = baseLines.slice(aFrom, aTo).filter((line) => hasWord(line) && !kept.has(bare(line)));
      if (removed.length > 0 && !places.hasLost(removed)) return false;
      if (insert === '') return !span && places.diff.some((theirs) => isSameChange(theirs, change));
      const from = own.lines.start(bFrom + 1);
      return !!(fromOurs ??= new Places(own, theirs)).lines({ from, to: from + insert.length });
    };
    if ((!span || aFrom === aTo) && isMade()) continue;
    if (!span || !fits(places, change, span)) return conflictOf(places, change, span);
    carried.push({ ...span, insert, difference });
  }
  const changes = ordered(carried);
  const clash = changes.find((change, i) => i > 0 && overlaps(change, changes[i - 1]!));
  return clash ? { conflict: clash } : changes;
}

function placeOf(places: Places, change: Change): Span | undefined {
  if (change.from < change.to) return places.lines(change);
  const at = places.gap(change.from, change.insert);
  return at === undefined ? undefined : { from: at, to: at };
}

const isSameChange = (a: Change, b: Change): boolean =>
  a.from === b.from && a.to === b.to && a.insert === b.insert;

function conflictOf({ diff }: Places, change: Span, span: Span | undefined): Conflict {
  const touching = diff.findIndex(({ from, to }) => from <= change.to && change.from <= to);
  const overlapping = diff.findIndex((theirs) => overlaps(theirs, change));
  const nearest = diff.findLastIndex(({ from }) => from <= change.from);
  const index = [overlapping, touching, nearest].find((found) => found >= 0) ?? 0;
  return { conflict: span ?? insertedSpans(diff)[index] ?? { from: 0, to: 0 } };
}
