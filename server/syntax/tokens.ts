// Tokens, by the rules of `grammars/lexicons.json`. A string, with all that it interpolates, is one token.
import type { Span } from '../text/lines.ts';
import type { Language } from './language.ts';
import { documentPieces, piecesOf } from './lexer/index.ts';
import { NESTED, pieceAfter, STRIDE } from './lexer/pieces.ts';
import { LexemeReader } from './lexer/reader.ts';
import type { Source } from './source.ts';

export interface Token extends Span {
  readonly kind: 'word' | 'string' | 'comment' | 'open' | 'close' | 'mark';
  readonly text: string;
}

/** A reader of a piece of text that need not parse. */
export function readText(text: string, language: Language): LexemeReader {
  return new LexemeReader(text, language, piecesOf(text, language));
}

export function readSource(source: Source): LexemeReader {
  return new LexemeReader(source.text, source.language, source.get(documentPieces));
}

/** The tokens of a piece of text that need not parse. A string or a comment is one token. */
export function tokenize(text: string, language: Language): Token[] {
  return collect(readText(text, language), { from: 0, to: text.length });
}

/** The tokens of a document that touch a span, each one whole. */
export function tokensIn(source: Source, span: Span): Token[] {
  return collect(readSource(source), span);
}

function collect(reader: LexemeReader, span: Span): Token[] {
  const { pieces } = reader;
  const nested = (index: number): boolean => index < pieces.length && (pieces[index + 2]! & NESTED) !== 0;
  let start = pieceAfter(pieces, span.from);
  const interpolated = nested(start);
  while (nested(start)) start -= STRIDE;

  const tokens: Token[] = [];
  let lexeme = reader.at(interpolated ? pieces[start]! : span.from);
  while (lexeme && lexeme.from < span.to) {
    const { kind, from, to, text } = lexeme;
    if (kind === 'head' || kind === 'middle' || kind === 'tail') {
      const end = endOfString(reader, to);
      tokens.push({ kind: 'string', from, to: end, text: reader.text.slice(from, end) });
    } else tokens.push({ kind, from, to, text });
    lexeme = reader.next(tokens.at(-1)!.to);
  }
  return tokens;
}

function endOfString(reader: LexemeReader, afterHead: number): number {
  let at = afterHead;
  for (let depth = 1; depth > 0;) {
    const lexeme = reader.next(at);
    if (!lexeme) return reader.text.length;
    if (lexeme.kind === 'head') depth++;
    if (lexeme.kind === 'tail') depth--;
    at = lexeme.to;
  }
  return at;
}
