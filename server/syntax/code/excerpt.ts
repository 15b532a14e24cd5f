// An excerpt is a source of which only a few top-level statements are parsed. Most edits lie inside one, and it
// parses as it does in the whole file, so a check that passes there spares the parse of the rest.
import type { ChangeSet } from '../../text/changes.ts';
import { limits } from '../../text/limits.ts';
import { contains, type Span } from '../../text/lines.ts';
import { keywordsOf } from '../keywords.ts';
import { Brackets } from '../lexer/brackets.ts';
import { kindAt, NESTED, Piece, pieceAfter, STRIDE } from '../lexer/pieces.ts';
import type { Lexeme, LexemeReader } from '../lexer/reader.ts';
import type { Source } from '../source.ts';
import { readSource } from '../tokens.ts';

/** In characters, and as a share of the text. A longer excerpt saves too little to be worth a try. */
const LONGEST = 6000;
const LARGEST_SHARE = 0.5;
/** A name, a keyword, or the mark of a decorator or an attribute. */
const OPENS_STATEMENT = /[\p{L}_$@#]/u;
const BLANK_LINE = /\n[ \t]*\n/;

export interface Excerpts {
  readonly before: Source;
  readonly after: Source;
}

/**
 * The same statements before and after some changes, if they are few and parse both times. They hold the changes and
 * `span`, of the earlier text.
 */
export function excerptsOf(
  before: Source,
  after: Source,
  changes: ChangeSet,
  span: Span = changes[0]!,
): Excerpts | undefined {
  if (changes.length === 0 || !mayExcerpt(before) || !mayExcerpt(after)) return undefined;
  const old = excerptAround(before, {
    from: Math.min(span.from, changes[0]!.from),
    to: Math.max(span.to, changes.at(-1)!.to),
  });
  if (!old) return undefined;
  const { from } = old.parsedSpan!;
  const to = old.parsedSpan!.to + after.text.length - before.text.length;
  // An edit that opens a string or a comment changes what the rest of the file is.
  if (to - from > 2 * LONGEST || !isBoundary(readSource(after), to)) return undefined;
  const now = after.excerpt({ from, to });
  now.follow(old, changes);
  return parses(now) ? { before: old, after: now } : undefined;
}

/** The excerpt that was made of a source, if it is enough for a span. */
export function excerptHolding(source: Source, span: Span): Source | undefined {
  const part = source.lastExcerpt;
  return part && contains(part.parsedSpan!, withNeighbours(source, span)) && parses(part) ? part : undefined;
}

function mayExcerpt(source: Source): boolean {
  const { language, text, grammars } = source;
  return !!language.excerpts && text.length <= limits.treeCharacters && grammars.parsedText(source) === text;
}

function parses({ tree }: Source): boolean {
  return tree?.rootNode.hasError === false;
}

/** A span's lines, with the token above them and the one below, since the checks of an edit look that far. */
function withNeighbours(source: Source, span: Span): Span {
  const { text, lines } = source;
  const reader = readSource(source);
  const below = reader.at(lines.end(lines.numberAt(span.to)));
  return {
    from: reader.previousCode(lines.start(lines.numberAt(span.from)))?.from ?? 0,
    to: (below && reader.nextCode(below.from)?.to) ?? text.length,
  };
}

function excerptAround(source: Source, span: Span): Source | undefined {
  const { text, lines } = source;
  const longest = Math.min(LONGEST, text.length * LARGEST_SHARE);
  if (span.to - span.from > longest) return undefined;
  const reader = readSource(source);
  if (endsInString(reader)) return undefined;
  const held = withNeighbours(source, span);
  let top = lines.numberAt(held.from);
  while (held.to - lines.start(top) <= longest && !isBoundary(reader, lines.start(top))) top--;
  const from = lines.start(top);
  let bottom = lines.numberAt(held.to - 1) + 1;
  while (lines.start(bottom) - from <= longest && !isBoundary(reader, lines.start(bottom))) bottom++;
  const to = lines.start(bottom);
  if (to - from > longest) return undefined;
  const isKnown = source.lastExcerpt?.parsedSpan!.from === from;
  if (!isKnown && new Brackets(reader).opener(from) !== undefined) return undefined;
  const part = source.excerpt({ from, to });
  return parses(part) ? part : undefined;
}

/** The sign of a quote that was misread, such as a backtick in a regex. Below it, code and strings have traded places. */
function endsInString({ text, pieces }: LexemeReader): boolean {
  const last = pieces.length - STRIDE;
  return pieces[last + 1] === text.length && kindAt(pieces, last) !== Piece.comment;
}

/** Whether a line starts a statement that nothing above goes on into, unless a bracket is open there. */
function isBoundary(reader: LexemeReader, offset: number): boolean {
  const { text, pieces, language } = reader;
  if (offset === 0 || offset === text.length) return true;
  if (!OPENS_STATEMENT.test(text[offset]!)) return false;
  const index = pieceAfter(pieces, offset);
  if (index < pieces.length && (pieces[index]! <= offset || pieces[index + 2]! & NESTED)) return false;
  const { continues, joinsAbove } = keywordsOf(language);
  const first = reader.next(offset)!.text;
  if (continues.has(first) || joinsAbove.has(first)) return false;
  const previous = reader.previousCode(offset);
  if (!previous || previous.text === ';') return true;
  return BLANK_LINE.test(text.slice(previous.to, offset)) && !awaitsMore(reader, previous);
}

/** Whether a token is the last of an operator, of a header such as `if (a)`, or of a decorator. */
function awaitsMore(reader: LexemeReader, last: Lexeme): boolean {
  const { text, language } = reader;
  const { headers, joinsBelow } = keywordsOf(language);
  if (last.text === '}') return false;
  if (last.kind === 'mark' || joinsBelow.has(last.text)) return true;
  const start = last.text === ')' ? (new Brackets(reader).opener(last.from) ?? 0) : last.from;
  const isHeader = last.text === ')' && headers.has(reader.previousCode(start)?.text ?? '');
  return isHeader || text[text.lastIndexOf('\n', start) + 1] === '@';
}
