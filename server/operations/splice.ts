import { field, say } from '../protocol/message.ts';
import type { Source } from '../syntax/source.ts';
import { coversLines, insertBeside, remove, textFor } from './indent/placement.ts';
import { Refusal } from './refusal.ts';
import type { Match, Plan, Step } from './target.ts';

/** Replaces, deletes or inserts beside a match that has no body and no structure of its own. */
export function splice(
  source: Source,
  match: Match,
  step: Step,
  newText = step.newText ?? '',
): Plan | Refusal {
  const { from, to } = match;
  if (step.at === 'start' || step.at === 'end') {
    return new Refusal(
      'invalid-params',
      say`${field('at', step.at)} needs a symbol, a section or no target.`,
      {
        advice: 'Use "before" or "after".',
      },
    );
  }
  if (step.delete) return { changes: [remove(source, match)] };
  const inLine = step.carried && !(step.at && coversLines(source, match));
  const insert = inLine ? textFor(source, step.at === 'after' ? to : from, step) : newText;
  return { changes: [step.at ? insertBeside(source, match, step.at, insert) : { from, to, insert }] };
}
