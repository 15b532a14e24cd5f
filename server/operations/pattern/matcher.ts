// Tries a pattern at each place where its first token's text stands.
import { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Lexeme } from '../../syntax/lexer/reader.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import { deadline } from '../../text/deadline.ts';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { isDeclaration, isMember } from './calls.ts';
import { Extents } from './extents.ts';
import { Nesting } from './nesting.ts';
import { spellsOperation, type Part, type Pattern } from './pattern.ts';
import { operandStart, stops, takesOperand, type Bounds } from './wildcard.ts';

/** The attempt that got furthest before it failed. */
export interface FailedAttempt {
  readonly from: number;
  /** The index of the part that did not fit, and what stood in its place. */
  readonly part: number;
  readonly found: Lexeme | undefined;
  readonly why?: 'member' | 'declaration' | 'indent' | 'cut' | 'where';
}

const ASCII_WORD = /\w/;

export class Matcher {
  readonly blocks: Blocks;
  miss: FailedAttempt | undefined;
  /** Where the tokens fit, but are a member's call, or cut an operand. */
  readonly members: number[] = [];
  readonly cuts: number[] = [];
  private readonly extents: Extents;
  private readonly nesting: Nesting;
  private readonly isOperation: boolean;
  /** Whether a capture may cut a chain such as `a && b && c`, and whether one was turned down for that. */
  private regroups: 'no' | 'wanted' | 'yes' = 'no';
  /** How often a leading wildcard had no operand, which says nothing of the places where later ones end. */
  private turnedDown = 0;
  private readonly parts: readonly Part[];
  private readonly first: number;
  private readonly partSpans: Span[] = [];
  /** Memoizes backtracking: for each wildcard and its bounds, the ends after which the rest failed to match. */
  private readonly deadEnds = new Map<string, Set<number>>();
  private readonly tick = deadline(limits.patternMs, 'Matching the pattern');

  constructor(
    private readonly source: Source,
    private readonly pattern: Pattern,
    private readonly scope: Span,
  ) {
    this.blocks = new Blocks(readSource(source));
    this.extents = new Extents(source);
    this.isOperation = spellsOperation(pattern, source.language);
    this.parts = pattern.parts;
    this.first = this.parts.findIndex(({ wild }) => !wild);
    this.nesting = new Nesting(source, this.blocks, this.parts, this.partSpans, scope, this.tick);
  }

  /** For each match, where each part of the pattern lies. */
  *matches(): Generator<Span[]> {
    const { kind, text: anchor } = this.parts[this.first]!;
    const { from, to } = this.scope;
    const text = this.source.text.slice(0, to);
    for (let at = text.indexOf(anchor, from); at >= 0; at = text.indexOf(anchor, at + 1)) {
      this.tick();
      if (kind === 'word' && ASCII_WORD.test(text[at + anchor.length] ?? '')) continue;
      if (this.plainlyDiffers(at + anchor.length)) continue;
      if (this.startsAt(at) && this.fits() && this.isMeantCall() && this.keepsOperands())
        yield [...this.partSpans];
    }
  }

  /** Captures follow the tree if they can. If not, `a && …` may still take `b && c`. */
  private fits(): boolean {
    this.regroups = 'no';
    if (this.rest(this.first + 1)) return true;
    if ((this.regroups as string) !== 'wanted') return false;
    this.regroups = 'yes';
    return this.rest(this.first + 1);
  }

  /** Rules out most places of a common first token, such as `.`, without reading a lexeme. */
  private plainlyDiffers(offset: number): boolean {
    const { text } = this.source;
    const second = this.parts[this.first + 1];
    return (
      !!second && !second.wild && ASCII_WORD.test(text[offset] ?? '') && !text.startsWith(second.text, offset)
    );
  }

  private startsAt(from: number): boolean {
    const { text } = this.parts[this.first]!;
    const lexeme = this.blocks.reader.at(from);
    const place = { from, to: from + text.length };
    this.partSpans[this.first] = place;
    if (lexeme?.to !== place.to || lexeme.kind === 'comment') return false;
    // `.name` is the member after `?.` too.
    return lexeme.from === from || (text === '.' && /^[?&]\.$/.test(lexeme.text));
  }

  private rest(start: number): boolean {
    for (let index = start; index < this.parts.length; index++) {
      if (this.parts[index]!.wild) return this.wildcard(index);
      if (!this.literal(index)) return false;
    }
    return this.takeLead() && this.isAccepted();
  }

