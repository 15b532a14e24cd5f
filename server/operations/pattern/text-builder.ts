// Text being put together. It keeps apart the line breaks that may be re-indented from those inside strings.
import { kindAt, NESTED, Piece, pieceAfter } from '../../syntax/lexer/pieces.ts';
import type { Reader } from '../../syntax/lexer/reader.ts';
import { indentOf, isBlank } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';

export class TextBuilder {
  /** A newline inside one of these lies in a string. */
  readonly lines = [''];

  /** `indent` is that of the line on which the text will start. */
  constructor(private readonly indent: string) {}

  /** The indent of the line being written. */
  get depth(): string {
    return this.lines.length === 1 ? this.indent : indentOf(this.lines.at(-1)!);
  }

  /** Adds lines. Those after the first move from the depth `from` to the depth `to`. */
  add(lines: readonly string[], from = '', to = ''): void {
    this.lines[this.lines.length - 1] += lines[0]!;
    for (let i = 1; i < lines.length; i++) {
      const line = lines[i]!;
      const stays = !line.startsWith(from) || (i < lines.length - 1 && isBlank(line));
      this.lines.push(stays ? line : to + line.slice(from.length));
    }
  }

  toString(): string {
    return this.lines.join('\n');
  }
}

/** A span of a text, cut at each newline but those in strings and before directives. */
export function movableLines({ text, pieces, language }: Reader, span: Span): string[] {
  const part = text.slice(span.from, span.to);
  const lines: string[] = [];
  let start = 0;
  for (let at = part.indexOf('\n'); at >= 0; at = part.indexOf('\n', at + 1)) {
    const index = pieceAfter(pieces, span.from + at);
    const kind = kindAt(pieces, index);
    const inString = pieces[index]! <= span.from + at && kind !== Piece.comment && kind !== Piece.prose;
    if ((inString && !language.lexicon.stringsMove) || pieces[index + 2]! & NESTED) continue;
    if (language.lexicon.directives?.some((directive) => part.startsWith(directive, at + 1))) continue;
    lines.push(part.slice(start, at));
    start = at + 1;
  }
  lines.push(part.slice(start));
  return lines;
}
