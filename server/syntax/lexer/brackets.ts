// Pairs brackets without making tokens: it runs over the characters between pieces.
import { kindAt, Piece, pieceAfter, STRIDE } from './pieces.ts';
import type { LexemeReader } from './reader.ts';
import { MATES } from './rules.ts';

const OPENS = 1;
const CLOSES = 2;
/** For each code unit, whether it is a bracket. A search for an opener may run over a whole file. */
const SIDES = new Uint8Array(0x10000);
for (const [open, close] of Object.entries(MATES).filter(([open]) => '([{'.includes(open))) {
  SIDES[open.charCodeAt(0)] = OPENS;
  SIDES[close.charCodeAt(0)] = CLOSES;
}

export class Brackets {
  /** What has been worked out so far, so that nested and repeated questions cost nothing. */
  private readonly ends = new Map<number, number | undefined>();
  private readonly openers = new Map<number, number | undefined>();

  constructor(private readonly reader: LexemeReader) {}

  /** The offset after the mate of the bracket at `opener`, if it has one. */
  end(opener: number): number | undefined {
    if (this.ends.has(opener)) return this.ends.get(opener);
    const { text, pieces } = this.reader;
    const open = text.charCodeAt(opener);
    const close = MATES[text[opener]!]!.charCodeAt(0);
    const unclosed: number[] = [];
    for (let at = opener, index = pieceAfter(pieces, at); at < text.length; index += STRIDE) {
      for (const stop = pieces[index] ?? text.length; at < stop; at++) {
        const code = text.charCodeAt(at);
        if (code === open) unclosed.push(at);
        if (code !== close) continue;
        this.ends.set(unclosed.pop()!, at + 1);
        if (unclosed.length === 0) return at + 1;
      }
      at = pieces[index + 1] ?? text.length;
    }
    for (const at of unclosed) this.ends.set(at, undefined);
    return undefined;
  }

  /** The end of the string whose head starts at an offset. */
  stringEnd(head: number): number | undefined {
    const { pieces } = this.reader;
    let depth = 0;
    for (let index = pieceAfter(pieces, head); index < pieces.length; index += STRIDE) {
      const kind = kindAt(pieces, index);
      if (kind === Piece.head) depth++;
      if (kind === Piece.tail && --depth === 0) return pieces[index + 1];
    }
    return undefined;
  }

  /** The innermost bracket that is open just before an offset. */
  opener(offset: number): number | undefined {
    const found = this.searchBack(offset);
    this.openers.set(offset, found);
    return found;
  }

  private searchBack(offset: number): number | undefined {
    const { text, pieces } = this.reader;
    let index = pieceAfter(pieces, offset);
    let at = Math.min(offset, pieces[index] ?? offset) - 1;
    for (let depth = 0; at >= 0; at = (pieces[index] ?? 0) - 1) {
      index -= STRIDE;
      for (const stop = pieces[index + 1] ?? 0; at >= stop; at--) {
        const side = SIDES[text.charCodeAt(at)];
        if (side === CLOSES) {
          // Nothing is open before a bracket that was found to close nothing.
          if (depth++ === 0 && this.openers.has(at) && this.openers.get(at) === undefined) return undefined;
        } else if (side === OPENS) {
          if (depth-- === 0) return at;
          if (depth === 0 && this.openers.has(at)) return this.openers.get(at);
        }
      }
    }
    return undefined;
  }
}
