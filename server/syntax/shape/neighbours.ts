// The ways in which a language joins a value to the tokens beside it, though the tree shows no operator that cuts it.
import type { Span } from '../../text/lines.ts';
import type { Names } from '../facts.ts';
import { Blocks } from '../lexer/blocks.ts';
import type { Lexeme } from '../lexer/reader.ts';
import { followsMember, startsStatement } from './places.ts';
import type { CodeNode, CodeTree } from './tree.ts';

const LONGEST_MARK = 3;

/** Which of some marks starts at a token. `?[` is two tokens. */
function markAt({ source }: CodeTree, { kind, from, to }: Lexeme, marks: Names): string | undefined {
  if (kind !== 'mark') return undefined;
  for (let end = from + LONGEST_MARK; end >= to; end--)
    if (marks.has(source.text.slice(from, end))) return source.text.slice(from, end);
  return undefined;
}

/** How often some marks stand in a span, at any depth. */
export function countMarks(tree: CodeTree, span: Span, marks: Names): number {
  const { reader } = tree;
  let count = 0;
  for (
    let token = reader.nextCode(span.from);
    token && token.from < span.to;
    token = reader.nextCode(token.to)
  )
    if (markAt(tree, token, marks)) count++;
  return count;
}

/** The token that starts a member, an index or a call of a value, or the `!` that asserts it. */
export function suffixOf(tree: CodeTree, span: Span): Lexeme | undefined {
  const next = tree.reader.nextCode(span.to);
  if (!next) return undefined;
  if (followsMember(tree, next.to) || (next.text === '!' && next.from === span.to)) return next;
  if (next.text === '(' || next.text === '[') return startsStatement(tree, next.from) ? undefined : next;
  // Type arguments and templates.
  const holder = tree.exactly(span)?.holder;
  return holder?.from === span.from && tree.facts.kinds.call.has(holder.type) ? next : undefined;
}

/** Whether one of some marks in a value can skip what follows the value. A second `?.` would skip that anyway. */
export function skipsSuffix(tree: CodeTree, span: Span, marks: Names): boolean {
  const suffix = marks.isEmpty ? undefined : suffixOf(tree, span);
  if (!suffix) return false;
  const own = new Blocks(tree.reader).outerLexemes(span).flatMap((token) => markAt(tree, token, marks) ?? []);
  return own.some((mark) => mark !== markAt(tree, suffix, marks));
}

/** The same for marks whose reach neither parentheses around the value nor any inside it end. A call ends it. */
export function skipsSuffixPastGroups(tree: CodeTree, span: Span, marks: Names): boolean {
  if (marks.isEmpty) return false;
  const { groups } = tree.facts;
  const value = tree.exactly(span);
  let outer = value;
  while (outer?.holder && groups.has(outer.holder.type)) outer = outer.holder;
  const suffix = outer && suffixOf(tree, outer);
  if (!suffix || suffix.text === '(' || markAt(tree, suffix, marks)) return false;
  for (let node = value; node && !node.isOperation;) {
    const { children } = node;
    if (children.some(({ type }) => marks.has(type))) return true;
    node = children[groups.has(node.type) ? 1 : 0];
  }
  return false;
}

/** Whether the last token of a span is a name that is called. */
export function endsInCalledName({ reader }: CodeTree, { to }: Span): boolean {
  return reader.previousCode(to)?.kind === 'word' && reader.nextCode(to)?.text === '(';
}

/** `a.b` before a `(`, where that calls a method and not the field. */
export function readsAsMethod(tree: CodeTree, span: Span): boolean {
  const { facts, reader } = tree;
  if (facts.methodMarks.isEmpty || !endsInCalledName(tree, span) || !suffixOf(tree, span)) return false;
  const mark = reader.previousCode(reader.previousCode(span.to)!.from);
  return !!mark && mark.from > span.from && facts.methodMarks.has(mark.text);
}

export function followsConstruct(tree: CodeTree, { from }: Span): boolean {
  const keyword = tree.facts.constructs.isEmpty ? undefined : tree.reader.previousCode(from);
  return !!keyword && tree.facts.constructs.has(keyword.text) && !followsMember(tree, keyword.from);
}

/** A span that starts as `a.B(…)` or `B{…}` does: the name that is called, and whether only an initializer follows. */
export function firstCallOf(tree: CodeTree, span: Span): { name: Lexeme; isAll: boolean } | undefined {
  const tokens = new Blocks(tree.reader).outerLexemes(span);
  const call = tokens.findIndex(({ text }, i) => i > 0 && (text === '(' || text === '{'));
  if (call < 0) return undefined;
  const name = tokens.slice(0, call).findLast(({ kind }) => kind === 'word') ?? tokens[0]!;
  return { name, isAll: tokens.slice(call + 1).every(({ text }) => text === '{') };
}

/** Whether a name stands before a `(` in a span, at any depth. */
export function callsName({ reader }: CodeTree, span: Span, name: string): boolean {
  for (let token = reader.nextCode(span.from); token && token.from < span.to;) {
    const next = reader.nextCode(token.to);
    if (token.text === name && next?.text === '(') return true;
    token = next;
  }
  return false;
}

/** `make().A` after `new`, which takes `make()` for itself. A call with nothing after it is meant to be taken. */
export function losesCallToKeyword(tree: CodeTree, span: Span): boolean {
  if (!followsConstruct(tree, span)) return false;
  const tokens = new Blocks(tree.reader).outerLexemes(span).slice(1);
  if (tokens.some((token) => markAt(tree, token, tree.facts.shortCircuits))) return true;
  const call = tokens.find(({ text }) => text === '(');
  return !!call && (call !== tokens.at(-1) || suffixOf(tree, span) !== undefined);
}

/** `{a: 1}` or `each do … end` after `puts`, which takes either for a block of its own. */
export function losesBlockToCall(tree: CodeTree, span: Span): boolean {
  const { facts, reader } = tree;
  if (facts.bareCalls.isEmpty) return false;
  const opensBlock = reader.at(span.from)!.text === '{' && reader.previousCode(span.from)?.kind === 'word';
  if (
    !opensBlock &&
    !new Blocks(tree.reader).outerLexemes(span).some(({ text }) => facts.blockOpeners.has(text))
  )
    return false;
  const call = tree
    .around({ from: span.from, to: span.from + 1 })
    .closest(({ from, type, isBlock }) => isBlock || (from < span.from && facts.bareCalls.has(type)));
  return !!call && !call.isBlock && (new Blocks(reader).brackets.opener(span.from) ?? -1) < call.from;
}

/** Whether a value's end may not stand before the next token: `c + a as u8` before `<`. `node` is that value. */
export function clashesWithNext(tree: CodeTree, span: Span, node: CodeNode | undefined): boolean {
  const { facts, reader } = tree;
  const next = reader.nextCode(span.to);
  const rules = facts.groupedBefore.filter(({ outer }) => next && outer.has(next.text));
  if (rules.length === 0) return false;
  const ends = [reader.previousCode(span.to)!.text];
  for (let last = node; last?.isOperation; last = last.children.at(-1))
    ends.push(last.type, last.operator ?? '');
  return rules.some(({ inner }) => ends.some((name) => inner.has(name)));
}
