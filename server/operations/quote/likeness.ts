// How alike two texts are, their spacing aside.
import { distance } from 'fastest-levenshtein';
import { diffLists } from '../../text/diff.ts';

/** Texts longer than this are compared line by line. */
const WHOLE_UP_TO = 3000;

const PIECE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}\p{M}_]+|[ \t]+|[^]/gu;

/** Words, runs of spaces, and single marks. */
export function piecesOf(text: string): string[] {
  return text.match(PIECE) ?? [];
}

const bare = (text: string): string => text.replace(/\s+/g, '');

/** About how many characters must change to make one text the other. */
export function distanceOf(a: string, b: string): number {
  const x = bare(a);
  const y = bare(b);
  if (Math.max(x.length, y.length) <= WHOLE_UP_TO) return distance(x, y);
  const partsOf = (text: string): string[] => text.split(/(?<=[\n;])/).map(bare);
  const xs = partsOf(a);
  const ys = partsOf(b);
  return diffLists(xs, ys).reduce((sum, { aFrom, aTo, bFrom, bTo }) => {
    const p = xs.slice(aFrom, aTo).join('');
    const q = ys.slice(bFrom, bTo).join('');
    const longer = Math.max(p.length, q.length);
    return sum + (longer <= WHOLE_UP_TO ? distance(p, q) : longer);
  }, 0);
}

/** From 0 to 1. */
export function similarityOf(a: string, b: string): number {
  return Math.max(0, 1 - distanceOf(a, b) / Math.max(bare(a).length, bare(b).length, 1));
}

/** Below this similarity, a quote is mostly invented. */
export const NEAR = 0.7;
/** So many characters are a slip, however short the quote. */
const SLIP = 2;

export function isSlip(a: string, b: string): boolean {
  return distanceOf(a, b) <= SLIP;
}

export function isNear(a: string, b: string): boolean {
  return similarityOf(a, b) >= NEAR || isSlip(a, b);
}

/** How many lines ahead a line's counterpart is looked for. */
const REACH = 12;
const ALIKE = 0.55;

/** The lines of `a` that have a counterpart in `b`, as pairs of indexes in order. */
export function counterparts(a: readonly string[], b: readonly string[]): [number, number][] {
  const pairs: [number, number][] = [];
  const likeness = (i: number, j: number): number => similarityOf(a[i]!.slice(0, 300), b[j]!.slice(0, 300));
  let next = 0;
  for (let i = 0; i < a.length; i++) {
    let best = -1;
    let score = ALIKE;
    for (let j = next; j < Math.min(b.length, next + REACH); j++) {
      const found = bare(a[i]!) === '' || bare(b[j]!) === '' ? 0 : likeness(i, j);
      if (found <= score) continue;
      best = j;
      score = found;
    }
    const rivals = Array.from({ length: Math.min(REACH, a.length - i - 1) }, (_, k) => i + 1 + k);
    if (best < 0 || rivals.some((rival) => likeness(rival, best) > score)) continue;
    pairs.push([i, best]);
    next = best + 1;
  }
  return pairs;
}
