// Judges an operand by the operators in it and beside it. That serves where the tree cannot: a grammar that nests
// operators against their precedence, a macro's body, a statement with an error.
import type { Span } from '../../text/lines.ts';
import { keywordsOf, memberMarks } from '../keywords.ts';
import { Blocks } from '../lexer/blocks.ts';
import type { Lexeme } from '../lexer/reader.ts';
import type { Nesting } from './facts.ts';
import { holdsMisread, mayBeMisread } from './misread.ts';
import type { CodeNode, CodeTree } from './tree.ts';

/** `regroups` cuts a chain of an associative operator, as `b && c` does in `a && b && c`. */
export type Fit = 'fits' | 'regroups' | 'cuts';

interface Operator extends Span {
  readonly text: string;
  /** Its line of the `precedence` table, or one of the ranks below. */
  readonly rank: number;
}

/** What the table does not list is taken to be the loosest inside an operand, and tight beside one. */
const UNKNOWN = -1;
const TIGHT = 100;
const PREFIX = 101;
const POSTFIX = 102;

const POSTFIX_MARK = /^(?:[!?]+|\+\+|--)$/;
/** With any postfix marks of its own: `a!` before another `!`. */
const OPERAND_END = /[\p{L}\w$)\]}"'`][!?]*$/u;
export const SEPARATOR = /^(?:[,;:]|[-=]>|(?:[-+*/%&|^:]|<<|>>)?=)$/;

export class Precedence {
  private readonly blocks: Blocks;
  private readonly members: readonly string[];

  constructor(private readonly tree: CodeTree) {
    this.blocks = new Blocks(tree.reader);
    this.members = memberMarks(this.blocks.lexicon);
  }

  /** Nothing unless the language has a table that overrules its tree at this place. */
  static at(tree: CodeTree, span: Span): Precedence | undefined {
    const { precedence, misread } = tree.facts;
    if (precedence.length === 0) return undefined;
    if (misread.length === 0) return new Precedence(tree);
    const own = mayBeMisread(tree, span) ? new Precedence(tree) : undefined;
    return own && holdsMisread(tree, own.chainOf(span)) ? own : undefined;
  }

  /** How a span lies between its neighbours. Nothing if it is not one operand, or has an operator that is not listed. */
  fitOf(span: Span): Fit | undefined {
    const operators = this.operatorsOfOperand(span);
    if (!operators || this.continuesOperand(span.from)) return undefined;
    const fit = this.fitBetweenNeighbours(span, operators);
    return fit === 'fits' && operators.some(({ rank }) => rank === UNKNOWN) ? undefined : fit;
  }

  /** Whether the operators beside a span take a part of it. */
  isSplit(span: Span): boolean {
    return (this.fitOf(span) ?? 'fits') !== 'fits';
  }

  isPrefix(token: Span): boolean {
    return this.operatorsAround(token).own?.rank === PREFIX;
  }

  /** The operand before a listed operator. Nothing for any other token. */
  operandBefore(token: Span): Span | undefined {
    const { chain, operators, own } = this.operatorsAround(token);
    const operator = own ?? this.misreadMember(token);
    if (!operator || operator.rank === PREFIX) return undefined;
    const bound = operators.findLast(
      (other) =>
        other.from < token.from && this.isOutside(other, operator, 'left') && !this.joinsWords(other, token),
    );
    return this.tree.code({ from: bound?.to ?? chain.from, to: token.from });
  }

  /** The same after a listed operator or a prefix. An operand that opens with a keyword is left to the tree. */
  operandAfter(token: Span): Span | undefined {
    const { chain, operators, own } = this.operatorsAround(token);
    if (!own || this.castEnd(own) !== undefined) return undefined;
    const bound = operators.find((other) => other.from > own.from && this.isOutside(other, own, 'right'));
    return bound?.text === '' ? undefined : this.tree.code({ from: own.to, to: bound?.from ?? chain.to });
  }

  /** Whether two words in a row are one operand that ends before a token, as in `(T) a` and `a is T b`. */
  private joinsWords({ text, from }: Operator, token: Span): boolean {
    const { facts, reader } = this.tree;
    if (text !== '' || facts.misread.length === 0) return false;
    return this.tree.around({ from: reader.previousCode(from)!.from, to: from + 1 }).to <= token.from;
  }

