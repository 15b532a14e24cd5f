// Finds what differs between two texts, in bounded time. At worst the differences are larger than need be.
import { diffArrays } from 'diff';
import type { Change, ChangeSet } from './changes.ts';
import { Lines, lineStart, splitLines, splitsCharacter } from './lines.ts';
import { countWhile } from './lists.ts';

/** Items `[aFrom, aTo)` of one list were replaced by items `[bFrom, bTo)` of the other. */
export interface Difference {
  readonly aFrom: number;
  readonly aTo: number;
  readonly bFrom: number;
  readonly bTo: number;
}

/** Past this many edits between two anchors, the stretch counts as wholly replaced. */
const MAX_EDITS = 400;
/** Stretches longer than this are first cut at the items that each side holds just once. */
const ANCHOR_ABOVE = 64;
/** In characters. A longer text is cut at the stretches that are equal, before it is split into lines. */
const CUT_ABOVE = 50_000;
/** In characters: the block of lines at which a long text is halved. */
const BLOCK = 1024;

/** The runs in which two lists differ, in order. */
export function diffLists(a: readonly string[], b: readonly string[]): Difference[] {
  const whole = trim(a, b, { aFrom: 0, aTo: a.length, bFrom: 0, bTo: b.length });
  const long = whole.aTo - whole.aFrom + whole.bTo - whole.bFrom > ANCHOR_ABOVE;
  return (long ? betweenAnchors(a, b, whole) : [whole]).flatMap((part) => shortest(a, b, trim(a, b, part)));
}

function trim(a: readonly string[], b: readonly string[], part: Difference): Difference {
  let { aFrom, aTo, bFrom, bTo } = part;
  for (; aFrom < aTo && bFrom < bTo && a[aFrom] === b[bFrom]; aFrom++) bFrom++;
  for (; aFrom < aTo && bFrom < bTo && a[aTo - 1] === b[bTo - 1]; aTo--) bTo--;
  return { aFrom, aTo, bFrom, bTo };
}

function shortest(a: readonly string[], b: readonly string[], part: Difference): Difference[] {
  if (part.aFrom === part.aTo || part.bFrom === part.bTo) {
    return part.aFrom === part.aTo && part.bFrom === part.bTo ? [] : [part];
  }
  const runs = diffArrays(a.slice(part.aFrom, part.aTo), b.slice(part.bFrom, part.bTo), {
    maxEditLength: MAX_EDITS,
  });
  if (!runs) return [part];
  const found: Difference[] = [];
  let { aFrom: aAt, bFrom: bAt } = part;
  let open = false;
  for (const { added, removed, count } of runs) {
    const { aFrom, bFrom } = open && (added || removed) ? found.pop()! : { aFrom: aAt, bFrom: bAt };
    if (!added) aAt += count;
    if (!removed) bAt += count;
    open = added || removed;
    if (open) found.push({ aFrom, aTo: aAt, bFrom, bTo: bAt });
  }
  return found;
}

function uniquePlaces(list: readonly string[], from: number, to: number): Map<string, number> {
  const places = new Map<string, number>();
  for (let i = from; i < to; i++) places.set(list[i]!, places.has(list[i]!) ? -1 : i);
  return places;
}

/** Patience diff: cuts a stretch at the longest ordered chain of items that are unique on both sides. */
function betweenAnchors(a: readonly string[], b: readonly string[], whole: Difference): Difference[] {
  interface Anchor {
    a: number;
    b: number;
    previous: Anchor | undefined;
  }
  const inB = uniquePlaces(b, whole.bFrom, whole.bTo);
  const tails: Anchor[] = [];
  for (const [item, aAt] of uniquePlaces(a, whole.aFrom, whole.aTo)) {
    const bAt = inB.get(item) ?? -1;
    if (aAt < 0 || bAt < 0) continue;
    const low = countWhile(tails, (tail) => tail.b < bAt);
    tails[low] = { a: aAt, b: bAt, previous: tails[low - 1] };
  }
  const parts: Difference[] = [];
  let { aTo, bTo } = whole;
  for (let anchor = tails.at(-1); anchor; anchor = anchor.previous) {
    parts.push({ aFrom: anchor.a + 1, aTo, bFrom: anchor.b + 1, bTo });
    ({ a: aTo, b: bTo } = anchor);
  }
  parts.push({ ...whole, aTo, bTo });
  return parts.reverse();
}

/** The whole-line changes that turn one text into another. */
export function diffLines(before: string, after: string): ChangeSet {
  if (before === after) return [];
  return Math.min(before.length, after.length) > CUT_ABOVE
    ? diffLong(before, after)
    : diffShort(before, after);
}

/** Whole-line changes, with each that keeps its number of lines cut into one for each line. */
export function lineByLine(text: string, changes: ChangeSet): ChangeSet {
  return changes.flatMap((change) => {
    const old = splitLines(text.slice(change.from, change.to));
    const fresh = splitLines(change.insert);
    if (old.length !== fresh.length) return [change];
    let to = change.from;
    return old.map((line, i) => {
      to += line.length;
      return { from: to - line.length, to, insert: fresh[i]! };
    });
  });
}

/** Leaves out the equal start and end, and halves the rest at a block of lines that each side holds just once. */
function diffLong(before: string, after: string): ChangeSet {
  const { from: head, to, insert: fresh } = differingLines(before, after);
  const old = before.slice(head, to);
  const cut = Math.min(old.length, fresh.length) > CUT_ABOVE ? middleOf(old, fresh) : undefined;
  if (!cut) return shifted(diffShort(old, fresh), head);
  return [
    ...shifted(diffLines(old.slice(0, cut.old), fresh.slice(0, cut.fresh)), head),
    ...shifted(diffLines(old.slice(cut.old), fresh.slice(cut.fresh)), head + cut.old),
  ];
}

