// The `conflict` target: a merge conflict, resolved by taking a side or by new text.
import { field, say } from '../../protocol/message.ts';
import { conflictsOf, type Conflict } from '../../syntax/conflicts/markers.ts';
import type { Source } from '../../syntax/source.ts';
import { ordered, overlaps } from '../../text/changes.ts';
import { lineRange } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import { splice } from '../splice.ts';
import { each, type Match, type Plan, type Step, type TargetKind } from '../target.ts';

interface ConflictMatch extends Match {
  readonly conflict: Conflict;
}

function explain(source: Source): Refusal {
  const { real, quoted, leftovers } = conflictsOf(source);
  if (real.length > 0) return new Refusal('not-found', 'No merge conflict lies there.');
  if (quoted[0]) {
    const lines = source.lines.covering(quoted[0]);
    return new Refusal(
      'not-found',
      `The file has no merge conflict. The markers in ${lineRange(lines)} stand in a string or a fence.`,
      { advice: say`If they are one, name those ${field('lines')} in ${field('within')}.` },
    );
  }
  if (!leftovers[0]) return new Refusal('not-found', 'The file has no merge conflict.');
  return new Refusal(
    'not-found',
    `The file has no whole merge conflict, only a marker in line ${source.lines.numberAt(leftovers[0].from)}.`,
    { advice: say`Remove it with ${field('oldText')}.` },
  );
}

function taken(source: Source, conflict: Conflict, take: NonNullable<Step['take']>): string | Refusal {
  const place = lineRange(source.lines.covering(conflict));
  const advice = say`Send the lines as ${field('newText')}.`;
  if (conflict.isUnclear)
    return new Refusal('ambiguous', `Several lines of the conflict in ${place} read as its divider.`, {
      advice,
    });
  const sides = take === 'both' ? [conflict.ours, conflict.theirs] : [conflict[take]];
  if (!sides[0])
    return new Refusal(
      'not-found',
      `The conflict in ${place} shows no base, which only git's diff3 style writes.`,
      {
        advice,
      },
    );
  return sides.map((side) => source.text.slice(side!.from, side!.to)).join('');
}

function change(source: Source, match: ConflictMatch, step: Step): Plan | Refusal {
  if (step.at && step.take)
    return new Refusal('invalid-params', say`${field('at')} cannot go with ${field('take')}.`);
  if (step.at) return splice(source, match, step);
  const text = step.take ? taken(source, match.conflict, step.take) : (step.newText ?? '');
  if (text instanceof Refusal) return text;
  const { from, to } = match;
  const ending = text !== '' && source.text[to - 1] === '\n' ? '\n' : '';
  return { changes: [{ from, to, insert: text.replace(/\n$/, '') + ending }] };
}

export const conflictTarget: TargetKind<ConflictMatch> = {
  actions: ['take', 'newText', 'at', 'delete'],
  find(source, step, { scope }) {
    const { real, quoted } = conflictsOf(source);
    const meant = step.within?.lines ? ordered([...real, ...quoted]) : real;
    // A symbol may end on one side of a conflict, and still holds it.
    return meant
      .filter((conflict) => overlaps(scope, conflict))
      .map((conflict) => ({ from: conflict.from, to: conflict.to, conflict }));
  },
  explain,
  change: each(change),
};