  /** Beside a misread operand, the tree cannot say what a `.` applies to either. */
  private misreadMember(token: Span): Operator | undefined {
    const { facts, source } = this.tree;
    const text = source.text.slice(token.from, token.to);
    return facts.misread.length > 0 && this.members.includes(text)
      ? { ...token, text, rank: POSTFIX }
      : undefined;
  }

  private isOutside(other: Operator, own: Operator, side: 'left' | 'right'): boolean {
    if (side === 'left' && this.yieldsTo(other, own)) return true;
    return other.rank < own.rank || (other.rank === own.rank && this.sideOf(own) !== side);
  }

  /** Whether an operator gives way to a later one whatever their ranks: Python's `-a ** b` is `-(a ** b)`. */
  private yieldsTo(earlier: Operator, later: Operator | undefined): boolean {
    const { groupedUnlessLast } = this.tree.facts;
    return (
      !!later &&
      groupedUnlessLast.some(({ inner, outer }) => inner.has(earlier.text) && outer.has(later.text))
    );
  }

  /** All the operands and operators around a span, however the grammar has nested them. */
  private chainOf(span: Span): CodeNode {
    const { operatorTails } = this.tree.facts;
    const opener = this.blocks.brackets.opener(span.from) ?? -1;
    let chain = this.tree.around(span);
    if (!operatorTails.isEmpty && operatorTails.has(chain.parent?.type ?? '')) chain = chain.parent!;
    for (let node = chain.holder; node?.isExpression || node?.isOperation; node = node.holder) {
      // An `if` that is an expression holds its condition, and is no part of that chain.
      const isHeader = chain.isOperation && !node.isOperation && node.from < chain.from;
      if (node.from <= opener || isHeader) break;
      chain = node;
    }
    return chain;
  }

  private operatorsAround(token: Span): { chain: Span; operators: Operator[]; own: Operator | undefined } {
    const chain = this.chainOf(token);
    const operators = this.operatorsIn(chain);
    const isOwn = ({ from, to, text }: Operator): boolean =>
      from === token.from || (to === token.to && this.rankOf(text) !== UNKNOWN);
    const own = operators.find((operator) => isOwn(operator) && operator.rank !== UNKNOWN);
    return { chain, operators, own };
  }

  private fitBetweenNeighbours(span: Span, operators: readonly Operator[]): Fit {
    const [loosest] = operators.toSorted((a, b) => a.rank - b.rank);
    if (!loosest) return 'fits';
    const before = this.operatorBefore(span.from);
    // `!!a` and `--a` are other operators than two of `!` or `-`.
    if (before?.to === span.from && operators[0]!.from === span.from) return 'cuts';
    const binds = (other: Operator | undefined, side: 'left' | 'right'): boolean =>
      other !== undefined &&
      (other.rank > loosest.rank || (other.rank === loosest.rank && this.sideOf(other) !== side));
    const after = this.operatorAfter(span.to);
    const mayNotMix = ({ inner, outer }: Nesting): boolean =>
      inner.has(loosest.text) && [before, after].some((other) => other && outer.has(other.text));
    if (this.tree.facts.grouped.some(mayNotMix) || this.yieldsTo(loosest, after)) return 'cuts';
    const takers = [binds(before, 'right') && before, binds(after, 'left') && after].filter((one) => !!one);
    if (takers.length === 0) return 'fits';
    const peers = [...takers, ...operators.filter(({ rank }) => rank === loosest.rank)];
    const isChain = peers.every(({ text }) => text === loosest.text);
    return isChain && this.tree.facts.associative.has(loosest.text) ? 'regroups' : 'cuts';
  }

  private sideOf({ rank }: Operator): string {
    return this.tree.facts.precedence[rank]?.side ?? 'right';
  }

