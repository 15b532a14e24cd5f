// Matches one round's edits inside files, has each document planned, and applies the plans to the drafts.
import { lineRange } from '../../operations/listing.ts';
import { planDocument, type MatchPlan, type PlanFailure } from '../../operations/plan.ts';
import type { Refusal } from '../../operations/refusal.ts';
import { phrase, render, say } from '../../protocol/message.ts';
import { yielding } from '../../syntax/yielding.ts';
import { addTo } from '../../text/lists.ts';
import { indexInTurns } from '../document.ts';
import type { Failure } from '../refusals/report.ts';
import type { Draft, PlannedMatch } from './drafts.ts';
import { matchStep, type DraftMatches } from './match.ts';
import { takeSpeltBytes } from './patched-bytes.ts';
import type { Planning } from './planning.ts';
import { stale } from './stale.ts';
import { failureOf, type PlacedStep } from './steps.ts';
import { verdictOn } from './verdict.ts';

const MANY_FILES = 100;

/** Gives the first failure of each step that has one. */
export async function planTextEdits(planning: Planning, steps: readonly PlacedStep[]): Promise<Failure[]> {
  const failures = new Map<PlacedStep, Failure>();
  const byDraft = new Map<Draft, DraftMatches[]>();
  let last: DraftMatches | undefined;
  for (const placed of steps) {
    await planning.pace();
    const previous = last && continuesPatch(placed, last) ? last.matches[0] : undefined;
    const found = await matchStep(planning, placed, previous);
    if (!Array.isArray(found)) {
      failures.set(placed, found);
      continue;
    }
    for (const matched of found) {
      addTo(byDraft, matched.draft, matched);
      matched.draft.touch(placed.edit);
      if (placed.step.glob !== undefined) matched.draft.globMatches += matched.matches.length;
    }
    last = found[0];
    last?.draft.note(...placed.notes);
  }
  let planned = 0;
  for (const [draft, matched] of byDraft) {
    await planning.pace();
    for (const failure of await planDraft(draft, matched, planning)) {
      const { placed } = failure.owner;
      if (!failures.has(placed)) failures.set(placed, reported(failure));
    }
    if (byDraft.size === 1 && failures.size === 0) planning.onOnlyDraft?.(draft);
    if (planning.params.sequential) continue;
    if (failures.size === 0) await verdictOn(draft, planning.params.force);
    // The next file's trees then take the same memory. Only the first files get a view, which needs them.
    if (++planned > MANY_FILES) for (const each of [draft.base, draft.document]) each?.source.release();
  }
  return [...failures.values()];
}

/** Whether a step is a later hunk of the same patch, in the same file. */
function continuesPatch({ step, edit, places }: PlacedStep, last: DraftMatches): boolean {
  return step.hunk !== undefined && last.placed.edit === edit && last.draft.place.real === places[0]!.real;
}

async function planDraft(
  draft: Draft,
  matched: readonly DraftMatches[],
  planning: Planning,
): Promise<readonly PlanFailure<DraftMatches>[]> {
  const { changes, plans, failures, tried } = await yielding(() =>
    planDocument(draft.document!.source, matched),
  );
  await planning.pace();
  if (planning.params.fold) draft.matches = draft.changes.length === 0 ? plans.flatMap(plannedMatch) : [];
  const before = draft.document!;
  const refusal = changes && (await yielding(() => draft.change(changes, tried)));
  if (changes && !refusal) takeSpeltBytes(draft, before, matched);
  await indexInTurns(draft.document!);
  for (const { notes = [], match } of plans) {
    draft.note(...notes);
    if (match.tier) planning.tiers.push(match.tier);
  }
  if (!refusal) return failures;
  return [...failures, { owner: stepThatWrites(plans, refusal) ?? matched[0]!, refusal }];
}

/** Only an edit of `all` matches, or a rename, repeats itself. */
function plannedMatch({ owner, changes, notes = [] }: MatchPlan<DraftMatches>): PlannedMatch[] {
  if (changes.length === 0 || !(owner.step.all || owner.placed.rename)) return [];
  const text = notes.map((note) => render(note)).join('\n');
  return [{ edit: owner.placed.edit, from: changes[0]!.from, to: changes.at(-1)!.to, notes: text }];
}

/** The step that inserts the character which the file's encoding lacks. */
function stepThatWrites(
  plans: readonly MatchPlan<DraftMatches>[],
  { details: { character } }: Refusal,
): DraftMatches | undefined {
  if (character === undefined) return undefined;
  return plans.find(({ changes }) => changes.some(({ insert }) => insert.includes(character)))?.owner;
}

function reported(failure: PlanFailure<DraftMatches>): Failure {
  const { placed, draft, document, current } = failure.owner;
  const { place } = draft;
  if ('refusal' in failure) return failureOf(placed, failure.refusal, { place, document });
  const lines = lineRange(document.source.lines.covering(failure.outdated));
  const refusal = stale(
    say`${phrase('notRebased', `The edit cannot be rebased: it rests on ${lines} of version ${document.content.version}`, { lines })}, and that has changed.`,
    document,
    current,
    'Make the edit again for the new text.',
  );
  return failureOf(placed, refusal, { place, document: current });
}
