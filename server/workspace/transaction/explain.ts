// Adds to a transaction's failures what only the workspace can tell: that the edits would work in sequence,
// or where else a quote stands.
import { field, say } from '../../protocol/message.ts';
import type { Refusal } from '../../operations/refusal.ts';
import type { Job } from '../jobs.ts';
import { withHints } from '../refusals/elsewhere.ts';
import { prepareRefusal, type Failure } from '../refusals/report.ts';
import { withTriedMatches, withTriedOffers } from './offers.ts';
import { planTransaction } from './plan.ts';
import { Planning } from './planning.ts';
import type { PlacedStep } from './steps.ts';

export type ExplainParts = Parameters<typeof withHints>[0];

/** So many misses of one transaction are looked for in other files and versions. */
const HINTED_MISSES = 3;
/** So many have their candidates tried. */
const TRIED_MISSES = 10;
/** For so long, in all, the matches of ambiguous edits are tried. */
const MATCH_TRIALS_MS = 300;
/** A refused transaction of up to so many steps is tried in sequence. */
const SEQUENCE_TRIAL = 100;
/** The refusals that an edit may get because it was written for the result of an earlier one. */
const ORDER_DEPENDENT: readonly Refusal['reason'][] = [
  'not-found',
  'no-such-file',
  'overlap',
  'ambiguous',
  'already-applied',
];

export async function explainFailures(
  parts: ExplainParts,
  planning: Planning,
  steps: readonly PlacedStep[],
  failures: readonly Failure[],
  job: Job,
): Promise<Failure[]> {
  if (await worksInSequence(planning, steps, failures, job)) return failures.map(adviseSequential);
  const explained: Failure[] = [];
  let hinted = 0;
  const deadline = performance.now() + MATCH_TRIALS_MS;
  for (const failure of failures) {
    const { refusal, place, document } = failure;
    const placed = steps.find(({ edit, part }) => edit === failure.edit && part === failure.part);
    const missesOwnTarget = refusal.reason === 'not-found' && !refusal.details.level;
    if (missesOwnTarget && placed && place && document && hinted < HINTED_MISSES) {
      hinted++;
      const withHint = await withHints(parts, planning.client, refusal, placed.step, place, document);
      explained.push(await withTriedOffers(planning, steps, placed, { ...failure, refusal: withHint }, job));
    } else if (missesOwnTarget && placed && explained.length < TRIED_MISSES)
      explained.push(await withTriedOffers(planning, steps, placed, failure, job));
    else if (refusal.reason === 'ambiguous' && placed)
      explained.push(await withTriedMatches(planning, steps, placed, failure, { job, deadline }));
    else explained.push(failure);
  }
  await prepareRefusal(parts, explained);
  return explained;
}

async function worksInSequence(
  { parts, client, params }: Planning,
  steps: readonly PlacedStep[],
  failures: readonly Failure[],
  job: Job,
): Promise<boolean> {
  if (failures.length === 0 || params.sequential || steps.length > SEQUENCE_TRIAL) return false;
  const mayDependOnOrder = ({ refusal, edit = 0, part = 0 }: Failure): boolean =>
    edit + part > 0 && ORDER_DEPENDENT.includes(refusal.reason);
  if (!failures.every(mayDependOnOrder)) return false;
  const trial = new Planning(parts, client, { ...params, sequential: true });
  return (await planTransaction(trial, steps, job)).length === 0;
}

function adviseSequential(failure: Failure): Failure {
  const { refusal } = failure;
  const advice = say`Every edit is located in the text as it was before the transaction. This one fits only after those before it: send ${field('sequential', true)}.`;
  return {
    ...failure,
    refusal: refusal.with(refusal.reason === 'ambiguous' ? { advice } : { advice, candidates: [] }),
  };
}
