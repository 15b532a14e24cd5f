// What lines and indents ask of a match that is under way: how far a wildcard reaches, and how deep a part stands.
import type { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Lexeme } from '../../syntax/lexer/reader.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import type { Part } from './pattern.ts';
import type { Bounds } from './wildcard.ts';

export class Nesting {
  private readonly first: number;

  /** `partSpans` is the matcher's own list, which it fills as it goes. */
  constructor(
    private readonly source: Source,
    private readonly blocks: Blocks,
    private readonly parts: readonly Part[],
    private readonly partSpans: readonly Span[],
    private readonly scope: Span,
    private readonly tick: () => void,
  ) {
    this.first = parts.findIndex(({ wild }) => !wild);
  }

  boundsOf(index: number): Bounds {
    const { blocks, parts } = this;
    const part = parts[index]!;
    const next = parts[index + 1];
    const { indentMatters, lexicon } = this.source.language;
    const bounds = { limit: this.scope.to, wholeBlock: part.inside === 'keyword' && next !== undefined };
    const afterColon = indentMatters === true && parts[index - 1]!.text === ':';
    if (next?.wild && next.opensLine && !part.opensLine && !afterColon) return { ...bounds, oneLine: true };
    if (part.inside || !(indentMatters ?? lexicon.byLines)) return bounds;
    const opening = blocks.next(this.partSpans[index - 1]!.to);
    const own = opening && blocks.opensLine(opening.from) ? this.indentAt(opening.from) : -1;
    if (!afterColon && this.staysInLine(index, own >= 0)) return { ...bounds, oneLine: true };
    if (!indentMatters && next) return bounds;
    return { ...bounds, ...this.indentBounds(index, opening, own, afterColon) };
  }

  /** `opening` is the wildcard's first lexeme, and `own` its indent, or -1 if it starts no line. */
  private indentBounds(
    index: number,
    opening: Lexeme | undefined,
    own: number,
    afterColon: boolean,
  ): Partial<Bounds> {
    const part = this.parts[index]!;
    const next = this.parts[index + 1];
    const above = this.indentOf(index - 1);
    if (part.peer !== undefined && !afterColon) return { floor: this.indentOf(part.peer, part.peer) };
    if (own > above) return { floor: own };
    if (afterColon) {
      // A YAML list may stand as deep as its key.
      const { bullet } = this.blocks.lexicon;
      return own === above && opening!.text === bullet ? { floor: own, bullet } : { floor: above + 1 };
    }
    const dedents =
      next?.indent !== undefined && next.indent < (part.indent ?? Infinity) && next.peer !== index;
    return { floor: above, upToBody: !dedents || next.peer === undefined };
  }

  /** Whether a wildcard stands for a part of one line: in a header, in an expression, or where lines are the blocks. */
  private staysInLine(index: number, startsBelow: boolean): boolean {
    const { parts } = this;
    const next = parts[index + 1];
    if (parts[index]!.opensLine || next?.opensLine) return false;
    if (!this.source.language.indentMatters) return !next || !startsBelow;
    if (!next) return false;
    return next.kind !== 'word' || (!startsBelow && this.opensBlock(this.partSpans[index - 1]!.to));
  }

  /** Whether the statement that goes on from an offset has deeper lines below it. */
  private opensBlock(offset: number): boolean {
    const { blocks } = this;
    let lexeme = blocks.next(offset);
    while (lexeme && !blocks.opensLine(lexeme.from)) {
      this.tick();
      lexeme = blocks.next(blocks.end(lexeme) ?? lexeme.to);
    }
    return lexeme !== undefined && this.indentAt(lexeme.from) > this.indentAt(offset);
  }

  /** Where indentation carries meaning, the lines of a match must nest as the pattern's do. */
  indentAgrees({ indent, peer, parent, inside }: Part, index: number, lexeme: Lexeme): boolean {
    if (!this.source.language.indentMatters || inside || !this.blocks.opensLine(lexeme.from)) return true;
    const found = this.indentAt(lexeme.from);
    if (peer !== undefined && this.parts[index - 1]!.text !== ':' && !this.parts[peer]!.wild)
      return found === this.indentOf(peer, peer);
    const holder = indent === undefined ? this.first : (parent ?? peer);
    return (
      holder === undefined || holder < this.first || found >= this.indentAt(this.partSpans[holder]!.from)
    );
  }

  /** The indent of the statement in which a matched part stands. */
  indentOf(index: number, earliest = this.first): number {
    const { blocks, parts, partSpans } = this;
    let at = Math.max(index, this.first);
    const startOf = (i: number): number =>
      parts[i]!.wild ? (blocks.next(partSpans[i]!.from)?.from ?? 0) : partSpans[i]!.from;
    const opens = (i: number): boolean =>
      !parts[i]!.inside && startOf(i) < partSpans[i]!.to && blocks.opensLine(startOf(i));
    while (at > Math.max(earliest, this.first) && !opens(at)) at--;
    const { bullet } = blocks.lexicon;
    const bulleted = at < index && parts[at]!.text === bullet;
    return this.indentAt(startOf(bulleted ? at + 1 : at));
  }

  /** The indent of an offset's line, with any bullets before the offset. */
  private indentAt(offset: number): number {
    const { text, lines } = this.source;
    const start = lines.start(lines.numberAt(offset));
    let at = start;
    while (at < offset && (text[at] === ' ' || text[at] === '\t' || text[at] === this.blocks.lexicon.bullet))
      at++;
    return at - start;
  }
}
