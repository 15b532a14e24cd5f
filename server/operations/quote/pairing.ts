// Which lines of the file each line of a quote stands for.
import { diffLists } from '../../text/diff.ts';
import { Lines } from '../../text/lines.ts';
import { counterparts } from './likeness.ts';
import type { Fit } from './quote.ts';

/** Lines `[from, to)` of the quote stand for lines `[start, end)` of the match. Either run may be empty. */
export interface LinePair {
  readonly from: number;
  readonly to: number;
  readonly start: number;
  readonly end: number;
}

const single = (from: number, start: number): LinePair => ({ from, to: from + 1, start, end: start + 1 });
const filled = (lines: readonly string[]): number[] =>
  lines.flatMap((line, i) => (line.trim() === '' ? [] : [i]));

/** Pairs that cover every line of both, in order. `real` is the text of `fit`. */
export function pairLines(old: readonly string[], real: readonly string[], fit: Fit): LinePair[] {
  const anchors = anchorsOf(old, real, fit);
  const pairs: LinePair[] = [];
  let from = 0;
  let start = 0;
  for (const anchor of anchors) {
    for (const pair of pairUnanchored(old, real, { from, to: anchor.from, start, end: anchor.start }))
      pairs.push(pair);
    pairs.push(anchor);
    from = anchor.to;
    start = anchor.end;
  }
  // What follows the last newline is the start of the next line, on both sides.
  const ended = from < old.length && start < real.length && old.at(-1) === '' && real.at(-1) === '';
  const rest = { from, to: old.length - Number(ended), start, end: real.length - Number(ended) };
  return pairs.concat(pairUnanchored(old, real, rest), ended ? [single(rest.to, rest.end)] : []);
}

/** The pairs that are certain. */
function anchorsOf(old: readonly string[], real: readonly string[], fit: Fit): LinePair[] {
  if (fit.links) return linked(real, fit);
  return fit.adopted ? alike(old, real) : inStep(old, real);
}

function inStep(old: readonly string[], real: readonly string[]): LinePair[] {
  const theirs = filled(real);
  return filled(old)
    .slice(0, theirs.length)
    .map((line, i) => single(line, theirs[i]!));
}

function linked(real: readonly string[], fit: Fit): LinePair[] {
  const found = new Lines(real.join('\n'));
  const pairs: LinePair[] = [];
  for (const link of fit.links!) {
    const [from, to] = link.quoted;
    const [start, end] = found.covering({ from: link.real.from - fit.from, to: link.real.to - fit.from });
    pairs.push({ from: from - 1, to, start: start - 1, end });
  }
  return pairs;
}

/** Equal lines, and between them the lines that resemble each other. */
function alike(old: readonly string[], real: readonly string[]): LinePair[] {
  const ours = filled(old);
  const theirs = filled(real);
  const a = ours.map((line) => old[line]!.trim());
  const b = theirs.map((line) => real[line]!.trim());
  const pairs: LinePair[] = [];
  let i = 0;
  let j = 0;
  for (const { aFrom, aTo, bFrom, bTo } of diffLists(a, b)) {
    while (i < aFrom) pairs.push(single(ours[i++]!, theirs[j++]!));
    for (const [x, y] of counterparts(a.slice(aFrom, aTo), b.slice(bFrom, bTo))) {
      pairs.push(single(ours[aFrom + x]!, theirs[bFrom + y]!));
    }
    i = aTo;
    j = bTo;
  }
  while (i < a.length) pairs.push(single(ours[i++]!, theirs[j++]!));
  return pairs;
}

/** Pairs the blank lines, comments and unlike lines between two anchors. */
function pairUnanchored(old: readonly string[], real: readonly string[], run: LinePair): LinePair[] {
  if (run.from === run.to && run.start === run.end) return [];
  const a = old.slice(run.from, run.to).map((line) => line.trim());
  const b = real.slice(run.start, run.end).map((line) => line.trim());
  const pairs: LinePair[] = [];
  let i = 0;
  let j = 0;
  const take = (ours: number, theirs: number): void => {
    pairs.push({
      from: run.from + i,
      to: run.from + i + ours,
      start: run.start + j,
      end: run.start + j + theirs,
    });
    i += ours;
    j += theirs;
  };
  for (const { aFrom, aTo, bTo } of diffLists(a, b)) {
    while (i < aFrom) take(1, 1);
    while (i < aTo && a[i] === '') take(1, 0);
    while (j < bTo && b[j] === '') take(0, 1);
    if (i < aTo && j < bTo && aTo - i !== bTo - j) take(aTo - i, bTo - j);
    while (i < aTo || j < bTo) take(i < aTo ? 1 : 0, j < bTo ? 1 : 0);
  }
  while (i < a.length) take(1, 1);
  return pairs;
}