/** One change, from the first line that differs to the last. Finding it costs far less than splitting the texts. */
export function differingLines(before: string, after: string): Change {
  const most = Math.min(before.length, after.length);
  const from = lineStart(
    before,
    sharedLength(most, (a, b) => before.slice(a, b) === after.slice(a, b)),
  );
  const ending = (text: string, a: number, b: number): string => text.slice(text.length - b, text.length - a);
  const shared = sharedLength(most - from, (a, b) => ending(before, a, b) === ending(after, a, b));
  const opensLine = (text: string): boolean =>
    text.length - shared === from || text[text.length - shared - 1] === '\n';
  const nextLine = before.indexOf('\n', before.length - shared) + 1 || before.length;
  const tail = opensLine(before) && opensLine(after) ? shared : before.length - nextLine;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

/** For how many characters, up to `most`, two texts agree. It compares whole blocks first, which is many times faster. */
function sharedLength(most: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const block of [16_384, 128, 1])
    while (length + block <= most && agree(length, length + block)) length += block;
  return length;
}

/** A line start in the middle of one text, and the same place in the other. A block that has moved far is no guide. */
function middleOf(old: string, fresh: string): { old: number; fresh: number } | undefined {
  const at = old.indexOf('\n', old.length >> 1);
  if (at < 0 || at + BLOCK > old.length) return undefined;
  const block = old.slice(at, at + BLOCK);
  const found = fresh.indexOf(block);
  const isUnique =
    found >= 0 &&
    !fresh.includes(block, found + 1) &&
    old.indexOf(block) === at &&
    !old.includes(block, at + 1);
  return isUnique && Math.abs(found - at) < old.length / 16 ? { old: at + 1, fresh: found + 1 } : undefined;
}

function shifted(changes: ChangeSet, by: number): ChangeSet {
  return changes.map(({ from, to, insert }) => ({ from: from + by, to: to + by, insert }));
}

function diffShort(before: string, after: string): ChangeSet {
  const old = splitLines(before);
  const fresh = splitLines(after);
  const lines = new Lines(before);
  return diffLists(old, fresh).map(({ aFrom, aTo, bFrom, bTo }) => ({
    from: lines.start(aFrom + 1),
    to: lines.start(aTo + 1),
    insert: fresh.slice(bFrom, bTo).join(''),
  }));
}

/**
 * Cuts changes down to what really differs, so that a line or character that was only retyped
 * keeps its bytes: its ending, its spelling in a legacy encoding, a stray byte shown as U+FFFD.
 */
export function tighten(lines: Lines, changes: ChangeSet): ChangeSet {
  const { text } = lines;
  const tight: Change[] = [];
  changes.forEach((change, i) => {
    const floor = Math.max(changes[i - 1]?.to ?? 0, tight.at(-1)?.to ?? 0);
    const ceiling = changes[i + 1]?.from ?? text.length;
    for (const piece of byLine(lines, change, floor, ceiling)) {
      const cut = byCharacter(text, piece);
      if (cut.from < cut.to || cut.insert) tight.push(cut);
    }
  });
  return tight;
}

function byLine(lines: Lines, change: Change, floor: number, ceiling: number): Change[] {
  const { text } = lines;
  if (!text.slice(change.from, change.to).includes('\n')) return [change];
  // Whole lines are compared where the neighbouring changes leave room, so each keeps its own ending.
  const from = Math.max(floor, lines.start(lines.numberAt(change.from)));
  const to =
    text[change.to - 1] === '\n' ? change.to : Math.min(ceiling, lines.start(lines.numberAt(change.to) + 1));
  const old = new Lines(text.slice(from, to));
  const fresh = splitLines(text.slice(from, change.from) + change.insert + text.slice(change.to, to));
  const shown = (line: string): string => line.toWellFormed();
  return diffLists(splitLines(old.text).map(shown), fresh.map(shown)).flatMap(
    ({ aFrom, aTo, bFrom, bTo }) => {
      const piece = (first: number, last: number, insert: string): Change => ({
        from: from + old.start(first + 1),
        to: from + old.start(last + 1),
        insert,
      });
      if (aTo - aFrom !== bTo - bFrom) return [piece(aFrom, aTo, fresh.slice(bFrom, bTo).join(''))];
      return fresh.slice(bFrom, bTo).map((line, i) => piece(aFrom + i, aFrom + i + 1, line));
    },
  );
}

function byCharacter(text: string, change: Change): Change {
  const { insert } = change;
  const old = text.slice(change.from, change.to);
  const shown = old.toWellFormed();
  const same = (i: number, j: number): boolean => old[i] === insert[j] || shown[i] === insert[j];
  const most = Math.min(old.length, insert.length);
  let head = 0;
  while (head < most && same(head, head)) head++;
  if (splitsCharacter(old, head) || splitsCharacter(insert, head)) head--;
  let tail = 0;
  while (tail < most - head && same(old.length - tail - 1, insert.length - tail - 1)) tail++;
  if (splitsCharacter(old, old.length - tail) || splitsCharacter(insert, insert.length - tail)) tail--;
  return { from: change.from + head, to: change.to - tail, insert: insert.slice(head, insert.length - tail) };
}
