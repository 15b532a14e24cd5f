// New text must take exactly the place of the expression or the statements that it replaces.
import { expressionAt, startsStatement } from '../../syntax/shape/places.ts';
import { checkCaptures } from './capture.ts';
import { lineOf, quoted, type Comparison } from './comparison.ts';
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
import { keepsTree } from './same-tree.ts';
import { checkStatement } from './statements.ts';
import { subjectsOf } from './subject.ts';
import { checkOperands, checkValues } from './values.ts';

export function checkReplacement(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const rewrite = rewriteOf(trees, edit);
  if (!rewrite || keepsTree(trees, rewrite)) return undefined;
  const unguarded = checkNullGuards(trees, edit, rewrite);
  if (unguarded) return unguarded;
  const finding = checkMarks(trees, rewrite) ?? checkPieces(trees, rewrite);
  if (!finding) return undefined;
  const { start, change } = rewrite;
  const problem = `${lineOf(trees.old, edit.match)}: ${finding.problem}`;
  const near = trees.now.around({ from: start, to: start + change.insert.length });
  const isBroken = (near.closest(({ isInBlock }) => isInBlock) ?? near).isBroken;
  return { ...finding, edit, problem, leftToGuard: trees.isGuarded || (isBroken && !finding.isCertain) };
}

/** `….trim()` takes `a?` of `a?.trim()`, which keeps its meaning only before another `.`. */
function checkNullGuards({ old, now }: Comparison, edit: PlannedEdit, rewrite: Rewrite): Fault | undefined {
  const { text } = old.source;
  const cut = rewrite.pieces.find((piece) => {
    const { to } = piece.origin;
    if (piece.role !== 'capture' || text[to] !== '.' || old.reader.at(to)?.from !== to - 1) return false;
    return now.source.text[placeOf(rewrite, piece).to] !== '.';
  });
  if (!cut) return undefined;
  const mark = old.reader.at(cut.origin.to)!;
  return {
    edit,
    problem: `${lineOf(old, mark)}: the \`${mark.text}\` of ${quoted(old, edit.match)} skips a null, and the new text has no place for it.`,
    advice: `Rewrite such matches first, by a pattern that spells \`…${mark.text}\`.`,
  };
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
