// A three-way merge by lines. Each of our changes goes to its own place in their text, or it is a conflict.
import type { Source } from '../syntax/source.ts';
import { bare, indentOf, isBlank, isSetting } from '../text/blocks.ts';
import { applyChanges, insertedSpans, ordered, overlaps, type Change } from '../text/changes.ts';
import { diffLists, type Difference } from '../text/diff.ts';
import { splitLines, type Span } from '../text/lines.ts';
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
  let fromOurs: Places | undefined;
  const carried: Carried[] = [];
  for (const difference of alongBlocks(baseLines, ourLines, differences)) {
    const { aFrom, aTo, bFrom, bTo } = difference;
    const insert = ourLines.slice(bFrom, bTo).join('');
    const change = { from: base.lines.start(aFrom + 1), to: base.lines.start(aTo + 1), insert };
    const span = placeOf(places, change);
    const isMade = (): boolean => {
      if (insert === '') return !span && places.diff.some((theirs) => isSameChange(theirs, change));
      const own = base.withText(ours);
      const from = own.lines.start(bFrom + 1);
      return !!(fromOurs ??= new Places(own, theirs)).lines({ from, to: from + insert.length });
    };
    if ((!span || aFrom === aTo) && isMade()) continue;
    if (!span || !fits(base, change, theirs, { ...span, insert })) return conflictOf(places, change, span);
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

/** False if a change would join two lines, or take a block's head from lines that they have put under it. */
function fits(base: Source, was: Change, { text, lines }: Source, { from, to, insert }: Change): boolean {
  if (insert !== '' && from > 0 && text[from - 1] !== '\n') return false;
  if (insert !== '') return insert.endsWith('\n') || to === text.length;
  const head = splitLines(text.slice(from, to)).find((line) => !isBlank(line));
  const isUnder = (line: string): boolean => !!head && !isBlank(line) && indentOf(line) > indentOf(head);
  const wasUnder = was.to < base.text.length && isUnder(base.lines.line(base.lines.numberAt(was.to)));
  return wasUnder || to === text.length || !isUnder(lines.line(lines.numberAt(to)));
}

function conflictOf({ diff }: Places, change: Span, span: Span | undefined): Conflict {
  const touching = diff.findIndex(({ from, to }) => from <= change.to && change.from <= to);
  const overlapping = diff.findIndex((theirs) => overlaps(theirs, change));
  const nearest = diff.findLastIndex(({ from }) => from <= change.from);
  const index = [overlapping, touching, nearest].find((found) => found >= 0) ?? 0;
  return { conflict: span ?? insertedSpans(diff)[index] ?? { from: 0, to: 0 } };
}

/** A diff spells a change in the fewest lines. This spells it so that each part stays right wherever blocks go. */
function alongBlocks(
  a: readonly string[],
  b: readonly string[],
  differences: readonly Difference[],
): Difference[] {
  const whole = joinMoves(a, b, differences);
  return whole.map((difference, i) => slideUp(a, b, difference, whole[i - 1]?.aTo ?? 0));
}

/** To a diff, like blocks that changed places have only swapped names. Such a stretch is one change. */
function joinMoves(
  a: readonly string[],
  b: readonly string[],
  differences: readonly Difference[],
): Difference[] {
  if (differences.length < 2) return [...differences];
  const counts = new Map<string, number>();
  for (const line of [...a, ...b]) counts.set(bare(line), (counts.get(bare(line)) ?? 0) + 1);
  const isHead = (lines: readonly string[], at: number): boolean => counts.get(bare(lines[at]!)) === 2;
  const removedBy = new Map<string, number>();
  for (const [i, { aFrom, aTo }] of differences.entries())
    for (let at = aFrom; at < aTo; at++) if (isHead(a, at)) removedBy.set(bare(a[at]!), i);
  const reaches = differences.map((_, i) => i);
  for (const [i, { bFrom, bTo }] of differences.entries()) {
    for (let at = bFrom; at < bTo; at++) {
      const other = removedBy.get(bare(b[at]!)) ?? i;
      const first = Math.min(i, other);
      if (!isPureMove(differences[other]!, differences[i]!))
        reaches[first] = Math.max(reaches[first]!, i, other);
    }
  }
  const joined: Difference[] = [];
  for (let i = 0; i < differences.length; i++) {
    const { aFrom, bFrom } = differences[i]!;
    for (let reach = reaches[i]!; i < reach;) reach = Math.max(reach, reaches[++i]!);
    joined.push({ ...differences[i]!, aFrom, bFrom });
  }
  return joined;
}

/** Several lines that are taken out in one place and put in at another. */
function isPureMove(removal: Difference, addition: Difference): boolean {
  const size = removal.aTo - removal.aFrom;
  const isPure = removal.bFrom === removal.bTo && addition.aFrom === addition.aTo;
  return isPure && size > 1 && size === addition.bTo - addition.bFrom;
}

/** Lines that are only added or only removed can often start higher. They start at the outermost head. */
function slideUp(
  a: readonly string[],
  b: readonly string[],
  difference: Difference,
  floor: number,
): Difference {
  const { aFrom, aTo, bFrom, bTo } = difference;
  if (aFrom < aTo && bFrom < bTo) return difference;
  const [lines, from, to] = aFrom < aTo ? [a, aFrom, aTo] : [b, bFrom, bTo];
  const depth = (by: number): number => {
    const line = bare(lines[from - by]!);
    return line === '' ? Infinity : indentOf(line) + (isSetting(line) ? 0.5 : 0);
  };
  let best = 0;
  for (let by = 1; aFrom - by >= floor && lines[from - by] === lines[to - by]; by++)
    if (depth(by) < depth(best)) best = by;
  return { aFrom: aFrom - best, aTo: aTo - best, bFrom: bFrom - best, bTo: bTo - best };
}
