// Plans a whole transaction in drafts, round by round, and has its end result judged.
import { isFileEdit } from '../../operations/check-edit.ts';
import { Refusal } from '../../operations/refusal.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Failure } from '../refusals/report.ts';
import { planFileEdits } from './file-edits.ts';
import { planModes } from './patched-bytes.ts';
import type { Planning } from './planning.ts';
import type { PlacedStep } from './steps.ts';
import { planTextEdits } from './text-edits.ts';
import { verdictOn } from './verdict.ts';

/** Fills `planning.drafts`. They may be committed if this gives no failure. */
export async function planTransaction(
  planning: Planning,
  steps: readonly PlacedStep[],
  job: Job,
): Promise<Failure[]> {
  const { params, drafts } = planning;
  const pace = pacer({ signal: job.signal });
  for (const round of params.sequential ? sequentialRounds(steps) : [steps]) {
    const isMode = ({ step }: PlacedStep): boolean => step.executable !== undefined;
    const creations = await creationsToFill(planning, round);
    const rest = round.filter((placed) => !isMode(placed) && !creations.includes(placed));
    const failures = await planFileEdits(planning, creations, new Set());
    if (failures.length === 0) failures.push(...(await planRound(planning, rest)));
    if (failures.length === 0) failures.push(...(await planModes(planning, round.filter(isMode))));
    // Later edits depend on the results of earlier ones, so their misses would say nothing.
    if (failures.length > 0) return failures;
    await pace();
  }
  const failures: Failure[] = [];
  for (const draft of drafts.touched) {
    const verdict = await verdictOn(draft, params.force);
    if (verdict instanceof Refusal)
      failures.push({ refusal: verdict, edit: draft.lastEdit, place: draft.place });
    else draft.note(...verdict);
    await pace();
  }
  return failures;
}

/** A round is the steps that are located in the same text. With `sequential`, each edit is one. */
function sequentialRounds(steps: readonly PlacedStep[]): PlacedStep[][] {
  const rounds: PlacedStep[][] = [];
  for (const placed of steps) {
    const round = rounds.at(-1);
    // A diff's hunks all describe one text, but a SEARCH block may quote what the block before it wrote.
    if (round?.[0]!.edit === placed.edit && !placed.step.hunk?.block) round.push(placed);
    else rounds.push([placed]);
  }
  return rounds;
}

/**
 * The steps that create a file which other steps of the round edit. They go first, so that those are located in
 * the new text. Overwriting a file is not one of them: a quote could then mean its old text or its new.
 */
async function creationsToFill({ drafts }: Planning, round: readonly PlacedStep[]): Promise<PlacedStep[]> {
  const creations: PlacedStep[] = [];
  for (const placed of round.filter(({ step }) => step.create !== undefined)) {
    const place = placed.places[0]!;
    const sharing = round.filter(
      (each) =>
        each !== placed &&
        each.step.glob === undefined &&
        each.step.executable === undefined &&
        (each.places[0]?.real === place.real || each.other?.real === place.real),
    );
    if (sharing.length === 0 || sharing.some(({ step }) => isFileEdit(step))) continue;
    const draft = await drafts.of(place);
    if (!(draft instanceof Refusal) && !draft.document) creations.push(placed);
  }
  return creations;
}

/** Edits inside files come first, so that a file which is also moved takes them along. */
async function planRound(planning: Planning, round: readonly PlacedStep[]): Promise<Failure[]> {
  const fileSteps = round.filter(({ step }) => isFileEdit(step));
  if (fileSteps.length === 0) return planTextEdits(planning, round);
  const { drafts } = planning;
  const earlier = new Map(drafts.touched.map((draft) => [draft, draft.document]));
  const textSteps = round.filter(({ step }) => !isFileEdit(step));
  const failures = await planTextEdits(planning, textSteps);
  const changed = drafts.touched.filter(
    (draft) => draft.document !== (earlier.has(draft) ? earlier.get(draft) : draft.base),
  );
  return [...failures, ...(await planFileEdits(planning, fileSteps, new Set(changed)))];
}
