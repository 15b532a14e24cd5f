// The `pattern` target: code with `…` wildcards, matched on tokens. It never needs the code to parse.
import type { Source } from '../../syntax/source.ts';
import { Refusal } from '../refusal.ts';
import type { Selection, Plan, Step, TargetKind } from '../target.ts';
import type { PatternMatch } from './captures.ts';
import { explainMiss } from './explain.ts';
import { countNearMatches, wildcardHint } from './near-matches.ts';
import { compilePattern, type Pattern } from './pattern.ts';
import { rewrite } from './rewrite.ts';
import { search } from './search.ts';
import { withWhere } from './where.ts';

export { wildcardHint } from './near-matches.ts';
export { hasWildcard } from './fragment.ts';

/**
 * What may open a comment in some language: a comment mark, or a word set off as `=word` or `__WORD__` is.
 * Comments need not match, so the words after it need not be in the file.
 */
const MAYBE_COMMENT = /\/[/*]|#|--|;|^=\w|^__[A-Z]+__$/m;

export const patternTarget: TargetKind<PatternMatch> = {
  actions: ['newText', 'at', 'delete'],
  find(source, step, { scope, anyCallee, passedOver }) {
    const compiled = patternOf(source, step);
    if (compiled instanceof Refusal) return compiled;
    const pattern = anyCallee ? { ...compiled, call: undefined } : compiled;
    const found = search(source, pattern, scope);
    if (passedOver) countNearMatches(source, pattern, scope, found, passedOver);
    return found.matches;
  },
  explain(source, step, { scope }) {
    const pattern = patternOf(source, step);
    if (pattern instanceof Refusal) return pattern;
    const miss = explainMiss(source, pattern, step, scope);
    const advice = wildcardHint(step.pattern!);
    return advice ? miss.with({ advice, candidates: [] }) : miss;
  },
  change,
  requires: (step) => step.pattern!.split(MAYBE_COMMENT, 1)[0]!.match(/[A-Za-z_]\w+/g) ?? [],
};

function patternOf(source: Source, { pattern: text, where }: Step): Pattern | Refusal {
  const pattern = compilePattern(text!, source.language);
  if (pattern instanceof Refusal || !where) return pattern;
  return withWhere(source, pattern, where, (inner, scope) => search(source, inner, scope).matches);
}

function change(source: Source, picks: readonly Selection<PatternMatch>[]): (Plan | Refusal)[] {
  // Picks belong to one edit when they ask for the same, even if each has its own copy of the step.
  const edits = new Map<string, { step: Step; indexes: number[] }>();
  const keys = new Map<Step, string>();
  for (const [index, { step }] of picks.entries()) {
    if (!keys.has(step))
      keys.set(step, JSON.stringify([step.pattern, step.newText, step.at, step.delete, step.carried]));
    const key = keys.get(step)!;
    if (!edits.has(key)) edits.set(key, { step, indexes: [] });
    edits.get(key)!.indexes.push(index);
  }
  const outcomes: (Plan | Refusal)[] = [];
  for (const { step, indexes } of edits.values()) {
    const pattern = compilePattern(step.pattern!, source.language);
    const matches = indexes.map((index) => picks[index]!.match);
    const results =
      pattern instanceof Refusal ? matches.map(() => pattern) : rewrite(source, pattern, step, matches);
    for (const [i, index] of indexes.entries()) outcomes[index] = results[i]!;
  }
  return outcomes;
}
