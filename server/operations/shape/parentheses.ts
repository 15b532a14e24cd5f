// Whether a value in new text needs parentheses, and the plan that has them.
import { Blocks } from '../../syntax/lexer/blocks.ts';
import { endsStatement, followsMember, startsStatement } from '../../syntax/shape/places.ts';
import { Precedence } from '../../syntax/shape/precedence.ts';
import type { CodeNode, CodeTree } from '../../syntax/shape/tree.ts';
import { applyChanges, insertion, ordered, type Change } from '../../text/changes.ts';
import { contains, type Span } from '../../text/lines.ts';
import { movableLines } from '../indent/fixed-lines.ts';
import { indentAt } from '../indent/reindent.ts';
import type { Piece, Plan } from '../target.ts';
import type { Comparison } from './comparison.ts';
import type { PlannedEdit } from './rule.ts';

/** One change with its pieces, and where its text starts in the result. */
export interface Rewrite {
  readonly change: Change;
  readonly pieces: readonly Piece[];
  readonly start: number;
}

export function rewriteOf(trees: Comparison, edit: PlannedEdit): Rewrite | undefined {
  return rewriteAt(edit, (offset) => trees.end(offset));
}

/** Nothing unless the edit is one change that replaces some text. `endOf` maps the end of a change to the result. */
export function rewriteAt(edit: PlannedEdit, endOf: (offset: number) => number): Rewrite | undefined {
  const [change, other] = edit.changes;
  if (!change || other || change.from === change.to) return undefined;
  const whole: Piece = { role: 'replacement', from: 0, to: change.insert.length, origin: edit.match };
  return { change, pieces: edit.pieces ?? [whole], start: endOf(change.to) - change.insert.length };
}

/** The change grows to the whole expression, as it must for `.isEmpty()` to `.size() == 0` after a `!`. */
export function grownTo({ old }: Comparison, { change, start }: Rewrite, was: Span): Rewrite {
  const { text } = old.source;
  const lead = text.slice(Math.min(was.from, change.from), change.from);
  const insert = lead + change.insert + text.slice(change.to, Math.max(was.to, change.to));
  return {
    change: { from: change.from - lead.length, to: Math.max(was.to, change.to), insert },
    pieces: [{ role: 'replacement', from: 0, to: insert.length, origin: was }],
    start: start - lead.length,
  };
}

export function placeOf({ start }: Rewrite, { from, to }: Span): Span {
  return { from: start + from, to: start + to };
}

/** Whether the language rejects or misreads a value in this place, though the grammar takes it for one node. */
export function isMisplaced(tree: CodeTree, node: CodeNode): boolean {
  const { holder } = node;
  if (!holder) return false;
  const inner = [node.type, node.operator ?? ''];
  const { grouped, groupedUnlessLast } = tree.facts;
  const nestings = node.to < holder.to ? [...grouped, ...groupedUnlessLast] : grouped;
  const rules = nestings.filter((rule) => inner.some((name) => rule.inner.has(name)));
  const isBracketed = tree.reader.previousCode(node.from)?.kind === 'open' && holder.from < node.from - 1;
  const outer = rules.length > 0 && !isBracketed ? [holder.type, holder.operator ?? ''] : [];
  return (
    rules.some((rule) => outer.some((name) => rule.outer.has(name))) ||
    readsAsBlock(tree, node, holder) ||
    breaksOutsideBrackets(tree, node) ||
    endsHeaderEarly(tree, node)
  );
}

/** Lua's `"a":len()` and PHP's `2->b` do not parse, so the tree cannot show that they want parentheses. */
export function lacksParenthesesAsReceiver(tree: CodeTree, span: Span): boolean {
  if (!tree.hasError) return false;
  const next = tree.reader.nextCode(span.to);
  const isReceiver = next?.from === span.to && (next.kind === 'open' || followsMember(tree, next.to));
  return isReceiver && tree.around({ from: span.from, to: next.to }).isBroken;
}

/** Whether the mark at an offset joins the one before it, as `*p` does after a `/`. */
export function isFused({ facts, source }: CodeTree, offset: number): boolean {
  return facts.fused.has(source.text.slice(offset - 1, offset + 1));
}

