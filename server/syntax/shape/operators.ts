// With no tree at all, the operators in a value and beside it still show whether it stays whole.
import type { Span } from '../../text/lines.ts';
import { keywordsOf, memberMarks } from '../keywords.ts';
import { Blocks } from '../lexer/blocks.ts';
import type { Lexeme } from '../lexer/reader.ts';
import type { Source } from '../source.ts';
import { readSource } from '../tokens.ts';
import { shapeFactsOf, type ShapeFacts } from './facts.ts';
import { SEPARATOR, type Fit } from './precedence.ts';

/** What the table does not list is the loosest inside a value, and tight beside one. */
const UNLISTED = -1;
const PREFIX = 100;
const SUFFIX = 101;

export class Operators {
  private readonly blocks: Blocks;

  constructor(
    private readonly source: Source,
    private readonly facts: ShapeFacts,
  ) {
    this.blocks = new Blocks(readSource(source));
  }

  /** How a value lies between the operators beside it. */
  fitOf(span: Span): Fit {
    const lexemes = this.lexemesOf(span);
    const [first] = lexemes;
    if (!first || lexemes.some(({ text }) => text === ',' || text === ';')) return 'fits';
    const inside = lexemes.filter((lexeme) => this.isOperator(lexeme) || SEPARATOR.test(lexeme.text));
    const loosest = inside.reduce((least, one) => Math.min(least, this.rankInside(one, first)), Infinity);
    const side = this.facts.precedence[loosest]?.side;
    const binds = (rank: number | undefined, yieldsOn: string): boolean =>
      rank !== undefined && (rank > loosest || (rank === loosest && side !== yieldsOn));
    const before = this.blocks.reader.previousCode(first.from);
    const isTakenAfter = binds(this.rankAfter(span.to), 'left');
    const isSigned = this.isSigned(span, first);
    const isTakenBefore = binds(isSigned ? PREFIX : this.rankBefore(before), 'right');
    if (!(isTakenAfter || isTakenBefore) || !this.isArithmetic(span)) return 'fits';
    if (isTakenAfter || isSigned || !this.facts.associative.has(before!.text)) return 'cuts';
    const peers = inside.filter((one) => this.rankInside(one, first) === loosest);
    return peers.every(({ text }) => text === before!.text) ? 'regroups' : 'cuts';
  }

  /** Whether a value runs into its neighbour: `-$a` after `0 `, `$a` before `-$b`, and `f(a)` or `-1` after a `-`. */
  isJoined(span: Span): boolean {
    const { text } = this.source;
    const { signs } = this.facts;
    const lexemes = signs.isEmpty ? [] : this.lexemesOf(span);
    const [first, last] = [lexemes[0], lexemes.at(-1)];
    if (!first || !last) return false;
    if (last.to > span.to && signs.has(text.slice(span.to, span.to + 2))) return true;
    if (this.isSigned(span, first)) return text[span.from] === text[first.from] || lexemes[1]?.text === '(';
    return this.hasSign(first) && this.followsOperand(first);
  }

  /** Whether the lexer has read an operator before a value as the start of its first word: `-10`. */
  private isSigned({ from }: Span, first: Lexeme): boolean {
    return first.from < from && this.rankOf(this.source.text.slice(first.from, from)) !== UNLISTED;
  }

  /** Nothing unless the language goes by tokens, and ranks its operators. */
  static ranked(source: Source): Operators | undefined {
    const facts = shapeFactsOf(source);
    return facts?.byTokens && facts.precedence.length > 0 ? new Operators(source, facts) : undefined;
  }

  /** The start of a listed operator's left operand. */
  operandStart(token: Span): number | undefined {
    const { brackets, reader } = this.blocks;
    const own = this.infixRank(token);
    if (own === undefined) return undefined;
    let start = token.from;
    for (let lexeme = reader.previousCode(start); lexeme; lexeme = reader.previousCode(start)) {
      if (lexeme.kind === 'open' || lexeme.kind === 'head' || this.endsRun(lexeme, own, 'left')) break;
      if (start < token.from && this.startsItem(reader.at(start)!)) break;
      if (lexeme.kind === 'tail' || lexeme.kind === 'middle') return undefined;
      start = lexeme.kind === 'close' ? (brackets.opener(lexeme.from) ?? lexeme.from) : lexeme.from;
    }
    return start < token.from ? start : undefined;
  }

