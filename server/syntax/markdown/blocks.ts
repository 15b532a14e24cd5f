// Cuts a document into blocks that parse by themselves, so that a change costs only the blocks it touches.
import { growth, type ChangeSet } from '../../text/changes.ts';
import { OutOfTime } from '../../text/deadline.ts';
import { lineEnd, type Span } from '../../text/lines.ts';
import { withoutMarkers } from '../conflicts/markers.ts';
import { timeLimit, worthRetrying, type Timed } from '../time-limit.ts';
import type { Analysis, Source } from '../source.ts';
import { runFor } from '../../text/turns.ts';
import { inSlices } from '../yielding.ts';
import { runsFrom } from './excerpt.ts';
import { readRuns, type Mark } from './marks.ts';
import { scanBlock } from './scan.ts';

/** Whole lines. The offsets of its marks are relative to its start. */
export interface Block extends Span {
  readonly marks: readonly Mark[];
}

/** How many lines remark reads at a time. Its cost grows faster than its input. */
const WINDOW = 200;
const FRONT_MATTER =
  /^(?:---[ \t]*\n(?:[^]*?\n)??(?:---|\.\.\.)|\+\+\+[ \t]*\n(?:[^]*?\n)??\+\+\+)[ \t]*(?:\n|$)/;

interface Attempt {
  readonly blocks: readonly Block[];
  /** The length of the text on which parsing gave up. There are then no blocks. */
  readonly failedLength?: number;
  /** The text was read without the markers of its merge conflicts, so no later reading builds on it. */
  readonly isMasked?: boolean;
}

const attempts: Analysis<Attempt> = {
  compute(source) {
    const text = withoutMarkers(source);
    return { ...attempt(text, []), isMasked: text !== source.text };
  },
  update(source, earlier, changes) {
    const { text } = source;
    if (earlier.isMasked || withoutMarkers(source) !== text) return attempts.compute(source);
    return earlier.failedLength === undefined || worthRetrying(earlier.failedLength, text)
      ? attempt(text, untouched(text, earlier.blocks, changes))
      : earlier;
  },
};

export const blocks: Analysis<readonly Block[]> = { compute: (source) => source.get(attempts).blocks };

/** Whether a document takes too long to parse, so that nothing is known of it. */
export function isUnparsed(source: Source): boolean {
  return source.get(attempts).failedLength !== undefined;
}

function attempt(text: string, known: readonly Block[]): Attempt {
  return inSlices(attempts, text, function* () {
    try {
      return { blocks: yield* cut(text, bodyStart(text), known) };
    } catch (error) {
      // remark recurses, so endless nesting may exhaust the stack before the time.
      if (error instanceof OutOfTime || error instanceof RangeError)
        return { blocks: [], failedLength: text.length };
      throw error;
    }
  });
}

/** The marks of a piece of Markdown that has no front matter. */
export function marksOf(text: string): Mark[] {
  return placedMarks(runFor(Infinity, cut(text, 0, [])).value!);
}

/** The marks of some blocks, with offsets from the start of the text. */
export function placedMarks(all: readonly Block[]): Mark[] {
  const marks: Mark[] = [];
  for (const block of all) for (const mark of block.marks) marks.push(moved(mark, block.from));
  return marks;
}

/** Where the text after any front matter starts. */
export function bodyStart(text: string): number {
  return FRONT_MATTER.exec(text)?.[0].length ?? 0;
}

function moved<S extends Span>(span: S, by: number): S {
  return by === 0 ? span : { ...span, from: span.from + by, to: span.to + by };
}

/** The blocks that no change touched, where they now stand. The line after a block decides where it ends. */
function untouched(text: string, earlier: readonly Block[], changes: ChangeSet): Block[] {
  const kept: Block[] = [];
  let next = 0;
  let shift = 0;
  for (const block of earlier) {
    for (; next < changes.length && changes[next]!.to < block.from; next++) shift += growth(changes[next]!);
    const change = changes[next]?.from ?? Infinity;
    if (change > block.to && change + shift > lineEnd(text, block.to + shift)) kept.push(moved(block, shift));
  }
  return kept;
}

/** It yields after each block that it has to read. */
function* cut(text: string, start: number, known: readonly Block[]): Generator<void, Block[]> {
  const all: Block[] = [];
  const timed = timeLimit();
  let unsure = text.includes('\r') ? Infinity : start;
  let next = 0;
  for (let at = start; at < text.length; at = all.at(-1)!.to) {
    while (next < known.length && known[next]!.from < at) next++;
    if (known[next]?.from === at) {
      all.push(known[next]!);
      continue;
    }
    const scanned = at < unsure ? { unsure } : timed(0, () => scanBlock(text, at));
    if ('marks' in scanned) all.push({ from: at, ...scanned });
    else {
      ({ unsure } = scanned);
      const expected = Math.min(known[next]?.from ?? Infinity, unsure);
      for (const block of readBlocks(text, at, expected, timed)) all.push(block);
    }
    yield;
  }
  return all;
}

/** One or more whole blocks from `from`. They will likely end at `expected`. */
function readBlocks(text: string, from: number, expected: number, timed: Timed): Block[] {
  for (let most = WINDOW, last = expected; ; last = Infinity) {
    const runs = runsFrom(text, from, most, last);
    const { marks, restarts } = readRuns(text, runs, timed);
    if (runs.at(-1)!.to + 1 >= text.length) restarts.push(text.length);
    let next = 0;
    const read = restarts.map((to, i) => {
      const start = restarts[i - 1] ?? from;
      const own: Mark[] = [];
      for (; next < marks.length && marks[next]!.from < to; next++) own.push(moved(marks[next]!, -start));
      return { from: start, to, marks: own };
    });
    if (read.length > 0) return read;
    most = runs.length * 4;
  }
}
