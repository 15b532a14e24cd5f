// New text must take exactly the place of the expression or the statements that it replaces.
import { expressionAt, startsStatement } from '../../syntax/shape/places.ts';
import { checkCaptures } from './capture.ts';
import { lineOf, type Comparison } from './comparison.ts';
import { checkNeighbours } from './neighbours.ts';
import {
  isFused,
  isGrouped,
  placeOf,
  rewriteOf,
  withParentheses,
  withSemicolon,
  type Rewrite,
} from './parentheses.ts';
import { checkReference } from './references.ts';
import type { Fault, Finding, PlannedEdit } from './rule.ts';
import { checkStatement } from './statements.ts';
import { subjectsOf } from './subject.ts';
import { checkOperands, checkValues } from './values.ts';

export function checkReplacement(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const rewrite = rewriteOf(trees, edit);
  if (!rewrite) return undefined;
  const finding = checkMarks(trees, rewrite) ?? checkPieces(trees, rewrite);
  if (!finding) return undefined;
  const { start, change } = rewrite;
  const problem = `${lineOf(trees.old, edit.match)}: ${finding.problem}`;
  const near = trees.now.around({ from: start, to: start + change.insert.length });
  const isBroken = (near.closest(({ isInBlock }) => isInBlock) ?? near).isBroken;
  return { ...finding, edit, problem, leftToGuard: trees.isGuarded || (isBroken && !finding.isCertain) };
}

function checkMarks(trees: Comparison, rewrite: Rewrite): Finding | undefined {
  const { old, now } = trees;
  const fused = rewrite.pieces.filter(
    (piece) => isFused(now, placeOf(rewrite, piece).from) && expressionAt(old, old.code(piece.origin)),
  );
  if (fused.length === 0) return undefined;
  return {
    problem: 'the first mark of a value would join the mark before it.',
    repair: withParentheses(trees, rewrite, fused),
  };
}

function checkPieces(trees: Comparison, rewrite: Rewrite): Finding | undefined {
  const ungrouped = checkGroups(trees, rewrite);
  if (ungrouped?.repair) return ungrouped;
  const finding = checkCaptures(trees, rewrite) ?? checkSubjects(trees, rewrite);
  // Parentheses group nothing while a match inside them still lacks its own.
  return finding?.repair ? finding : (ungrouped ?? finding);
}

/** A statement that opens with a repair's bracket would call the end of the one above. */
function checkGroups({ old, now }: Comparison, rewrite: Rewrite): Finding | undefined {
  const { pieces, change } = rewrite;
  if (pieces.every((piece) => !piece.grouped || isGrouped(now, now.code(placeOf(rewrite, piece)))))
    return undefined;
  const opensStatement = change.insert.startsWith('(') && startsStatement(old, change.from);
  return {
    problem: 'parentheses do not keep the new text whole.',
    repair: opensStatement ? withSemicolon(rewrite, 0) : undefined,
  };
}

function checkSubjects(trees: Comparison, rewrite: Rewrite): Finding | undefined {
  const subjects = subjectsOf(trees, rewrite);
  let finding: Finding | undefined;
  // A reference's repair comes first, since its parentheses serve the other rules too.
  for (const subject of subjects) finding ??= checkReference(trees, rewrite, subject);
  finding ??= checkNeighbours(trees, rewrite) ?? checkValues(trees, rewrite, subjects);
  for (const subject of subjects)
    finding ??= checkOperands(trees, subject) ?? checkStatement(trees, rewrite, subject);
  return finding;
}
