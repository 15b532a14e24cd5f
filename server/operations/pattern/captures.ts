// From the spans of a pattern's parts to a match, with what each wildcard took.
import type { Blocks } from '../../syntax/lexer/blocks.ts';
import type { LexemeReader } from '../../syntax/lexer/reader.ts';
import type { Span } from '../../text/lines.ts';
import type { Match } from '../target.ts';
import type { Pattern } from './pattern.ts';

/** What a wildcard took, from its first token or comment to its last. */
export interface Capture extends Span {
  /** The same without the comments at its ends, and without a trailing comma. */
  readonly code: Span;
  /** The offset of that comma. */
  readonly comma: number | undefined;
  /** The same with the white space at its ends. */
  readonly padded: Span;
}

export interface PatternMatch extends Match {
  /** Where each part of the pattern matched. */
  readonly partSpans: readonly Span[];
  /** What each wildcard took. */
  readonly taken: readonly Capture[];
}

export function matchAt(
  blocks: Blocks,
  pattern: Pattern,
  partSpans: readonly Span[],
  scope: Span,
): PatternMatch {
  const { reader } = blocks;
  const { parts, wildcards, closingComments } = pattern;
  const taken = wildcards.map((index) => {
    const place = partSpans[index]!;
    const end = partSpans[index + 1]?.from ?? commentsAfter(blocks, place, scope);
    // A comment that the pattern itself quotes belongs to the pattern.
    const from = pastComments(reader, place.from, parts[index]!.comments, end);
    const to = beforeComments(
      reader,
      end,
      parts[index + 1]?.comments ?? closingComments,
      Math.max(from, place.to),
    );
    return captureIn(blocks, { from, to }, place.to);
  });
  const last = partSpans.at(-1)!;
  const end = parts.at(-1)!.wild
    ? commentsAfter(blocks, last, scope)
    : pastComments(reader, last.to, closingComments, scope.to);
  return {
    from: beforeComments(reader, partSpans[0]!.from, parts[0]!.comments, scope.from),
    to: end,
    captures: taken.map(({ from, to, code, comma }) =>
      reader.text.slice(from, comma === to - 1 ? Math.max(from, code.to) : to),
    ),
    partSpans: partSpans.map(({ from, to }) => ({ from, to })),
    taken,
  };
}

function captureIn(blocks: Blocks, padded: Span, stop: number): Capture {
  const { reader } = blocks;
  const from = Math.min(reader.next(padded.from)?.from ?? padded.to, padded.to);
  let to = Math.max(from, stop);
  let comma: number | undefined;
  for (let lexeme = reader.next(to); lexeme && lexeme.to <= padded.to; lexeme = reader.next(to)) {
    if (lexeme.text === ',') comma = lexeme.from;
    to = lexeme.to;
  }
  const code = stop > from ? { from: Math.min(blocks.next(from)!.from, stop), to: stop } : { from, to: from };
  return { from, to, code, comma, padded };
}

/** The end of the comments that close a trailing wildcard's block: those not indented less than its code. */
function commentsAfter(blocks: Blocks, place: Span, scope: Span): number {
  const { reader, lexicon } = blocks;
  const column = (offset: number): number => offset - reader.text.lastIndexOf('\n', offset) - 1;
  const byIndent = reader.language.indentMatters ?? lexicon.byLines;
  const opening = place.to > place.from ? blocks.next(place.from) : undefined;
  const codeColumn = opening && blocks.opensLine(opening.from) ? column(opening.from) : Infinity;
  const floor = byIndent ? codeColumn : 0;
  let end = place.to;
  for (
    let next = reader.next(end);
    next?.kind === 'comment' && next.to <= scope.to;
    next = reader.next(end)
  ) {
    if (blocks.opensLine(next.from) && column(next.from) < floor) break;
    end = next.to;
  }
  return end;
}

function pastComments(
  reader: LexemeReader,
  offset: number,
  comments: readonly string[],
  limit: number,
): number {
  let at = offset;
  for (const comment of comments) {
    const next = reader.next(at);
    if (next?.kind === 'comment' && next.text.trim() === comment && next.to <= limit) at = next.to;
  }
  return at;
}

function beforeComments(
  reader: LexemeReader,
  offset: number,
  comments: readonly string[],
  limit: number,
): number {
  let at = offset;
  for (const comment of comments.toReversed()) {
    const last = reader.previous(at);
    if (last?.kind === 'comment' && last.text.trim() === comment && last.from >= limit) at = last.from;
  }
  return at;
}
