// Where each capture, and each match inside one, stands in a match's new text. The shape check needs that.
// Until the text has its final indents, a place is a count of the characters before it that are not white space.
import { contains, type Span } from '../../text/lines.ts';
import type { Piece } from '../target.ts';
import type { PatternMatch } from './captures.ts';
import type { Copy } from './fill.ts';
import { solidCount } from './text-builder.ts';

/** A match with its new text's pieces, by such counts. The last piece is the whole text. */
export interface Counted extends Span {
  readonly pieces: readonly Piece[];
}

/** `inner` are the rewritten matches inside the captures, in order, and `solid` is the count of the whole new text. */
export function countedPieces(
  text: string,
  match: PatternMatch,
  copies: readonly Copy[],
  inner: readonly Counted[],
  solid: number,
): Piece[] {
  const pieces: Piece[] = [];
  for (const copy of copies) {
    const children = inner.filter((child) => contains(copy, child));
    const countAt = (offset: number): number => {
      let count = copy.at;
      let from = copy.from;
      for (const child of children) {
        if (child.to > offset) break;
        count += solidCount(text.slice(from, child.from)) + child.pieces.at(-1)!.to;
        from = child.to;
      }
      return count + solidCount(text.slice(from, offset));
    };
    for (const child of children) {
      const shift = countAt(child.from);
      for (const piece of child.pieces)
        pieces.push({ ...piece, from: piece.from + shift, to: piece.to + shift });
    }
    for (const { code, from } of match.taken) {
      if (code.from === code.to || !contains(copy, code)) continue;
      // A comment before the code goes inside any parentheses, where its line break ends nothing.
      const start = Math.max(copy.from, from);
      pieces.push({
        role: 'capture',
        from: countAt(start),
        to: countAt(code.to),
        origin: { from: start, to: code.to },
      });
    }
  }
  return [...pieces, { role: 'replacement', from: 0, to: solid, origin: { from: match.from, to: match.to } }];
}

/** The same pieces by their offsets in the finished text. */
export function placedPieces(insert: string, pieces: readonly Piece[]): Piece[] {
  const offsets: number[] = [];
  for (let i = 0; i < insert.length; i++) if (insert.charCodeAt(i) > 32) offsets.push(i);
  return pieces.map((piece) => {
    const from = offsets[piece.from] ?? insert.length;
    return { ...piece, from, to: piece.to > piece.from ? offsets[piece.to - 1]! + 1 : from };
  });
}
