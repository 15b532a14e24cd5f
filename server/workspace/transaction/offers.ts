// Tries the candidates of a missed quote and the matches of an ambiguous edit, so that `accept` is advised only where
// it would land.
import type { Candidate, Refusal } from '../../operations/refusal.ts';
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
const TRIED_MATCHES = 20;
const QUOTE_AGAIN = 'Quote the lines as the file has them.';

export async function withTriedOffers(
  planning: Planning,
  steps: readonly PlacedStep[],
  placed: PlacedStep,
  failure: Failure,
  job: Job,
): Promise<Failure> {
  const { refusal, document } = failure;
  const { step } = placed;
  if (!document || (step.oldText === undefined && !step.hunk) || !refusal.details.candidates) return failure;
  const lands = async (candidate: Candidate): Promise<boolean> =>
    !(await refusalOfAccepting(planning, steps, placed, { document, ...candidate }, job));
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

/** Every match keeps its id, since `force` may go with it. No trial starts after `deadline`. */
export async function withTriedMatches(
  planning: Planning,
  steps: readonly PlacedStep[],
  placed: PlacedStep,
  failure: Failure,
  { job, deadline }: { job: Job; deadline: number },
): Promise<Failure> {
  const { refusal, document } = failure;
  const { level, candidates: matches } = refusal.details;
  if (!document || !matches) return failure;
  const candidates = [...matches];
  for (const [i, match] of matches.slice(0, TRIED_MATCHES).entries()) {
    if (performance.now() > deadline) break;
    const outcome = await refusalOfAccepting(planning, steps, placed, { document, level, ...match }, job);
    // Choosing the match of a `within` may leave a choice inside it, which is a step forward.
    candidates[i] = { ...match, trial: outcome && outcome.reason !== 'ambiguous' ? outcome : 'passed' };
  }
  return { ...failure, refusal: refusal.with({ candidates }) };
}

async function refusalOfAccepting(
  { parts, client, params }: Planning,
  steps: readonly PlacedStep[],
  placed: PlacedStep,
  candidate: Candidate & Partial<Elsewhere> & Pick<Elsewhere, 'document'> & { level?: number },
  job: Job,
): Promise<Refusal | undefined> {
  const { step, edit, part } = placed;
  const { from, to, amend, place, document, level = 0 } = candidate;
  const choice = { edit, part, level, from, to, amend, version: document.content.version };
  const accepting = {
    ...placed,
    step: amended(step, choice),
    places: place ? [place] : placed.places,
    accepted: [...placed.accepted, choice],
  };
  const isWhole = steps.length <= WHOLE_TRIAL;
  const trial = isWhole ? steps.map((each) => (each === placed ? accepting : each)) : [accepting];
  const failures = await planTransaction(new Planning(parts, client, params), trial, job);
  // Another step's miss has its own remedy, and a step that is planned alone may lack its closing half.
  return failures.find(({ refusal: { reason }, ...where }) =>
    reason === 'syntax-error' ? isWhole : where.edit === edit && where.part === part,
  )?.refusal;
}
