// A diff spells a change in the fewest lines, and pairs any lines that read alike. This spells it so that each part
// stays right wherever blocks go, and joins the parts that are right only together.
import { bare, depthOf, hasWord } from '../text/blocks.ts';
import type { Difference } from '../text/diff.ts';
import type { Places } from './places.ts';

/** How many lines after a difference are asked whether they are the same lines in both texts. */
const REACH = 200;

/** `differences` lead from `a` to `b`. The places are worked out only if they are needed. */
export function alongBlocks(
  a: readonly string[],
  b: readonly string[],
  differences: readonly Difference[],
  places: () => { forward: Places; back: Places },
): Difference[] {
  const whole = joinMoves(a, b, differences);
  const slid = whole.map((difference, i) => slideUp(a, b, difference, whole[i - 1]?.aTo ?? 0));
  return joinLookalikes(a, slid, places);
}

/**
 * Where a block goes and its neighbour changes, a diff may keep the end of the one as the end of the other.
 * Lines that are kept only since they look alike become part of the difference above them.
 */
function joinLookalikes(
  a: readonly string[],
  differences: readonly Difference[],
  places: () => { forward: Places; back: Places },
): Difference[] {
  const joined: Difference[] = [];
  let isOpen = false;
  for (const [i, own] of differences.entries()) {
    const { aFrom, bFrom }: Difference = isOpen ? joined.pop()! : own;
    const { aTo, bTo } = own;
    const kept = (differences[i + 1]?.aFrom ?? a.length) - aTo;
    // A line under a reworded head is not known again, and yet it is the same line.
    const isRewording = aTo - aFrom === bTo - bFrom || Math.max(aTo - aFrom, bTo - bFrom) === 1;
    const isLookalike = (by: number): boolean => {
      const { forward, back } = places();
      const [there, here] = [forward.line(aTo + by), back.line(bTo + by)];
      if (there === bTo + by || here === aTo + by) return false;
      return !isRewording || there !== undefined || here !== undefined;
    };
    const isAlone = differences.length === 1 && isRewording;
    const taken: number = isAlone ? 0 : lookalikesAt(a.slice(aTo, aTo + Math.min(kept, REACH)), isLookalike);
    isOpen =
      taken > 0 &&
      kept <= REACH &&
      i + 1 < differences.length &&
      !a.slice(aTo + taken, aTo + kept).some(hasWord);
    joined.push({ aFrom, aTo: aTo + taken, bFrom, bTo: bTo + taken });
  }
  return joined;
}

/** How many lines there are up to the last lookalike before a line that is itself. */
function lookalikesAt(lines: readonly string[], isLookalike: (index: number) => boolean): number {
  let count = 0;
  for (const [i, line] of lines.entries()) {
    if (!hasWord(line)) continue;
    if (!isLookalike(i)) break;
    count = i + 1;
  }
  return count;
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
  const depth = (by: number): number => depthOf(lines[from - by]!);
  let best = 0;
  for (let by = 1; aFrom - by >= floor && lines[from - by] === lines[to - by]; by++)
    if (depth(by) < depth(best)) best = by;
  return { aFrom: aFrom - best, aTo: aTo - best, bFrom: bFrom - best, bTo: bTo - best };
}