  private operatorsOfOperand(span: Span): Operator[] | undefined {
    const first = this.tree.reader.at(span.from);
    const last = this.tree.reader.previousCode(span.to);
    if (!first || !last || !this.endsOperand(last) || this.members.includes(first.text)) return undefined;
    const operators = this.operatorsIn(span);
    const isOne = operators.every(({ text, rank }) => !SEPARATOR.test(text) || rank !== UNKNOWN);
    // `== b` is the end of an operation, and `-b` is an operand.
    const previous = this.tree.reader.previousCode(span.from);
    const isSpaced = first.kind === 'mark' && /\s/.test(this.tree.source.text[first.to] ?? '');
    const opensWithInfix = isSpaced && previous !== undefined && this.endsOperand(previous);
    const isBalanced = this.blocks.brackets.opener(span.from) === this.blocks.brackets.opener(span.to);
    return isOne && isBalanced && !opensWithInfix ? operators : undefined;
  }

  /** Outside brackets. Two operands in a row, as in `try a`, have an empty operator between them. */
  private operatorsIn(span: Span): Operator[] {
    const { blocks } = this;
    const { constructs, prefixWords } = this.tree.facts;
    const operators: Operator[] = [];
    let afterOperand = false;
    for (let lexeme = blocks.next(span.from); lexeme && lexeme.from < span.to;) {
      const { from, to, text } = lexeme;
      let end = blocks.end(lexeme) ?? span.to;
      if (this.members.includes(text)) afterOperand = false;
      // Whatever follows a `.` names a member: `a.await`, and Zig's `a.*`.
      else if (from > span.from && this.followsMember(from)) afterOperand = true;
      else if (!afterOperand && constructs.has(text)) afterOperand = false;
      else if (!afterOperand && prefixWords.has(text)) operators.push({ from, to, text, rank: PREFIX });
      else if (this.opensCast(lexeme))
        operators.push({ from, to: end, text: this.tree.around(lexeme).parent!.type, rank: PREFIX });
      else if (end === to && this.opensOperand(lexeme, afterOperand)) {
        operators.push({ from, to, text, rank: afterOperand ? this.rankOf(text) : PREFIX });
        afterOperand = false;
      } else if (afterOperand && this.isInfixWord(lexeme)) {
        end = this.tailEnd(lexeme);
        operators.push({ from, to: end, text, rank: this.rankOf(text) });
        const typeEnd = this.castEnd(lexeme);
        afterOperand = typeEnd !== undefined;
        end = typeEnd ?? end;
      } else {
        if (afterOperand && !this.isSuffix(lexeme))
          operators.push({ from, to: from, text: '', rank: UNKNOWN });
        afterOperand = true;
      }
      lexeme = blocks.next(end);
    }
    return operators;
  }

  /** Whether a lexeme is a prefix or an infix mark. */
  private opensOperand(lexeme: Lexeme, afterOperand: boolean): boolean {
    return lexeme.kind === 'mark' && !(afterOperand && this.isPostfix(lexeme));
  }

  private isSuffix(lexeme: Lexeme): boolean {
    const { kind, from } = lexeme;
    return kind === 'mark' || (kind === 'open' && !this.blocks.opensLine(from)) || this.isTagged(lexeme);
  }

  /** After an operand, the string of `` tag`a` ``. */
  private isTagged({ kind, from }: Lexeme): boolean {
    return (kind === 'string' || kind === 'head') && /\S/.test(this.tree.source.text[from - 1] ?? '');
  }

  /** Where the type after an `as` ends. Its `|` is no operator of the chain. */
  private castEnd(operator: Span): number | undefined {
    const { holder } = this.tree.around(operator);
    return holder && this.tree.facts.casts.has(holder.type) ? holder.to : undefined;
  }

  private opensCast(lexeme: Lexeme): boolean {
    const { prefixCasts } = this.tree.facts;
    if (prefixCasts.isEmpty || lexeme.kind !== 'open') return false;
    return prefixCasts.has(this.tree.around(lexeme).parent?.type ?? '');
  }

  /** Where an operator ends, with any node that belongs to it. */
  private tailEnd({ to }: Span): number {
    const { operatorTails } = this.tree.facts;
    const next = operatorTails.isEmpty ? undefined : this.blocks.next(to);
    const tail = next && this.tree.around(next).parent;
    return tail && tail.from === next.from && operatorTails.has(tail.type) ? tail.to : to;
  }

  private followsMember(offset: number): boolean {
    return this.members.includes(this.tree.reader.previousCode(offset)?.text ?? '');
  }

