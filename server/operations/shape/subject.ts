// What a replacement stands for: the expression or the statements that its match is, or is a part of.
import { expressionAt, runOf, tightStart } from '../../syntax/shape/places.ts';
import { Precedence } from '../../syntax/shape/precedence.ts';
import { sameSpan } from '../../syntax/shape/tree.ts';
import type { Span } from '../../text/lines.ts';
import type { Piece } from '../target.ts';
import type { Comparison } from './comparison.ts';
import { placeOf, withItsParentheses, type Rewrite } from './parentheses.ts';

export interface Subject {
  readonly was: Span;
  /** The same in the result. */
  readonly is: Span;
  readonly piece: Piece;
  /** It is more than the match. */
  readonly widened: boolean;
}

export function subjectsOf(trees: Comparison, rewrite: Rewrite): Subject[] {
  return rewrite.pieces.flatMap((piece) =>
    piece.role === 'replacement' ? (subjectOf(trees, rewrite, piece) ?? []) : [],
  );
}

function subjectOf(trees: Comparison, rewrite: Rewrite, piece: Piece): Subject | undefined {
  const { old, now } = trees;
  const origin = old.code(piece.origin);
  const place = placeOf(rewrite, piece);
  const code = piece.grouped ? withItsParentheses(now, now.code(place)) : now.code(place);
  const was = piece.grouped && expressionAt(old, origin) ? origin : unitAround(trees, origin, code);
  if (!was || (code.from === code.to && sameSpan(was, origin))) return emptied(trees, piece, origin, place);
  if (sameSpan(was, origin)) return { was, is: code, piece, widened: false };
  // The match's own replacement is the last piece. Those before it replace matches inside its captures.
  if (piece !== rewrite.pieces.at(-1) || trees.touching(was).length > 1) return undefined;
  const from = was.from < origin.from ? trees.start(was.from) : place.from;
  const to = was.to > origin.to ? trees.end(was.to) : place.to;
  return { was, is: now.code({ from, to }), piece, widened: true };
}

/** A match that became a comment or nothing matters only where something must stand. */
function emptied(trees: Comparison, piece: Piece, was: Span, { from }: Span): Subject | undefined {
  const wrappers = trees.old.exactly(was)?.wrappers;
  if (!wrappers || wrappers.some(({ isInBlock }) => isInBlock)) return undefined;
  const holder = wrappers.at(-1)!.parent;
  const isNeeded = holder?.isOperation === true || wrappers.some(({ isStatement }) => isStatement);
  return isNeeded ? { was, is: { from, to: from }, piece, widened: false } : undefined;
}

/** The smallest expression, statement or run of statements that holds a span. */
function unitAround(trees: Comparison, origin: Span, code: Span): Span | undefined {
  const { old } = trees;
  const around = old.around(origin);
  const holder = sameSpan(around, origin) ? around.holder : around;
  if (holder && old.facts.markup.has(holder.type)) return undefined;
  if (expressionAt(old, origin) && !isRenamedCallee(trees, origin, code)) return origin;
  if (losesBraces(trees, origin, code)) return origin;
  const run = around.isBlock ? runOf(old, origin) : undefined;
  if (run?.first.isNamed && run.last.isNamed) return { from: run.first.from, to: run.last.to };
  const unit = around.closest((node) => node.isStatement || (node.isExpression && !sameSpan(node, origin)));
  if (!unit) return undefined;
  const isMisread = unit.isExpression && !unit.isOperation && Precedence.at(old, unit);
  return { from: isMisread ? Math.min(origin.from, tightStart(unit)) : unit.from, to: unit.to };
}

/** Without its braces, the body of an `if` must be one statement too, and must not take the `else`. */
export function losesBraces({ old, now }: Comparison, was: Span, is: Span): boolean {
  const block = old.facts.emptyBody && old.source.text[was.from] === '{' ? old.exactly(was) : undefined;
  const header = block?.isBlock ? block.parent : undefined;
  if (!header?.isStatement || old.facts.kinds.function.has(header.type)) return false;
  return !now.source.text.slice(is.from, is.to).includes('{');
}

/** `load` to `await load`, in `load(x)`, is meant for the call. `load` to `a || b` is not. */
function isRenamedCallee(trees: Comparison, origin: Span, code: Span): boolean {
  const { old, now } = trees;
  if (old.source.text[origin.to] !== '(' || old.reader.previousCode(origin.to)?.kind !== 'word') return false;
  const around = now.around(code);
  return !(around.isOperation && around.childAt(around.from)?.isNamed);
}
