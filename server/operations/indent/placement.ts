// Puts text in, beside or in place of a span, by whole lines where the span covers whole lines.
import { isFreeText } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import type { Change } from '../../text/changes.ts';
import { indentOf, isBlank } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import type { Step } from '../target.ts';
import { setAtDepth } from './depth.ts';
import { neighbouringDepths } from './neighbours.ts';
import { isDirective, isStringText } from './fixed-lines.ts';
import { indentAt, reindent } from './reindent.ts';

/** Whether a span covers whole lines, their indent and ending aside. */
export function coversLines({ text, lines }: Source, span: Span): boolean {
  const whole = lines.around(span);
  return (
    span.from < span.to &&
    isBlank(text.slice(whole.from, span.from)) &&
    isBlank(text.slice(span.to, whole.to))
  );
}

/** The text that an edit inserts at an offset. Code that `from` moves or copies is re-indented to the depth there. */
export function textFor(source: Source, offset: number, { newText = '', carried, from }: Step): string {
  if (!carried || from?.range || source.language.format !== 'code') return newText;
  const indent = indentAt(source, offset);
  const column = offset - source.lines.start(source.lines.numberAt(offset));
  const placed = setAtDepth(source, newText, indent);
  return placed.startsWith(indent) ? placed.slice(Math.min(column, indent.length)) : placed;
}

/** Inserts whole lines at the start of a line or the end of the text. A missing final newline stays missing. */
export function insertLines({ text }: Source, at: number, block: string): Change {
  const body = block.endsWith('\n') ? block.slice(0, -1) : block;
  const unended = at === text.length && text !== '' && !text.endsWith('\n');
  return { from: at, to: at, insert: unended ? `\n${body}` : `${body}\n` };
}

/** Removes the whole lines that a span touches. A missing final newline stays missing. */
export function removeLines({ text, lines }: Source, span: Span): Change {
  const { from, to } = lines.around(span);
  const unended = to === text.length && !text.endsWith('\n');
  return { from: unended ? Math.max(0, from - 1) : from, to, insert: '' };
}

/** Removes a span, and with it its lines when it covers them. */
export function remove(source: Source, span: Span): Change {
  return coversLines(source, span) ? removeLines(source, span) : { from: span.from, to: span.to, insert: '' };
}

/**
 * `remove` for several spans. With no final newline, the last line takes the newline above it, so each removed line
 * right above it must do so too, or two changes would overlap.
 */
export function removeAll(source: Source, spans: readonly Span[]): Change[] {
  const removals = spans.map((span) => remove(source, span));
  const sorted = [...removals.keys()].sort((a, b) => spans[a]!.from - spans[b]!.from);
  for (let i = sorted.length - 1; i > 0; i--) {
    const above = removals[sorted[i - 1]!]!;
    const below = removals[sorted[i]!]!;
    if (above.to !== below.from + 1 || source.text[below.from] !== '\n') break;
    removals[sorted[i - 1]!] = { from: Math.max(0, above.from - 1), to: below.from, insert: '' };
  }
  return removals;
}

/** Inserts before or after a span: whole lines indented like their neighbours, or else exactly `newText`. */
export function insertBeside(source: Source, span: Span, side: 'before' | 'after', newText: string): Change {
  if (newText === '' || !coversLines(source, span)) {
    const at = side === 'before' ? span.from : span.to;
    return { from: at, to: at, insert: newText };
  }
  const whole = source.lines.around(span);
  const at = side === 'before' ? whole.from : whole.to;
  const depths = neighbouringDepths(source, whole, side);
  const given = indentOf(
    newText.split('\n').find((line) => !isBlank(line) && !isDirective(source.language, line)) ?? '',
  );
  // Text that already stands as deep as one of its neighbours was indented on purpose.
  const placed =
    given !== '' && (depths.includes(given) || isFreeText(source.language) || inString(source, at));
  // An indent after the last newline was meant for the line that follows, which has its own.
  const block = newText.replace(/\n[ \t]+$/, '\n');
  if (placed) return insertLines(source, at, block);
  const unindented = given === '' && source.language.format === 'code';
  return insertLines(source, at, (unindented ? setAtDepth : reindent)(source, block, depths[0]!));
}

/** Whether an offset lies between two characters of one string's text. */
function inString(source: Source, offset: number): boolean {
  const reader = readSource(source);
  return isStringText(reader, offset) && reader.at(offset)!.from < offset;
}
