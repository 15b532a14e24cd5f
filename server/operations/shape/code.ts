// The shape check's rule for code that a pattern, a query or `from` rewrites. It looks only at what an edit touched.
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import { attributesStart, startsStatement } from '../../syntax/shape/places.ts';
import { isBlank } from '../../text/indent.ts';
import { Comparison, lineOf, quoted } from './comparison.ts';
import { checkDeletion } from './deletion.ts';
import { checkReplacement } from './replacement.ts';
import type { Fault, PlannedEdit, Trial } from './rule.ts';
import { checkOperators } from './treeless.ts';
import { checkDeletedTokens, checkTokens } from './unparsed.ts';

const UNJUDGED =
  'A match lies in a statement that does not parse, so only the tokens beside it were checked.';

export function keepsCodeShape(trial: Trial): Fault[] {
  const edits = trial.edits.filter(({ step, changes }) => step.symbol === undefined && changes.length > 0);
  if (edits.length === 0) return [];
  const trees = Comparison.of(trial);
  return trees ? edits.flatMap((edit) => checkEdit(trees, edit) ?? []) : checkOperators(trial, edits);
}

function checkEdit(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const { step, match } = edit;
  const span = trees.old.code(match);
  // In a string or a comment there is no shape to keep.
  const lexeme = trees.old.reader.at(span.from);
  if (span.from === span.to || lexeme!.from < span.from || lexeme!.prose) return undefined;
  const around = trees.old.around(span);
  const deletes = step.delete === true || isBlank(step.newText ?? '');
  const byTokens = deletes ? checkDeletedTokens : checkTokens;
  if (trees.old.hasError && (around.closest(({ isStatement }) => isStatement) ?? around).isBroken)
    return byTokens(trees, edit) ?? { edit, problem: UNJUDGED, unjudged: true };
  if (step.at)
    return checkInsertion(trees, edit) ?? checkFollower(trees, edit) ?? checkAttributes(trees, edit);
  const { opaque, embedded } = trees.old.facts;
  if (opaque.has(around.type)) return byTokens(trees, edit);
  if (deletes) return checkDeletion(trees, edit);
  if (embedded.has(around.type)) return checkTokens(trees, edit);
  return checkReplacement(trees, edit);
}

/** A statement that is put after the only body of an `if` looks like a part of it, and always runs. */
function checkFollower(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const { old, now } = trees;
  const span = old.code(edit.match);
  const wrappers = old.exactly(span)?.wrappers ?? [];
  const holder = wrappers.at(-1)?.parent;
  if (edit.step.at !== 'after' || !holder || !old.facts.emptyBody || old.source.text[span.to - 1] === '}')
    return undefined;
  const isBody =
    wrappers.some(({ isStatement }) => isStatement) && !wrappers.some(({ isInBlock }) => isInBlock);
  if (!isBody || outlineRulesOf(old.source)?.wrappers.has(holder.type)) return undefined;
  const next = now.reader.nextCode(trees.end(edit.match.to));
  if (!next || trees.origin(next.from) !== undefined || !startsStatement(now, next.from)) return undefined;
  return {
    edit,
    problem: `${lineOf(old, span)}: the new text would not belong to ${quoted(old, { from: holder.from, to: span.from })}, as the match does.`,
    advice: 'Replace the statement with both, in braces, or put the header in the target too.',
  };
}

/** A statement that is put between `#[cfg(test)]` and its own would get the attribute. */
function checkAttributes(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const { old, now } = trees;
  const span = old.code(edit.match);
  const start = attributesStart(old, span.from);
  if (start === span.from || attributesStart(now, trees.start(span.from)) <= trees.start(start))
    return undefined;
  return {
    edit,
    problem: `${lineOf(old, span)}: ${quoted(old, old.code({ from: start, to: span.from }))} would apply to the new text.`,
    advice: 'Put it in the target too.',
  };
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
