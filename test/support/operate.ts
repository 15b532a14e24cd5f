// Runs edits on one text through the pure layers, for tests that need no daemon.
import { existsSync, readFileSync } from 'node:fs';
import { checkPlaceholder } from '../../server/operations/guards/placeholder.ts';
import { checkSyntax } from '../../server/operations/guards/syntax.ts';
import { kindOf, locateMeant } from '../../server/operations/locate.ts';
import { parsePatch } from '../../server/operations/patch/parse.ts';
import { Refusal } from '../../server/operations/refusal.ts';
import { Grammars } from '../../server/syntax/grammars.ts';
import { ordered } from '../../server/text/changes.ts';
import { tighten } from '../../server/text/diff.ts';
import { toLf } from '../../server/text/lines.ts';

export const grammars = new Grammars((path) => (existsSync(path) ? readFileSync(path) : undefined));

export const locating = {
  runRegex: async (regex, text) =>
    [...text.matchAll(regex)].map((hit) => ({
      from: hit.index,
      to: hit.index + hit[0].length,
      groups: hit.slice(1),
      named: hit.groups,
    })),
};

/** Gives `{text, notes}` or `{refusal}`. `before` has `\n` endings and no BOM. */
export async function operate(path, before, edits, { force = false, choices = [] } = {}): Promise<any> {
  const source = await grammars.open(path, before);
  try {
    const picks = new Map();
    let previous;
    for (const edit of [edits].flat()) {
      const steps = edit.patch === undefined ? [edit] : parsePatch(edit.patch, path);
      if (steps instanceof Refusal) return { refusal: steps };
      for (const given of steps) {
        const step = { ...given, force };
        for (const field of ['oldText', 'newText', 'pattern'])
          if (step[field]) step[field] = toLf(step[field]);
        const matches = await locateMeant(source, step, { ...locating, choices, previous });
        if (matches instanceof Refusal) return { refusal: matches };
        previous = step.hunk && matches[0];
        const kind = kindOf(source, step);
        picks.set(kind, [...(picks.get(kind) ?? []), ...matches.map((match) => ({ match, step }))]);
      }
    }
    const plans = [...picks].flatMap(([kind, its]) => kind.change(source, its));
    const refusal = plans
      .map((plan) => (plan instanceof Refusal ? plan : !force && checkPlaceholder(source, plan.changes)))
      .find(Boolean);
    if (refusal) return { refusal };
    const changes = tighten(source.lines, ordered(plans.flatMap((plan) => plan.changes)));
    const after = source.edited(changes);
    const verdict = force ? [] : checkSyntax(source, after, changes);
    if (verdict instanceof Refusal) return { refusal: verdict };
    return { text: after.text, notes: [...plans.flatMap((plan) => plan.notes ?? []), ...verdict] };
  } finally {
    for (const planted of grammars.withTrees) planted.release();
  }
}