  private literal(index: number): boolean {
    const { blocks, parts, partSpans } = this;
    const { text, kind } = parts[index]!;
    const at = partSpans[index - 1]!.to;
    const final = index === parts.length - 1;
    let lexeme = blocks.next(at);
    if (text === ',' && this.mayLackComma(index, lexeme)) {
      partSpans[index] = { from: at, to: at };
      return true;
    }
    if (lexeme?.text === ',' && (kind === 'close' || (text === ',' && !final && parts[index - 1]!.wild))) {
      const after = blocks.next(lexeme.to);
      if (after?.kind === 'close') lexeme = after;
    }
    if (lexeme?.text !== text || lexeme.to > this.scope.to) return this.fail(index, lexeme);
    if (this.isLookAlike(parts[index]!, lexeme)) return this.fail(index, lexeme);
    if (!this.nesting.indentAgrees(parts[index]!, index, lexeme)) return this.fail(index, lexeme, 'indent');
    partSpans[index] = lexeme;
    return true;
  }

  /** The last comma of a list may be missing, and so may that of an optional item which is. */
  private mayLackComma(index: number, found: Lexeme | undefined): boolean {
    const { blocks, parts, partSpans } = this;
    const { optional } = this.pattern;
    const isLast = found?.kind === 'close';
    if (!optional) return isLast && index === parts.length - 1;
    const trails = found?.text === ',' && blocks.next(found.to)?.kind === 'close' && parts[index - 1]!.wild;
    if ((isLast || trails) && (index === parts.length - 1 || optional.has(index + 1))) return true;
    const { from, to } = partSpans[index - 1]!;
    return optional.has(index - 1) && from === to && found?.text !== ',' && !optional.has(index + 1);
  }

  /** Whether a lexeme only reads like the end of a block, as `x.end`, `echo done` and the `}` of `${x}` do. */
  private isLookAlike({ opener }: Part, lexeme: Lexeme): boolean {
    if (opener === undefined) return false;
    const { blocks, partSpans } = this;
    const start = blocks.reader.at(partSpans[opener]!.from)!;
    if (lexeme.kind === 'close' || lexeme.prose) return lexeme.prose && !start.prose;
    return blocks.role(start) === 'opens' && blocks.role(lexeme) === undefined;
  }

  private wildcard(index: number): boolean {
    const { blocks, partSpans } = this;
    const part = this.parts[index]!;
    const next = this.parts[index + 1];
    const from = partSpans[index - 1]!.to;
    const operandEnd = next || part.opensLine ? undefined : this.operandEndAfter(index - 1);
    if (operandEnd === 'none') return this.fail(this.parts.length, undefined, 'cut');
    if (operandEnd !== undefined) {
      partSpans[index] = { from, to: operandEnd };
      return operandEnd <= this.scope.to && this.rest(index + 1);
    }
    const bounds = this.nesting.boundsOf(index);
    const ends = stops(blocks, part, from, bounds);
    if (!next || (next.wild && next.opensLine)) {
      let to = from;
      for (to of ends) this.tick();
      partSpans[index] = { from, to };
      return this.rest(index + 1);
    }
    const dead = this.deadEndsOf(index, bounds);
    const tried: number[] = [];
    // What a condition or the tree turns down depends on where the capture starts, so it is no dead end.
    let isDead = !this.pattern.accepts;
    const { turnedDown } = this;
    const staysInside = this.statementBound(index);
    for (const to of ends) {
      this.tick();
      if (dead.has(to)) break;
      if (!staysInside(to)) return false;
      partSpans[index] = { from, to };
      if (this.rest(index + 1)) {
        if (this.followsTree(index)) return true;
        isDead = false;
      }
      tried.push(to);
    }
    if (isDead && this.regroups === 'no' && this.turnedDown === turnedDown)
      for (const to of tried) dead.add(to);
    return false;
  }

  /** A trailing wildcard after an operator takes its operand, and not the arguments or statements after that. */
  private operandEndAfter(index: number): number | 'none' | undefined {
    const { wild, kind, inside } = this.parts[index]!;
    const mayBeOperator = !wild && !inside && (kind === 'mark' || kind === 'word');
    if (!mayBeOperator) return undefined;
    const token = this.partSpans[index]!;
    return index === 0 && this.extents.isPostfix(token) ? 'none' : this.extents.operandEnd(token);
  }

