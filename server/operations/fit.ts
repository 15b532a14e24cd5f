// Whether a change of whole lines means the same at its place in a later text, among the lines that are around it there.
import type { Source } from '../syntax/source.ts';
import { depthOf, hasWord, indentWidth, isBlank } from '../text/blocks.ts';
import type { Change } from '../text/changes.ts';
import { splitLines, type Span } from '../text/lines.ts';
import { nameAt, type Places } from './places.ts';

/** `change` is of the old text, and `span` is where its lines are now. */
export function fits(places: Places, change: Change, span: Span): boolean {
  const { text } = places.now;
  const { insert } = change;
  const joinsAbove = span.from > 0 && text[span.from - 1] !== '\n';
  const joinsBelow = !insert.endsWith('\n') && span.to < text.length;
  if (insert !== '' && (joinsAbove || joinsBelow)) return false;
  const removed = splitLines(text.slice(span.from, span.to));
  if (insert === '') return !orphansLines(places, change, span, removed);
  if (!spansBlocks(removed, splitLines(insert))) return true;
  return keepsLineAbove(places, change, span) && !orphansLines(places, change, span, removed);
}

/** Whether new lines end one block, while the lines that they replace reach into the next. */
function spansBlocks(removed: readonly string[], added: readonly string[]): boolean {
  const firstAdded = added[0]!;
  if (removed.length < 2 || isBlank(firstAdded)) return false;
  const leavesParagraph = isBlank(removed[0]!) || (removed.some(isBlank) && !added.some(isBlank));
  return leavesParagraph || removed.some((line) => depthOf(line) < depthOf(firstAdded));
}

function keepsLineAbove(places: Places, change: Span, span: Span): boolean {
  const first = places.old.lines.numberAt(change.from) - 1;
  let above = first - 1;
  while (above >= 0 && !hasWord(places.old.lines.line(above + 1))) above--;
  const shift = places.now.lines.numberAt(span.from) - 1 - first;
  return above < 0 || places.line(above) === above + shift;
}

/** Whether removing a block would leave lines that have since been put at its end, to pass for part of another. */
function orphansLines({ old, now }: Places, change: Span, span: Span, removed: readonly string[]): boolean {
  return goesOn(now, span, removed) && !goesOn(old, change, removed);
}

/** Whether what follows a span belongs to a block, a paragraph or a section that starts in it. */
function goesOn(source: Source, { from, to }: Span, lines: readonly string[]): boolean {
  const start = lines.findIndex((line) => !isBlank(line));
  if (start < 0 || to === source.text.length) return false;
  const head = lines[start]!;
  const last = lines.at(-1)!;
  const first = source.lines.numberAt(from);
  const next = source.lines.line(first + lines.length);
  if (!isBlank(next) && indentWidth(next) > indentWidth(head)) return true;
  if (lines.length === 1) return false;
  const opensParagraph = lines.some(isBlank) || (first > 1 && isBlank(source.lines.line(first - 1)));
  const isTitled = lines.slice(start).some((line) => depthOf(line) < depthOf(last));
  const isAlike = hasWord(last) && hasWord(next) && depthOf(next) === depthOf(last);
  return (
    (isAlike && (opensParagraph || isTitled)) || staysInside(source, first + start, first + lines.length)
  );
}

/** Whether the first text from line `next` on is in the section or symbol that line `head` starts. They count from 1. */
function staysInside(source: Source, head: number, next: number): boolean {
  const { lines } = source;
  while (next < lines.count && isBlank(lines.line(next))) next++;
  let above = head - 1;
  while (above > 0 && isBlank(lines.line(above))) above--;
  const name = nameAt(source, head - 1);
  if (name === undefined || !hasWord(lines.line(next)) || nameAt(source, next - 1) !== name) return false;
  return above === 0 || nameAt(source, above - 1) !== name;
}