/** At the start of a statement, `{a: 1}.b` and `match a { … } - 1` end with their braces. */
function readsAsBlock(tree: CodeTree, { from }: Span, holder: CodeNode): boolean {
  const { facts, reader, source } = tree;
  const mayBeFirst = source.text[from] === '{' || holder.from === from || holder.isBlock;
  if (facts.notFirst.isEmpty || !mayBeFirst) return false;
  const first = tree.around({ from, to: from + 1 }).parent;
  if (first?.from !== from || !facts.notFirst.has(first.type)) return false;
  const isLiteral = source.text[from] === '{' && !first.isBlock;
  if (isLiteral && reader.previousCode(from)?.text === '=>') return true;
  return startsStatement(tree, from) && (isLiteral || !endsStatement(tree, first.to));
}

/** Where a line break ends a statement, a value may span lines only in brackets. */
export function breaksOutsideBrackets({ source, reader, facts }: CodeTree, span: Span): boolean {
  const { language, grammars, text } = source;
  const endsAtAnyBreak = language.indentMatters && grammars.dialect(language.dialect).breaks === 'bracketed';
  if (!endsAtAnyBreak && facts.notAfterBreak.isEmpty) return false;
  if (!text.slice(span.from, span.to).includes('\n')) return false;
  const blocks = new Blocks(reader);
  for (let lexeme = blocks.next(span.from); lexeme && lexeme.from < span.to;) {
    const ends = endsAtAnyBreak || facts.notAfterBreak.has(lexeme.text);
    if (ends && lexeme.from > span.from && blocks.opensLine(lexeme.from)) {
      const opener = blocks.brackets.opener(span.from);
      return opener === undefined || (!endsAtAnyBreak && text[opener] === '{');
    }
    lexeme = blocks.next(blocks.end(lexeme) ?? span.to);
  }
  return false;
}

/** In `if x == T{1} {`, the compiler takes the literal's brace for the body's. */
function endsHeaderEarly({ facts, source, reader }: CodeTree, node: CodeNode): boolean {
  if (facts.headers.isEmpty || !source.text.slice(node.from, node.to).includes('{')) return false;
  const header = node.parent?.closest(({ type, isBlock }) => isBlock || facts.headers.has(type));
  if (!header || header.isBlock) return false;
  const { brackets } = new Blocks(reader);
  const isBare = (each: CodeNode): boolean => (brackets.opener(each.from) ?? -1) < header.from;
  const holdsLiteral = (each: CodeNode): boolean =>
    isBare(each) && (facts.notInHeaders.has(each.type) || each.children.some(holdsLiteral));
  return holdsLiteral(node);
}

/** Whether the neighbours of a capture have taken a part of it, as `* 2` takes the `b` of `a + b`. */
export function isSplit(tree: CodeTree, span: Span, was: CodeNode): boolean {
  const around = tree.around(span);
  if (was.isOperation || around.isOperation || around.isBlock || around.type === 'ERROR') return true;
  // `yield a` and Ruby's `puts a` end in a value, which an operator after them takes.
  const taker = tree.around({ from: span.to - 1, to: span.to }).closest(({ to }) => to > span.to);
  if (taker?.isOperation && taker.from > span.from) return true;
  // `2.abs()` starts with the number `2.`.
  if (tree.facts.kinds.number.has(was.type) && tree.source.text[span.to] === '.') return true;
  // A name joins its neighbours on purpose in `a.…`, `…(x)` and `new …`.
  const isConstruction = tree.facts.constructs.has(tree.reader.at(span.from)!.text);
  const endsInName = !isConstruction && tree.reader.previousCode(span.to)?.kind === 'word';
  return !(followsMember(tree, span.from) || endsInName || around.to === span.to);
}

/** A span with the parentheses that a repair put around it. */
export function withItsParentheses({ reader }: CodeTree, span: Span): Span {
  return {
    from: reader.previousCode(span.from)?.from ?? span.from,
    to: reader.nextCode(span.to)?.to ?? span.to,
  };
}