  /** A test of whether a wildcard that starts inside a statement is still in it. It parses only when in doubt. */
  private statementBound(index: number): (to: number) => boolean {
    const { blocks, parts, partSpans, source } = this;
    const before = partSpans[index - 1]!;
    if (parts[index]!.opensLine || parts[index - 1]!.wild || parts[index - 1]!.kind === 'open')
      return () => true;
    let limit: number | undefined;
    let last = before.to;
    return (to) => {
      const mayHaveLeft = (): boolean =>
        source.text[last - 1] === ';' || blocks.opensLine(blocks.next(last)!.from);
      if (limit === undefined && to > last && mayHaveLeft())
        limit = this.extents.statementEnd(before) ?? Infinity;
      last = to;
      // At the very end, the rest of the pattern would be the next statement's, unless it is written as that.
      return limit === undefined || to < limit || (to === limit && parts[index + 1]!.kind !== 'mark');
    };
  }

  /** Whether a capture is whole operands, items or statements. */
  private followsTree(index: number): boolean {
    const { blocks, parts, partSpans } = this;
    const capture = partSpans[index]!;
    const start = blocks.next(capture.from);
    const fillsBrackets = parts[index + 1]!.opener === index - 1;
    if (fillsBrackets || parts[index - 1]!.wild || start?.prose) return true;
    const next = blocks.next(capture.to);
    const isOneToken = capture.from === capture.to || start!.to === capture.to;
    if (isOneToken && next?.text !== '{') return true;
    const fit = this.extents.fitOf(capture, blocks.reader.previousCode(capture.from)!, next);
    if (fit === 'regroups' && this.regroups === 'no') this.regroups = 'wanted';
    return (
      fit === 'fits' ||
      (fit === 'regroups' && this.regroups === 'yes') ||
      this.fail(parts.length, undefined, 'cut')
    );
  }

  private deadEndsOf(index: number, { floor, oneLine }: Bounds): Set<number> {
    const depth = this.source.language.indentMatters ? this.nesting.indentOf(this.first) : 0;
    const key = `${index} ${floor} ${oneLine} ${depth}`;
    if (!this.deadEnds.has(key)) this.deadEnds.set(key, new Set());
    return this.deadEnds.get(key)!;
  }

  private isMeantCall(): boolean {
    const { blocks, partSpans, parts } = this;
    const paren = this.pattern.call;
    if (paren === undefined) return true;
    const name = partSpans[paren - 1]!;
    const list = { from: partSpans[paren]!.from, to: partSpans.at(parts.at(-1)!.text === ';' ? -2 : -1)!.to };
    if (blocks.reader.at(list.from)!.prose) return false;
    if (paren === 1 && isMember(blocks, name)) {
      this.members.push(name.from);
      return this.fail(parts.length, undefined, 'member');
    }
    return (
      !isDeclaration(this.source, blocks, name, list) || this.fail(parts.length, undefined, 'declaration')
    );
  }

  /** Sets the leading wildcard's span. Before an operator, as in `….length`, it takes the operand, and else nothing. */
  private takeLead(): boolean {
    const { blocks, first, partSpans } = this;
    const { from } = partSpans[first]!;
    partSpans.fill({ from, to: from }, 0, first);
    if (first === 0 || !takesOperand(this.source, this.parts[first]!)) return true;
    const operator = blocks.reader.at(from)!;
    const byTree = operator.prose ? undefined : this.extents.operandStart(operator);
    if (byTree === 'none') {
      this.turnedDown++;
      return false;
    }
    const start = Math.max(this.scope.from, byTree ?? operandStart(blocks, operator.from));
    partSpans.fill({ from: start, to: start }, 0, first);
    partSpans[first - 1] = {
      from: start,
      to: Math.max(start, Math.min(from, blocks.reader.previousCode(from)?.to ?? 0)),
    };
    return true;
  }

  /** The last word on a place where all the tokens fit. */
  private isAccepted(): boolean {
    const { blocks, partSpans } = this;
    const { accepts, wildcards } = this.pattern;
    if (!accepts) return true;
    const captures = wildcards.map((index) => {
      const { from, to } = partSpans[index]!;
      return { from: Math.min(blocks.next(from)?.from ?? to, to), to };
    });
    return accepts(captures, blocks, this.extents) || this.fail(this.parts.length, undefined, 'where');
  }

  /** Whether a match of a pattern such as `a + b` is whole operands. */
  private keepsOperands(): boolean {
    const { partSpans } = this;
    const span = { from: partSpans[0]!.from, to: partSpans.at(-1)!.to };
    if (!this.isOperation || this.extents.fitOfMatch(span) !== 'cuts') return true;
    this.cuts.push(span.from);
    return this.fail(this.parts.length, undefined, 'cut');
  }

  private fail(part: number, found: Lexeme | undefined, why?: FailedAttempt['why']): false {
    const better =
      !this.miss || part > this.miss.part || (why === 'member' && this.miss.why === 'declaration');
    if (better) this.miss = { from: this.partSpans[this.first]!.from, part, found, why };
    return false;
  }
}