  private operatorBefore(offset: number): Operator | undefined {
    const { reader } = this.tree;
    const lexeme = reader.previousCode(offset);
    if (lexeme && this.tree.facts.prefixWords.has(lexeme.text)) return { ...lexeme, rank: PREFIX };
    if (!lexeme || !this.isOperator(lexeme) || this.members.includes(lexeme.text)) return undefined;
    const earlier = reader.previousCode(lexeme.from);
    const followsOperand = earlier !== undefined && this.endsOperand(earlier);
    if (followsOperand && this.isPostfix(lexeme)) return undefined;
    const isInfix = lexeme.kind === 'word' || (followsOperand && !this.opensStatement(lexeme));
    return isInfix ? this.beside(lexeme) : { ...lexeme, rank: PREFIX };
  }

  private operatorAfter(offset: number): Operator | undefined {
    const lexeme = this.blocks.next(offset);
    if (!lexeme) return undefined;
    const isCalled = (lexeme.kind === 'open' && lexeme.from === offset) || this.isTagged(lexeme);
    if (isCalled || this.members.includes(lexeme.text) || this.isPostfix(lexeme))
      return { ...lexeme, rank: POSTFIX };
    return this.isOperator(lexeme) && !this.opensStatement(lexeme) ? this.beside(lexeme) : undefined;
  }

  private beside(lexeme: Lexeme): Operator {
    const rank = this.rankOf(lexeme.text);
    return { ...lexeme, rank: rank === UNKNOWN ? TIGHT : rank };
  }

  private rankOf(text: string): number {
    return this.tree.facts.precedence.findIndex(({ operators }) => operators.has(text));
  }

  /** Whether an offset lies in a longer operand, as that of `b` in `a.b` and of `(` in `f(x)` do. */
  private continuesOperand(offset: number): boolean {
    const { reader } = this.tree;
    const previous = reader.previousCode(offset);
    if (!previous) return false;
    const isSuffix = reader.at(offset)!.kind !== 'word' && !this.blocks.opensLine(offset);
    return this.members.includes(previous.text) || (isSuffix && this.endsOperand(previous));
  }

  private endsOperand(lexeme: Lexeme): boolean {
    const { kind, text } = lexeme;
    if (kind === 'mark') return this.isPostfix(lexeme) || this.followsMember(lexeme.from);
    if (kind !== 'word') return kind === 'close' || kind === 'string' || kind === 'tail';
    if (this.tree.facts.prefixWords.has(text)) return this.followsMember(lexeme.from);
    return !keywordsOf(this.tree.source.language).beforeOperand.has(text) && !this.isInfixWord(lexeme);
  }

  private isOperator(lexeme: Lexeme): boolean {
    return lexeme.kind === 'mark' ? !SEPARATOR.test(lexeme.text) : this.isInfixWord(lexeme);
  }

  /** A word of the table, or a name between two operands: Kotlin's `a shl b`. */
  private isInfixWord(lexeme: Lexeme): boolean {
    if (lexeme.kind !== 'word') return false;
    const leaf = this.tree.around(lexeme);
    const { holder } = leaf;
    if (holder?.isOperation && holder.from < lexeme.from && lexeme.to < holder.to)
      return leaf.isNamed ? holder.children.every(({ isNamed }) => isNamed) : this.rankOf(lexeme.text) >= 0;
    const { wordOperators, kinds } = this.tree.facts;
    if (!wordOperators.has(lexeme.text)) return false;
    // Dart's grammar puts `as T` in a node of its own.
    return leaf.isBroken || (this.rankOf(lexeme.text) >= 0 && !kinds.identifier.has(leaf.type));
  }

  private isPostfix({ kind, text, from }: Lexeme): boolean {
    if (kind !== 'mark' || !POSTFIX_MARK.test(text)) return false;
    return OPERAND_END.test(this.tree.source.text.slice(Math.max(0, from - 4), from));
  }

  /** `-a` at the start of a line. `- a` goes on from the line above. */
  private opensStatement({ from, to }: Lexeme): boolean {
    return this.blocks.opensLine(from) && /\S/.test(this.tree.source.text[to] ?? '');
  }
}
