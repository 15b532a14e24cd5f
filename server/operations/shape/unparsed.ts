// Where the tree shows nothing, the tokens still show a value that its new neighbours would split.
import { isBetweenCommas } from '../../syntax/shape/places.ts';
import { Precedence } from '../../syntax/shape/precedence.ts';
import type { CodeTree } from '../../syntax/shape/tree.ts';
import type { Piece } from '../target.ts';
import { lineOf, type Comparison } from './comparison.ts';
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

/** With no tree, only a call and its arguments are known to be values. */
function wasValue(tree: CodeTree, { role, origin }: Piece): boolean {
  const { reader } = tree;
  const { from, to } = tree.code(origin);
  if (role === 'replacement')
    return reader.at(from)?.kind === 'word' && reader.previousCode(to)?.text === ')';
  return isBetweenCommas(tree, { from, to });
}
