// Runs edits inside one text through the product's planner, for tests that need no daemon.
import { checkActions, checkEdit } from '../../server/operations/check-edit.ts';
import { kindOf } from '../../server/operations/kinds.ts';
import { locateMeant } from '../../server/operations/locate.ts';
import { checkResult, planDocument, type MatchedStep } from '../../server/operations/plan.ts';
import { Refusal } from '../../server/operations/refusal.ts';
import { stepsOf, withCarriedText } from '../../server/operations/steps.ts';
import { Grammars } from '../../server/syntax/grammars.ts';
import { Content } from '../../server/text/content.ts';
import { edited } from '../../server/workspace/document.ts';
import { readAsset } from './assets.ts';

export const grammars = new Grammars(readAsset);

export const locating = {
  runRegex: async (regex, text) =>
    [...text.matchAll(regex)].map((hit) => ({
      from: hit.index,
      to: hit.index + hit[0].length,
      groups: hit.slice(1),
      named: hit.groups,
    })),
};

/** Gives `{text, notes}` or `{refusal}`. `before` has `\n` endings and no BOM. `opened` is its source, to parse it only once. */
export async function operate(
  path,
  before,
  edits,
  { force = false, choices = [], using = grammars, opened = undefined as any } = {},
): Promise<any> {
  const source = opened ?? (await using.open(path, before));
  try {
    const matched = await matchEdits(source, [edits].flat(), force, choices);
    if (matched instanceof Refusal) return { refusal: matched };
    const { changes, plans, failures, tried } = planDocument(source, matched);
    if (failures.length > 0) return failures[0];
    const result = edited({ source, content: Content.decode(Buffer.from(before)) }, changes!, tried);
    if (result instanceof Refusal) return { refusal: result };
    const after = result.document.source;
    const verdict = checkResult(source, after, result.changes, force);
    if (verdict instanceof Refusal) return { refusal: verdict };
    return { text: after.text, notes: [...plans.flatMap((plan) => plan.notes ?? []), ...verdict] };
  } finally {
    for (const parsed of using.withTrees) if (parsed !== opened) parsed.release();
  }
}

async function matchEdits(source, edits, force, choices): Promise<MatchedStep[] | Refusal> {
  const matched: MatchedStep[] = [];
  for (const [i, edit] of edits.entries()) {
    // A carried edit has had its `from` read into `newText`, and a hunk comes from a parsed patch.
    // The daemon does both after this check.
    const malformed = edit.carried || edit.hunk ? undefined : checkEdit(edit);
    const steps = malformed ?? stepsOf(edit, source.path);
    if (steps instanceof Refusal) return steps;
    let previous;
    for (const given of steps) {
      let step = { ...given, force };
      if (step.from && !step.carried && !kindOf(source, step).movesItself?.(step)) {
        const origin = { ...step.from, delete: step.move, force };
        const matches = await locateMeant(source, origin, locating);
        if (matches instanceof Refusal) return matches;
        const carrying: any = withCarriedText(step, { source, step: origin, matches });
        if (carrying instanceof Refusal) return carrying;
        if (step.move) matched.push({ step: origin, source, matches, index: matched.length });
        step = carrying;
      }
      const matches =
        checkActions(kindOf(source, step), step) ??
        (await locateMeant(source, step, { ...locating, choices, previous }));
      if (matches instanceof Refusal) return matches;
      previous = matches[0];
      matched.push({ step, source, matches, index: matched.length, name: `edits[${i}]` });
    }
  }
  return matched;
}