  /** The end of a listed operator's right operand. */
  operandEnd(token: Span): number | undefined {
    const { blocks } = this;
    const own = this.infixRank(token);
    if (own === undefined) return undefined;
    let end = token.to;
    for (let lexeme = blocks.next(end); lexeme; lexeme = blocks.next(end)) {
      if (blocks.closes(lexeme) || this.endsRun(lexeme, own, 'right') || this.startsItem(lexeme)) break;
      end = blocks.end(lexeme) ?? this.source.text.length;
    }
    return end > token.to ? end : undefined;
  }

  private infixRank(token: Span): number | undefined {
    const lexeme = this.blocks.reader.at(token.from)!;
    const rank = this.rankOf(lexeme.text);
    const isInfix = rank !== UNLISTED && this.isOperator(lexeme) && this.followsOperand(lexeme);
    // A `right` operator at the loosest rank assigns, and a wildcard after it takes the rest of the block.
    const assigns = rank === 0 && this.nestsRight(rank);
    return isInfix && !assigns && this.isArithmetic(token) ? rank : undefined;
  }

  /** Whether a lexeme lies outside the operand on one side of an operator of this rank. */
  private endsRun(lexeme: Lexeme, own: number, side: 'left' | 'right'): boolean {
    if (!this.isOperator(lexeme)) return SEPARATOR.test(lexeme.text) || /^[{}]$/.test(lexeme.text);
    if (!this.followsOperand(lexeme)) return side === 'left' && this.nestsRight(own);
    const rank = this.rankOf(lexeme.text);
    return rank < own || (rank === own && this.facts.precedence[own]!.side !== side);
  }

  /** Whether a lexeme starts another operand after a space, as `b` does in the list `a b`. */
  private startsItem(lexeme: Lexeme): boolean {
    const isSpaced = /\s/.test(this.source.text[lexeme.from - 1] ?? '');
    return isSpaced && !this.isOperator(lexeme) && this.followsOperand(lexeme);
  }

  /** The `+` of a selector is no sum, and nor is the `/` of `grid-area: 1 / 2` a division. */
  private isArithmetic(span: Span): boolean {
    const { reader, brackets } = this.blocks;
    const { hasSelectors, needsParentheses, sigils } = this.facts;
    if (needsParentheses && this.source.text[brackets.opener(span.from) ?? -1] !== '(') return false;
    if (!hasSelectors) return true;
    for (let lexeme = reader.nextCode(span.from); lexeme; lexeme = reader.nextCode(lexeme.to)) {
      const { text } = lexeme;
      const isComputed = /^\d/.test(text) || sigils.has(text[0]!);
      if (isComputed || /^[{};]$/.test(text)) return text !== '{';
    }
    return true;
  }

  /** With no tree, these are known to be values: a call, its arguments, a variable with a sigil and a ranked operation. */
  isValue(span: Span, mayBeArgument: boolean): boolean {
    const { reader } = this.blocks;
    const lexemes = this.lexemesOf(span);
    const [first, last] = [lexemes[0], lexemes.at(-1)];
    if (!first || !last || first.prose) return false;
    const around = `${reader.previousCode(first.from)?.text ?? ''}${reader.nextCode(span.to)?.text ?? ''}`;
    if (mayBeArgument && /^[(,][,)]$/.test(around)) return true;
    const isOne = (lexeme: Lexeme): boolean =>
      !SEPARATOR.test(lexeme.text) && (lexeme === first || !this.startsItem(lexeme));
    if (!lexemes.every(isOne) || this.isMember(first.text) || this.isJoined(span)) return false;
    if (lexemes.some((lexeme) => this.isOperator(lexeme))) return this.isOperation(span, first, last);
    const isCall = first.kind === 'word' && last.text === '(';
    return isCall || this.facts.sigils.has(first.text[0]!) || this.hasSign(first);
  }

