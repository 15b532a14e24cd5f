// The lines that must not be re-indented: those that start inside a string, and directives such as `#endif`.
import type { Language } from '../../syntax/language.ts';
import { kindAt, NESTED, Piece, pieceAfter } from '../../syntax/lexer/pieces.ts';
import type { LexemeReader } from '../../syntax/lexer/reader.ts';
import type { Source } from '../../syntax/source.ts';
import { readText, tokensIn } from '../../syntax/tokens.ts';
import { isBlank } from '../../text/indent.ts';
import { countBreaks, type Span } from '../../text/lines.ts';

/** Whether the line at an offset is a directive, which stands at the margin whatever the depth around it. */
export function isDirective({ lexicon }: Language, text: string, lineStart = 0): boolean {
  return lexicon.directives?.some((directive) => text.startsWith(directive, lineStart)) ?? false;
}

/** Whether the character at an offset is part of a string's value, so that an indent after it would be too. */
export function isStringText({ pieces, language }: LexemeReader, offset: number): boolean {
  const index = pieceAfter(pieces, offset);
  if (language.lexicon.stringsMove || index >= pieces.length || pieces[index]! > offset) return false;
  const kind = kindAt(pieces, index);
  return kind !== Piece.comment && kind !== Piece.prose;
}

/** As `isStringText`, and also true in the code that a string interpolates. */
function isInString(reader: LexemeReader, offset: number): boolean {
  const { pieces } = reader;
  return isStringText(reader, offset) || ((pieces[pieceAfter(pieces, offset) + 2] ?? 0) & NESTED) !== 0;
}

/**
 * The indexes, from 0, of the lines of `text` that start inside a string.
 * With `at`, the text stands at that offset of the source, where a string or comment may already be open.
 */
export function linesInsideStrings(source: Source, text: string, at?: number): Set<number> {
  const inside = new Set<number>();
  const lead = at === undefined ? '' : openLiteral(source, at);
  const whole = lead + text;
  if (!whole.includes('\n')) return inside;
  const reader = readText(whole, source.language);
  let line = -countBreaks(lead);
  for (const { index } of whole.matchAll(/\n(?=[^])/g)) {
    line++;
    if (line >= 0 && isInString(reader, index)) inside.add(line);
  }
  return inside;
}

/** The part before an offset of the string or comment that holds it. */
function openLiteral(source: Source, offset: number): string {
  const [token] = tokensIn(source, { from: offset, to: offset + 1 });
  return token?.kind === 'string' || token?.kind === 'comment' ? source.text.slice(token.from, offset) : '';
}

/** A test of whether a line of `text`, given with its index, has an indent that may change. */
export function isMovableIn(source: Source, text: string): (line: string, index: number) => boolean {
  const inStrings = linesInsideStrings(source, text);
  return (line, index) => !inStrings.has(index) && !isBlank(line) && !isDirective(source.language, line);
}

/** A span of a text, cut before each line that may be re-indented. A fixed line stays joined to the one above. */
export function movableLines(reader: LexemeReader, span: Span): string[] {
  const part = reader.text.slice(span.from, span.to);
  const lines: string[] = [];
  let start = 0;
  for (let at = part.indexOf('\n'); at >= 0; at = part.indexOf('\n', at + 1)) {
    if (isInString(reader, span.from + at) || isDirective(reader.language, part, at + 1)) continue;
    lines.push(part.slice(start, at));
    start = at + 1;
  }
  lines.push(part.slice(start));
  return lines;
}
