// What a span of code is in its tree: whole nodes, an item of a list, or the start or end of a statement.
import type { Span } from '../../text/lines.ts';
import { outlineRulesOf } from '../code/rules.ts';
import { memberMarks } from '../keywords.ts';
import type { Lexeme } from '../lexer/reader.ts';
import { Precedence } from './precedence.ts';
import { sameSpan, type CodeNode, type CodeTree } from './tree.ts';

/** A span as the children of the smallest node that holds it. */
export interface Run {
  readonly parent: CodeNode;
  readonly first: CodeNode;
  readonly last: CodeNode;
  /** It holds all of `first` and of `last`. */
  readonly isWhole: boolean;
}

export function runOf(tree: CodeTree, span: Span): Run | undefined {
  const parent = tree.around(span);
  const first = parent.childAt(span.from);
  const last = parent.childAt(span.to - 1);
  if (!first || !last) return undefined;
  return { parent, first, last, isWhole: first.from >= span.from && last.to <= span.to };
}

/** Whether a comma of the run's own parent stands in it. */
export function isList(tree: CodeTree, { parent, first, last }: Run): boolean {
  const next = tree.reader.nextCode(first.to);
  const comma = first.type === ',' ? first : next;
  return !!comma && comma.from <= last.from && parent.childAt(comma.from)?.type === ',';
}

export function startsStatement(tree: CodeTree, offset: number): boolean {
  const leaf = tree.around({ from: offset, to: offset + 1 });
  return leaf.closest((node) => node.from !== offset || node.isInBlock)?.from === offset;
}

export function endsStatement(tree: CodeTree, offset: number): boolean {
  const leaf = tree.around({ from: offset - 1, to: offset });
  return leaf.closest((node) => node.to !== offset || node.isInBlock)?.to === offset;
}

/** The start of the attributes that a grammar has as siblings before a statement, or else the statement's own. */
export function attributesStart(tree: CodeTree, offset: number): number {
  const attributes = outlineRulesOf(tree.source)?.attributes;
  if (!attributes || attributes.isEmpty) return offset;
  let start = offset;
  for (let last = tree.reader.previousCode(start); last; last = tree.reader.previousCode(start)) {
    const { to } = last;
    const attribute = tree.around(last).closest((node) => node.to !== to || attributes.has(node.type));
    if (attribute?.to !== to || !attribute.isInBlock) break;
    start = attribute.from;
  }
  return start;
}

/** The commas on the two sides of a list's item. */
export interface Item {
  readonly list: CodeNode;
  readonly before: Lexeme | undefined;
  readonly after: Lexeme | undefined;
}

/** Nothing unless the span lies between commas, brackets or the ends of a list. `a => b,` holds no item `b`. */
export function itemOf(tree: CodeTree, span: Span): Item | undefined {
  const { reader, facts } = tree;
  const list = holderOf(tree, span);
  if (!list) return undefined;
  const previous = reader.previousCode(span.from);
  const next = reader.nextCode(span.to);
  const comma = (lexeme: Lexeme | undefined): Lexeme | undefined =>
    lexeme?.text === ',' && !lexeme.prose && (list.childAt(lexeme.from)?.type === ',' || !list.isExpression)
      ? lexeme
      : undefined;
  const opened = previous?.kind === 'open';
  const closed = next?.kind === 'close';
  const within = (lexeme: Lexeme | undefined, bracketed: boolean): Lexeme | undefined =>
    lexeme && (bracketed || (list.from <= lexeme.from && lexeme.to <= list.to)) ? comma(lexeme) : undefined;
  const before = within(previous, closed);
  const after = within(next, opened);
  if (!before && !after)
    return opened && closed && !facts.groups.has(list.type) ? { list, before, after } : undefined;
  const starts = before ?? (opened || list.from === span.from || isFirstOfSeveral(list, span));
  const ends = after ?? (closed || list.to === span.to || next?.text === '>');
  return starts && ends ? { list, before, after } : undefined;
}

/** Whether the tokens alone show a span to be an argument. */
export function isBetweenCommas({ reader }: CodeTree, { from, to }: Span): boolean {
  return /^[(,][,)]$/.test(`${reader.previousCode(from)?.text ?? ''}${reader.nextCode(to)?.text ?? ''}`);
}

/** The node of which a span is one or more whole children. */
function holderOf(tree: CodeTree, span: Span): CodeNode | undefined {
  const around = tree.around(span);
  if (sameSpan(around, span)) return around.holder;
  return runOf(tree, span)?.isWhole ? around : undefined;
}

/** `a` in `import a, b` and `<a, b>`: only keywords and marks come before it, and more than a comma after. */
function isFirstOfSeveral(list: CodeNode, span: Span): boolean {
  const named = list.children.filter(({ isNamed }) => isNamed);
  return named.length > 1 && named[0]!.from === span.from;
}

/** Whether a name follows a mark such as `.`, and so is no value by itself. */
export function followsMember({ reader, source }: CodeTree, offset: number): boolean {
  const members = memberMarks(source.language.lexicon);
  return members.includes(reader.previousCode(offset)?.text ?? '');
}

/** The node of exactly this span, if it is a value. A grammar that reads `a * f(x)` as `(a * f)(x)` gives the call. */
export function expressionAt(tree: CodeTree, span: Span): CodeNode | undefined {
  const node = tree.around(span);
  const isValue = sameSpan(node, span)
    ? node.wrappers.some(({ isExpression }) => isExpression)
    : node.to === span.to && !node.isOperation && node.isExpression && tightStart(node) === span.from;
  if (isValue) return followsMember(tree, span.from) ? undefined : node;
  const precedence = Precedence.at(tree, span);
  const mayBeMisread = precedence && (node.isExpression || node.childAt(span.from)?.isExpression);
  return mayBeMisread && precedence.fitOf(span) === 'fits' ? node : undefined;
}

/** The start of what a `.` after a node applies to. Only a misread puts an operator on the way there. */
export function tightStart(operand: CodeNode): number {
  let start = operand.from;
  for (let node: CodeNode | undefined = operand; node?.isExpression || node?.isOperation;) {
    const last: CodeNode | undefined = node.isOperation ? node.children.at(-1) : undefined;
    if (last?.isExpression) start = last.from;
    node = last ?? node.childAt(node.from);
  }
  return start;
}