  private isOperation(span: Span, first: Lexeme, last: Lexeme): boolean {
    const { byTokens, precedence } = this.facts;
    const isWhole = !this.isOperator(last) && !(this.isOperator(first) && this.followsOperand(first));
    return (
      byTokens && precedence.length > 0 && isWhole && this.fitOf(span) !== 'cuts' && this.isArithmetic(span)
    );
  }

  /** Outside its brackets. None if the span starts inside a string or a comment. */
  private lexemesOf(span: Span): Lexeme[] {
    const { blocks } = this;
    const start = blocks.reader.at(span.from);
    if (!start || start.from >= span.from) return blocks.outerLexemes(span);
    return start.kind === 'word' ? blocks.outerLexemes(span, start) : [];
  }

  private rankInside(operator: Lexeme, first: Lexeme): number {
    const isPrefix = operator === first || !this.followsOperand(operator);
    // Some prefixes bind loosely, as R's `!` does.
    return isPrefix && !this.facts.prefixWords.has(operator.text) ? PREFIX : this.rankOf(operator.text);
  }

  private rankBefore(lexeme: Lexeme | undefined): number | undefined {
    if (!lexeme || !this.isOperator(lexeme)) return undefined;
    return this.followsOperand(lexeme) ? this.rankBeside(lexeme) : PREFIX;
  }

  private rankAfter(offset: number): number | undefined {
    const lexeme = this.blocks.next(offset);
    if (!lexeme) return undefined;
    const isGlued = lexeme.from === offset;
    if (isGlued && (lexeme.kind === 'open' || this.isMember(lexeme.text))) return SUFFIX;
    // `-a ** b` is `-(a ** b)`, so an operator that nests to the right may outrank a prefix.
    const rank = this.isOperator(lexeme) ? this.rankBeside(lexeme) : undefined;
    return rank !== undefined && rank === this.facts.precedence.length - 1 && this.nestsRight(rank)
      ? SUFFIX
      : rank;
  }

  private nestsRight(rank: number): boolean {
    return this.facts.precedence[rank]!.side === 'right';
  }

  private rankBeside({ text }: Lexeme): number {
    const rank = this.rankOf(text);
    return rank === UNLISTED ? PREFIX : rank;
  }

  private rankOf(text: string): number {
    return this.facts.precedence.findIndex(({ operators }) => operators.has(text));
  }

  /** The table of a language that goes by tokens is complete, so the `#` of `0 #fff` is no operator. */
  private isOperator(lexeme: Lexeme): boolean {
    const { kind, text, prose } = lexeme;
    const { byTokens, precedence, prefixWords, wordOperators } = this.facts;
    if (prose || this.isUnit(lexeme) || this.isMember(text)) return false;
    if (this.rankOf(text) !== UNLISTED || prefixWords.has(text) || wordOperators.has(text)) return true;
    return kind === 'mark' && !SEPARATOR.test(text) && !(byTokens && precedence.length > 0);
  }

  private isUnit({ text, from }: Lexeme): boolean {
    return this.facts.units.has(text) && /\d/.test(this.source.text[from - 1] ?? '');
  }

  private isMember(text: string): boolean {
    return memberMarks(this.blocks.lexicon).includes(text);
  }

  private hasSign({ from }: Lexeme): boolean {
    return this.facts.signs.has(this.source.text.slice(from, from + 2));
  }

  private followsOperand({ from }: Lexeme): boolean {
    const previous = this.blocks.reader.previousCode(from);
    return previous !== undefined && this.endsOperand(previous);
  }

  private endsOperand(lexeme: Lexeme): boolean {
    const { kind, text } = lexeme;
    if (kind !== 'word')
      return kind === 'close' || kind === 'string' || kind === 'tail' || this.isUnit(lexeme);
    return !this.isOperator(lexeme) && !keywordsOf(this.source.language).beforeOperand.has(text);
  }
}
