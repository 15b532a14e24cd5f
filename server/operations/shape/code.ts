// The shape check's rule for code that a pattern, a query or `from` rewrites. It looks only at what an edit touched.
import { isBlank } from '../../text/indent.ts';
import { Comparison, lineOf, quoted } from './comparison.ts';
import { checkDeletion } from './deletion.ts';
import { checkReplacement } from './replacement.ts';
import type { Fault, PlannedEdit, Trial } from './rule.ts';

const UNJUDGED = 'A match lies in a statement that does not parse, so its grouping was not checked.';

export function keepsCodeShape(trial: Trial): Fault[] {
  const edits = trial.edits.filter(({ step, changes }) => step.symbol === undefined && changes.length > 0);
  const trees = edits.length > 0 && Comparison.of(trial);
  return trees ? edits.flatMap((edit) => checkEdit(trees, edit) ?? []) : [];
}

function checkEdit(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const { step, match } = edit;
  const span = trees.old.code(match);
  // In a string or a comment there is no shape to keep.
  const lexeme = trees.old.reader.at(span.from);
  if (span.from === span.to || lexeme!.from < span.from || lexeme!.prose) return undefined;
  const around = trees.old.around(span);
  if ((around.closest(({ isStatement }) => isStatement) ?? around).isBroken)
    return { edit, problem: UNJUDGED, unjudged: true };
  if (step.at) return checkInsertion(trees, edit);
  if (step.delete || isBlank(step.newText ?? '')) return checkDeletion(trees, edit);
  return checkReplacement(trees, edit);
}

/** A statement that is put before the only body of an `if` takes that body's place. */
function checkInsertion(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const { old, now } = trees;
  const span = old.code(edit.match);
  const wrappers = old.exactly(span)?.wrappers ?? [];
  if (!wrappers.some(({ isStatement }) => isStatement) || wrappers.some(({ isInBlock }) => isInBlock))
    return undefined;
  const holder = wrappers.at(-1)!.parent;
  const start = holder && trees.start(holder.from);
  const held = now.around(trees.span(span)).closest(({ from, isBlock }) => from === start && !isBlock);
  if (!holder || held) return undefined;
  return {
    edit,
    problem: `${lineOf(old, span)}: ${quoted(old, span)} would no longer belong to ${quoted(old, { from: holder.from, to: span.from })}.`,
    advice: 'Replace the statement with both, in braces.',
    leftToGuard: trees.isGuarded,
  };
}