/** Whether those parentheses only group it, and make no call. */
export function isGrouped(tree: CodeTree, span: Span): boolean {
  const group = withItsParentheses(tree, span);
  // In `"{$a}"`, they would be a part of the string.
  if (tree.source.text[group.from] !== '(') return false;
  // One grammar reads `-(a)` as a call of `-`.
  if (tree.reader.previousCode(group.from)?.kind === 'mark' && Precedence.at(tree, group)?.fitOf(group))
    return true;
  const node = tree.exactly(group);
  return node !== undefined && !node.hasError && (node.isExpression || tree.facts.groups.has(node.type));
}

/** The rewrite with parentheses around some of its pieces. */
export function withParentheses(trees: Comparison, rewrite: Rewrite, chosen: readonly Piece[]): Plan {
  return parenthesized(rewrite, chosen, (piece) => parenthesesFor(trees, rewrite, piece));
}

/** `around` gives the insertions for one piece. */
export function parenthesized(
  rewrite: Rewrite,
  chosen: readonly Piece[],
  around: (piece: Piece) => Change[],
): Plan {
  const spans = new Map(chosen.map((piece) => [`${piece.from} ${piece.to}`, piece]));
  const additions = [...spans.values()].flatMap((owner) =>
    around(owner).map((change) => ({ ...change, owner })),
  );
  const pieces = rewrite.pieces.map((piece): Piece => {
    // A replacement that is only a capture lies outside that capture's parentheses.
    const holds = (owner: Piece): boolean =>
      contains(piece, owner) &&
      (!contains(owner, piece) || (piece.role === 'replacement' && !chosen.includes(piece)));
    let { from, to } = piece;
    for (const { from: at, insert, owner } of additions) {
      if (at < piece.from || (at === piece.from && !holds(owner))) from += insert.length;
      if (at < piece.to || (at === piece.to && holds(owner))) to += insert.length;
    }
    return { ...piece, from, to, grouped: piece.grouped ?? (chosen.includes(piece) || undefined) };
  });
  return {
    changes: [{ ...rewrite.change, insert: applyChanges(rewrite.change.insert, ordered(additions)) }],
    pieces,
    notes: ['Added parentheses, to keep a value whole.'],
  };
}

/** A value that stood on lines of its own between brackets does so again. */
function parenthesesFor({ old, now }: Comparison, rewrite: Rewrite, piece: Piece): Change[] {
  const place = placeOf(rewrite, piece);
  // A fused value may read as a comment, and so have no code.
  const end = isFused(now, place.from) ? piece.to : now.code(place).to - rewrite.start;
  const lines = movableLines(now.reader, place);
  const opener = old.reader.previousCode(piece.origin.from);
  const hung =
    piece.role === 'capture' && opener && old.source.text.slice(opener.to, piece.origin.from).includes('\n');
  const outer = hung ? indentAt(old.source, rewrite.change.from) : '';
  const inner = hung ? indentAt(old.source, piece.origin.from) : '';
  if (
    lines.length < 2 ||
    end < piece.to ||
    inner.length <= outer.length ||
    !old.source.language.indentMatters
  )
    return [insertion(piece.from, '('), insertion(end, ')')];
  const step = inner.slice(outer.length);
  const depth = indentAt(now.source, place.from);
  const additions = [insertion(piece.from, `(\n${depth}${step}`)];
  let at = piece.from;
  for (const [i, line] of lines.entries()) {
    if (i > 0 && line !== '') additions.push(insertion(at, step));
    at += line.length + 1;
  }
  return [...additions, insertion(end, `\n${depth})`)];
}

/** The rewrite with a semicolon at one of its offsets. */
export function withSemicolon({ change, pieces }: Rewrite, at: number): Plan {
  const moved = (offset: number, isStart: boolean): number =>
    offset + Number(isStart ? offset >= at : offset > at);
  return {
    changes: [{ ...change, insert: applyChanges(change.insert, [insertion(at, ';')]) }],
    pieces: pieces.map((piece) => ({ ...piece, from: moved(piece.from, true), to: moved(piece.to, false) })),
    notes: ['Added a semicolon, to keep two statements apart.'],
  };
}
