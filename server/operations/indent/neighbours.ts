// How deep a new line belongs, going by the lines around it.
import { closesBlock, continuesBlock, opensBlock } from '../../syntax/keywords.ts';
import { Brackets } from '../../syntax/lexer/brackets.ts';
import { isFreeText } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import { indentOf, isBlank } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { isDirective } from './fixed-lines.ts';
import { indentAt } from './reindent.ts';

/** `end = 3` and `end.x` use a name, and close nothing. */
const USED_AS_NAME = /^\s*\w+\s*[=.(]/;

/** The depths that a line beside these lines could take, the likeliest first. */
export function neighbouringDepths(source: Source, whole: Span, side: 'before' | 'after'): string[] {
  const { lines, language } = source;
  const [first, last] = lines.covering(whole);
  const upper = nearestLine(source, side === 'before' ? first - 1 : last, -1);
  const lower = nearestLine(source, side === 'before' ? first : last + 1, 1);
  const above = upper ? lines.line(upper) : '';
  const below = lower ? lines.line(lower) : '';
  const own = indentOf(lines.line(nearestLine(source, first, 1) ?? first));
  const up = indentOf(above);
  const down = indentOf(below);
  if (isFreeText(language)) return [side === 'after' && up.length < own.length ? up : own, own, up, down];

  // After a line that opens a block, and before one that closes it, the neighbours are the block's lines.
  const closes = endsBody(source, below);
  if (closes && up === down && opensBlock(language, above)) return [up + (source.indentUnit ?? '  '), own];
  if (side === 'before') return [closes && upper ? bodyDepth(source, upper, down) : own, own, up, down];
  const start = upper ? statementDepth(source, upper) : own;
  if (down.length > Math.min(own.length, start.length)) return [down, own, up];
  return [start.length < own.length ? start : own, own, up, down];
}

/** Whether a line ends the body above it, as `}` and `else` do. */
function endsBody({ language }: Source, line: string): boolean {
  // Where a string's lines are indented as code is, a keyword or tag is only the text of a scalar.
  if (language.lexicon.stringsMove) return /^\s*[\]}]/.test(line);
  return (closesBlock(language, line) || continuesBlock(language, line)) && !USED_AS_NAME.test(line);
}

/** The nearest line, from `from` upwards (-1) or downwards (1), that is neither blank nor a directive. */
function nearestLine(source: Source, from: number, step: 1 | -1): number | undefined {
  const { lines } = source;
  for (let line = from; line >= 1 && line <= lines.count; line += step)
    if (!isBlank(lines.line(line)) && !isDirective(source.language, lines.line(line))) return line;
  return undefined;
}

/** The depth of the block that ends at a line, and is closed at the depth `outer`. */
function bodyDepth(source: Source, last: number, outer: string): string {
  let body: string | undefined;
  for (let line: number | undefined = last; line; line = nearestLine(source, line - 1, -1)) {
    const indent = indentOf(source.lines.line(line));
    if (indent.length <= outer.length) break;
    if (indent.length < (body?.length ?? Infinity)) body = indent;
    if (body === outer + source.indentUnit) break;
  }
  return body ?? outer;
}

/** The indent of the line that opens the brackets, comment or string which a line ends. */
function statementDepth(source: Source, line: number): string {
  const reader = readSource(source);
  const start = source.lines.start(line);
  let last = reader.previous(source.lines.end(line));
  if (last?.kind === 'comment' && last.from >= start) last = reader.previous(last.from);
  if (last?.text === ';' || last?.text === ',') last = reader.previous(last.from);
  if (!last || last.to <= start || last.to > source.lines.end(line)) return indentAt(source, start);
  const opener = last.kind === 'close' ? new Brackets(reader).opener(last.from) : last.from;
  return indentAt(source, Math.min(start, opener ?? start));
}
