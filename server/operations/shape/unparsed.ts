// Where the tree shows nothing, the tokens still show a value that its new neighbours would split, and what a
// deleted call leaves behind.
import { isBetweenCommas } from '../../syntax/shape/places.ts';
import { Precedence } from '../../syntax/shape/precedence.ts';
import type { CodeTree } from '../../syntax/shape/tree.ts';
import type { Change } from '../../text/changes.ts';
import { contains, type Span } from '../../text/lines.ts';
import type { Piece } from '../target.ts';
import { lineOf, quoted, type Comparison } from './comparison.ts';
import { semicolonAfter, withSpace } from './deletion.ts';
import { placeOf, rewriteOf, withParentheses } from './parentheses.ts';
import type { Fault, PlannedEdit } from './rule.ts';

export function checkTokens(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const rewrite = rewriteOf(trees, edit);
  if (!rewrite) return undefined;
  const precedence = new Precedence(trees.now);
  const split = rewrite.pieces.filter(
    (piece) =>
      !piece.grouped &&
      wasValue(trees.old, piece) &&
      precedence.isSplit(trees.now.code(placeOf(rewrite, piece))),
  );
  if (split.length === 0) return undefined;
  // A capture's parentheses may leave the replacement with no need of its own.
  const captures = split.filter(({ role }) => role === 'capture');
  return {
    edit,
    problem: `${lineOf(trees.old, edit.match)}: a value would not stay whole.`,
    repair: withParentheses(trees, rewrite, captures.length > 0 ? captures : split),
  };
}

/** A deleted call takes its `;` or its comma along, and may not be all that follows a header. */
export function checkDeletedTokens({ old }: Comparison, edit: PlannedEdit): Fault | undefined {
  const { reader } = old;
  const span = old.code(edit.match);
  if (!isCall(old, span)) return undefined;
  const before = reader.previousCode(span.from);
  const after = reader.nextCode(span.to);
  const fault = { edit, problem: `${lineOf(old, span)}: deleting ${quoted(old, span)} leaves a hole.` };
  const repaired = (change: Change, mark: string): Fault | undefined =>
    edit.changes.some((made) => contains(made, change))
      ? undefined
      : { ...fault, repair: { changes: [change], notes: [`Deleted its ${mark} too.`] } };
  const end = semicolonAfter(old, span.to);
  if (end !== undefined && /^[{};]$/.test(before?.text ?? ';'))
    return repaired(withSpace(old, { from: span.from, to: end }), 'semicolon');
  if (end === edit.match.to && before?.text === ')')
    return { ...fault, advice: 'Delete the whole statement, or replace the match with an empty body.' };
  if (after?.text !== ',' || after.from !== span.to || !isBetweenCommas(old, span)) return undefined;
  return repaired(withSpace(old, { from: span.from, to: after.to }), 'comma');
}

function isCall({ reader }: CodeTree, { from, to }: Span): boolean {
  return reader.at(from)?.kind === 'word' && reader.previousCode(to)?.text === ')';
}

/** With no tree, only a call and its arguments are known to be values. */
function wasValue(tree: CodeTree, { role, origin }: Piece): boolean {
  const span = tree.code(origin);
  return role === 'replacement' ? isCall(tree, span) : isBetweenCommas(tree, span);
}
