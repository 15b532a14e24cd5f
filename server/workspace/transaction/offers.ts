// Tries each candidate of a missed quote or hunk, so that `accept` is offered only where it would land.
import type { Candidate } from '../../operations/refusal.ts';
import { render } from '../../protocol/message.ts';
import type { Job } from '../jobs.ts';
import type { Elsewhere } from '../refusals/candidates.ts';
import type { Failure } from '../refusals/report.ts';
import { amended } from './accept.ts';
import { planTransaction } from './plan.ts';
import { Planning } from './planning.ts';
import type { PlacedStep } from './steps.ts';

/** Each trial plans the transaction again. In a longer one, only the missed step is planned. */
const WHOLE_TRIAL = 20;
/** A miss has at most one candidate in its own file and three in others. */
const TRIED_CANDIDATES = 4;
const QUOTE_AGAIN = 'Quote the lines as the file has them.';

export async function withTriedOffers(
  { parts, client, params }: Planning,
  steps: readonly PlacedStep[],
  placed: PlacedStep,
  failure: Failure,
  job: Job,
): Promise<Failure> {
  const { refusal, document } = failure;
  const { step, edit, part } = placed;
  if (!document || (step.oldText === undefined && !step.hunk) || !refusal.details.candidates) return failure;
  const isWhole = steps.length <= WHOLE_TRIAL;
  const lands = async (candidate: Candidate & Partial<Elsewhere>): Promise<boolean> => {
    const { from, to, amend, place, document: own = document } = candidate;
    const choice = { edit, part, level: 0, from, to, amend, version: own.content.version };
    const accepting = {
      ...placed,
      step: amended(step, choice),
      places: place ? [place] : placed.places,
      accepted: [...placed.accepted, choice],
    };
    const trial = isWhole ? steps.map((each) => (each === placed ? accepting : each)) : [accepting];
    const failures = await planTransaction(new Planning(parts, client, params), trial, job);
    // Another step's miss has its own remedy, and a step that is planned alone may lack its closing half.
    return failures.every(({ refusal: { reason }, ...where }) =>
      reason === 'syntax-error' ? !isWhole : where.edit !== edit || where.part !== part,
    );
  };
  const candidates: Candidate[] = [];
  for (const candidate of refusal.details.candidates) {
    const isTried = !candidate.shownOnly && candidates.length < TRIED_CANDIDATES;
    candidates.push(isTried ? { ...candidate, shownOnly: !(await lands(candidate)) } : candidate);
  }
  const advice = refusal.details.advice;
  const hasNoWay =
    candidates.length > 0 && candidates.every(({ shownOnly }) => shownOnly) && !render(advice ?? '');
  return { ...failure, refusal: refusal.with({ candidates, advice: hasNoWay ? QUOTE_AGAIN : advice }) };
}
