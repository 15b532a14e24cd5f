// What an edit answers with: the changed lines as they now stand.
import { aside, field, joined, render, say, type Message } from '../protocol/message.ts';
import type { Source } from '../syntax/source.ts';
import { enclosing } from '../syntax/structure.ts';
import { insertedSpans, type ChangeSet } from '../text/changes.ts';
import { indentOf } from '../text/indent.ts';
import { countWhile } from '../text/lists.ts';
import { counted } from '../text/plural.ts';
import { lineChanges, unifiedDiff, type Hunks, type LineChange } from '../text/unified.ts';
import { clip, estimateTokens, lineRange, listing, numbered } from './listing.ts';
import { asListings, notebookView } from './notebook/view.ts';

/** What the whole view of a one-line edit may cost, in estimated tokens. */
const ONE_LINE_BUDGET = 105;
const CONTEXT_LINES = 2;

/** `title` names the document and its version. Past `budget` tokens, places are counted and left out.
 * With `only`, the places that hold none of those changes are left out too. */
export function view(
  title: Message,
  before: Source,
  after: Source,
  changes: ChangeSet,
  budget: number,
  only: ChangeSet = changes,
): Message {
  const asCells = notebookView(title, before, after, changes, budget, view);
  if (asCells) return asCells;
  const all = lineChanges(before.lines, after.lines, changes);
  const places = only === changes ? all : holding(all, before, only);
  if (places.length === 0) return say`${title}: unchanged`;
  if (all.length === 1 && places[0]!.fresh[1] - places[0]!.fresh[0] <= 1) {
    return oneLine(
      say`${title}: ${caption(after, places[0]!)}`,
      after,
      places[0]!,
      insertedSpans(changes)[0]!.from,
    );
  }
  const blocks: Message[] = [];
  let left = budget;
  let shown = 0;
  for (const [i, place] of places.entries()) {
    if (left <= 0) {
      const rest = lineRange([place.fresh[0], Math.max(place.fresh[0], places.at(-1)!.fresh[1] - 1)]);
      blocks.push(
        say`[${places.length - i} more changed in ${rest}${aside(say`: read them by ${field('lines')}`)}]`,
      );
      break;
    }
    const first = Math.max(shown + 1, place.fresh[0] - 1);
    const last = Math.min(after.lines.count, place.fresh[1]);
    const block = [caption(after, place), listing(after.lines, [first, last], Math.max(left, 100))]
      .join('\n')
      .trimEnd();
    blocks.push(block);
    left -= estimateTokens(block);
    shown = last;
  }
  return say`${title}: ${joined(blocks, '\n')}`;
}

function holding(places: readonly LineChange[], { lines }: Source, changes: ChangeSet): LineChange[] {
  const starts = changes.map(({ from }) => lines.numberAt(from));
  return places.filter(
    ({ old: [first, end] }) => (starts[countWhile(starts, (line) => line < first)] ?? Infinity) <= end,
  );
}

function caption(after: Source, { old, fresh }: LineChange): string {
  const { lines } = after;
  const removed = old[1] - old[0];
  const what =
    fresh[1] > fresh[0]
      ? lineRange([fresh[0], fresh[1] - 1])
      : `${counted(removed, 'line')} removed ${fresh[0] > 1 ? `after line ${fresh[0] - 1}` : 'at the top'}`;
  const symbol = symbolAt(after, fresh);
  return symbol && lines.count > 0 ? `${what}, in ${clip(symbol, 60, symbol.length)}` : what;
}

/** The symbol that holds a run of lines `[first, end)`, their indent and blank edges aside. */
function symbolAt(source: Source, [first, end]: readonly [number, number]): string | undefined {
  const { lines, text } = source;
  const start = lines.start(first);
  if (end <= first) return symbolAround(source, start);
  const body = text.slice(start, lines.end(end - 1));
  const from = start + (body.trim() ? body.length - body.trimStart().length : 0);
  return enclosing(source, { from, to: from + body.trim().length });
}

/** Removed lines were in a symbol only if it holds the text on both sides of the gap. */
function symbolAround(source: Source, gap: number): string | undefined {
  const { text } = source;
  const sides = [text.slice(0, gap).trimEnd().length - 1, text.length - text.slice(gap).trimStart().length];
  if (sides[0]! < 0) return undefined;
  const [outer = '', inner = ''] = sides
    .map((from) => enclosing(source, { from, to: from }) ?? '')
    .sort((a, b) => a.length - b.length);
  return (inner.startsWith(outer) && !/\w/.test(inner.charAt(outer.length)) && outer) || undefined;
}

/** The changed line comes first in the budget, and then as much context as fits. */
function oneLine(header: Message, { lines }: Source, { fresh }: LineChange, offset: number): Message {
  let left = ONE_LINE_BUDGET - estimateTokens(render(header));
  const shown: string[] = [];
  if (fresh[1] > fresh[0]) {
    const whole = lines.line(fresh[0]);
    const line = (width: number): string =>
      numbered(fresh[0], clip(whole, width, offset - lines.start(fresh[0])));
    let width = 240 + indentOf(whole.slice(0, 80)).length;
    while (width > 16 && estimateTokens(line(width)) > left) width = Math.floor(width * 0.8);
    shown.push(line(width));
    left -= estimateTokens(line(width)) + 1;
  }
  const fits = (number: number): string | undefined => {
    if (number < 1 || number > lines.count || lines.end(number) - lines.start(number) > 400) return undefined;
    const line = numbered(number, lines.line(number));
    const cost = estimateTokens(line) + 1;
    if (cost > left) return undefined;
    left -= cost;
    return line;
  };
  let up = true;
  let down = true;
  for (let step = 0; step < CONTEXT_LINES; step++) {
    const above: string | undefined = up ? fits(fresh[0] - 1 - step) : undefined;
    const below: string | undefined = down ? fits(fresh[1] + step) : undefined;
    if (above) shown.unshift(above);
    if (below) shown.push(below);
    up = above !== undefined;
    down = below !== undefined;
  }
  return joined([header, ...shown], '\n');
}

/** The symbols, sections or keys that changes touch: the first few. */
export function touchedSymbols(before: Source, after: Source, changes: ChangeSet): string[] {
  const names = lineChanges(before.lines, after.lines, changes)
    .slice(0, 20)
    .flatMap(({ old, fresh }) => {
      const isDeletion = fresh[1] <= fresh[0];
      const source = isDeletion ? before : after;
      const run = isDeletion ? old : fresh;
      const whole = symbolAt(source, run);
      // A run that no one symbol holds may hold several itself.
      return whole
        ? [whole]
        : Array.from({ length: Math.min(run[1] - run[0], 40) }, (_, i) =>
            symbolAt(source, [run[0] + i, run[0] + i + 1]),
          );
    });
  return [...new Set(names.filter((name) => name !== undefined))].slice(0, 20);
}

/** A difference to be read, not applied: long lines are cut, and it stops near `budget` characters. */
export function briefDiff(before: Source, after: Source, changes: ChangeSet, budget: number): Hunks {
  const options = { context: 1, budget, clip: (line: string) => clip(line, Math.max(200, budget / 10)) };
  const listings = asListings(before, after, changes);
  // A listing's line numbers say nothing of the file's, so any of those may have moved.
  if (listings) return { ...unifiedDiff(...listings, options), movedFrom: 0 };
  return unifiedDiff(before.lines, after.lines, changes, options);
}
