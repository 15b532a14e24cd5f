// The planner: from the matches of a transaction's steps in one document to one set of changes. It is pure.
// Every edit inside a file passes the same checks here, whatever its kind of target:
//   1. `propose`        each match's plan: the placeholder guard, and no merge conflict cut in half
//   2. `checkShape`     the structure before and after, with its repairs; then the rebase
//   3. `findOverlaps`   the plans against one another
//   4. `checkResult`    the text that comes of them all: the syntax guard
import { say, type Message } from '../protocol/message.ts';
import type { Region } from '../syntax/embedded/regions.ts';
import type { Source } from '../syntax/source.ts';
import { ordered, overlaps, type Change, type ChangeSet } from '../text/changes.ts';
import type { Span } from '../text/lines.ts';
import { addTo } from '../text/lists.ts';
import { checkAroundConflicts, conflictNotes, refuseCut, shapeSourceOf } from './conflicts/guard.ts';
import { checkWithRegions, refuseEarlyEnd } from './embedded/guard.ts';
import { refusalInFile } from './embedded/match.ts';
import { checkPlaceholder } from './guards/placeholder.ts';
import { checkSyntax } from './guards/syntax.ts';
import { kindOf } from './kinds.ts';
import { keepingUnended, withoutNewlineAbove } from './last-line.ts';
import { lineRange } from './listing.ts';
import { wouldRepeat } from './quote/applied.ts';
import { Rebase } from './rebase.ts';
import { Refusal } from './refusal.ts';
import { checkShape, isWorkedOut } from './shape/check.ts';
import type { Match, Plan, Selection, Step, TargetKind } from './target.ts';

/** A step with the matches that it means in one document. */
export interface MatchedStep {
  readonly step: Step;
  /** Where the matches lie: the source that is being edited, or with `rebase` an older one. */
  readonly source: Source;
  readonly matches: readonly Match[];
  /** The step's place in the transaction. A move's removal and insertion share one. */
  readonly index: number;
  /** What a message calls the step, when the transaction has several: `edits[2]`. */
  readonly name?: Message;
}

/** The plan for one match, with the step that it came from. */
export interface MatchPlan<S extends MatchedStep> extends Plan, Selection {
  readonly owner: S;
}

export type PlanFailure<S extends MatchedStep> =
  | { readonly owner: S; readonly refusal: Refusal }
  /** The lines of this match have changed since `owner.source`, so its plan cannot be rebased. */
  | { readonly owner: S; readonly outdated: Match };

export interface DocumentPlan<S extends MatchedStep> {
  /** The changes of all `plans` together. Undefined if two of them overlap. */
  readonly changes: ChangeSet | undefined;
  /** In the order of their steps. */
  readonly plans: readonly MatchPlan<S>[];
  readonly failures: readonly PlanFailure<S>[];
  /** A result that the shape check has parsed. If `changes` give its text, it saves a second parse. */
  readonly tried?: Source;
}

/** Plans steps that were all located before any was applied. Their fields must have passed `check-edit.ts`. */
export function planDocument<S extends MatchedStep>(source: Source, steps: readonly S[]): DocumentPlan<S> {
  const failures: PlanFailure<S>[] = [];
  const byStep = new Map<S, MatchPlan<S>[]>();
  let tried: Source | undefined;
  for (const [matchedIn, selections] of selectionsByVersion(steps)) {
    const checked = planSelections(matchedIn, selections, failures);
    const rebase = matchedIn === source ? undefined : new Rebase(matchedIn, source);
    if (!rebase) tried = checked.tried;
    for (const plan of checked.plans) {
      const outcome = rebase ? rebased(plan, rebase) : plan;
      if ('changes' in outcome) addTo(byStep, outcome.owner, outcome);
      else failures.push(outcome);
    }
  }
  const plans = steps.flatMap((step) => byStep.get(step) ?? []);
  const { changes, clashes } = combine(source, plans);
  return { changes, plans, failures: [...failures, ...clashes], tried };
}

/** The changes of some plans as one set, unless two of them overlap. `matchedHere` says that none was rebased. */
function combine<S extends MatchedStep>(
  source: Source,
  plans: readonly MatchPlan<S>[],
  matchedHere = false,
): { changes?: ChangeSet; clashes: PlanFailure<S>[] } {
  const { changes, unended } = changesOf(source, plans, matchedHere);
  const clashes = findOverlaps(source, plans, changes);
  if (clashes.length > 0) return { clashes };
  const merged = disjoint(changes);
  return { changes: unended ? keepingUnended(source.text, merged) : merged, clashes };
}

/** Judges what a whole transaction makes of a document. Gives the notes for its answer, or a refusal. */
export function checkResult(
  before: Source,
  after: Source,
  changes: ChangeSet,
  force: boolean,
): readonly string[] | Refusal {
  const verdict = checkAroundConflicts(before, after, changes, (...texts) =>
    checkWithRegions(...texts, checkSyntax),
  );
  if (verdict instanceof Refusal && !force) return verdict;
  return [
    ...(verdict instanceof Refusal ? ['Forced past a syntax error.'] : verdict),
    ...conflictNotes(before, after),
  ];
}

type OwnedSelection<S> = Selection & { readonly owner: S };

function selectionsByVersion<S extends MatchedStep>(steps: readonly S[]): Map<Source, OwnedSelection<S>[]> {
  const groups = new Map<Source, OwnedSelection<S>[]>();
  for (const owner of steps)
    for (const match of owner.matches) addTo(groups, owner.source, { match, step: owner.step, owner });
  return groups;
}

/** The checked plans for the matches in one source. Those that are refused go to `failures`. */
function planSelections<S extends MatchedStep>(
  source: Source,
  selections: readonly OwnedSelection<S>[],
  failures: PlanFailure<S>[],
): { plans: MatchPlan<S>[]; tried?: Source } {
  const byRegion = new Map<Region | undefined, OwnedSelection<S>[]>();
  for (const selection of selections) addTo(byRegion, selection.match.inner?.region, selection);
  const proposals = propose(source, byRegion.get(undefined) ?? [], failures);
  const byShapeSource = new Map<Source | undefined, MatchPlan<S>[]>();
  for (const plan of proposals.sort((a, b) => a.owner.index - b.owner.index))
    addTo(byShapeSource, shapeSourceOf(source, plan.changes), plan);
  const planned = [byShapeSource.get(undefined) ?? []];
  let tried: Source | undefined;
  for (const [shaped, given] of byShapeSource) {
    if (!shaped) continue;
    const checked = checkShape(shaped, given, (plans) => combine(source, plans, true).changes);
    for (const { edit, refusal } of checked.refusals) failures.push({ owner: edit.owner, refusal });
    planned.push([...checked.edits]);
    if (shaped === source) tried = checked.after;
  }
  for (const [region, inside] of byRegion)
    if (region) planned.push(planRegion(source, region, inside, failures));
  return { plans: planned.flat(), tried };
}

/** A region is planned as a file of its own. Its first plan gets all its changes, as the file spells them. */
function planRegion<S extends MatchedStep>(
  source: Source,
  region: Region,
  selections: readonly OwnedSelection<S>[],
  failures: PlanFailure<S>[],
): MatchPlan<S>[] {
  const failed: PlanFailure<S>[] = [];
  const inner = selections.map((selection) => ({ ...selection, match: selection.match.inner!.match }));
  const { plans } = planSelections(region.source, inner, failed);
  const { changes = [], clashes } = combine(region.source, plans, true);
  const written = region.write(changes);
  const workedOut = plans.find(({ step }) => isWorkedOut(step) && !step.force);
  const earlyEnd = workedOut && refuseEarlyEnd(source, region, written);
  if (earlyEnd) failures.push({ owner: workedOut.owner, refusal: earlyEnd });
  for (const failure of [...failed, ...clashes])
    failures.push(
      'refusal' in failure ? { ...failure, refusal: refusalInFile(region, failure.refusal) } : failure,
    );
  return plans.map(({ owner, step, match, notes }, i) => ({
    owner,
    step,
    match: { ...region.toFile(match), tier: match.tier },
    changes: i === 0 ? written : [],
    notes,
  }));
}

/** Each kind gets all its matches together, so that edits of one list can share its commas. */
function propose<S extends MatchedStep>(
  source: Source,
  all: readonly OwnedSelection<S>[],
  failures: PlanFailure<S>[],
): MatchPlan<S>[] {
  const kinds = new Map<TargetKind, OwnedSelection<S>[]>();
  const kindOfStep = new Map(
    [...new Set(all.map(({ step }) => step))].map((step) => [step, kindOf(source, step)]),
  );
  for (const selection of all) addTo(kinds, kindOfStep.get(selection.step)!, selection);
  const plans: MatchPlan<S>[] = [];
  for (const [kind, selections] of kinds) {
    for (const [i, plan] of kind.change(source, selections).entries()) {
      const { owner, step } = selections[i]!;
      const outcome = plan instanceof Refusal ? plan : (refusePlan(source, plan, step) ?? plan);
      if (outcome instanceof Refusal) failures.push({ owner, refusal: outcome });
      else plans.push({ ...outcome, ...selections[i]! });
    }
  }
  return plans;
}

function refusePlan(source: Source, { changes, guarded }: Plan, step: Step): Refusal | undefined {
  if (step.force) return undefined;
  const cut = isWorkedOut(step) ? refuseCut(source, changes) : undefined;
  return cut ?? (step.carried || step.take || guarded ? undefined : checkPlaceholder(source, changes));
}

function rebased<S extends MatchedStep>(
  proposed: MatchPlan<S>,
  rebase: Rebase,
): MatchPlan<S> | PlanFailure<S> {
  const { owner, match, step } = proposed;
  const plan = rebase.plan(proposed, proposed);
  if (!plan) return { owner, outdated: match };
  const repeated = step.force ? undefined : rebase.repeated(proposed, plan);
  return repeated ? { owner, refusal: wouldRepeat(rebase.now, repeated) } : { ...proposed, ...plan };
}

/** Text that one plan takes for itself: a change, or a claim, which has no `insert`. */
interface Taken<S extends MatchedStep> extends Span {
  readonly plan: MatchPlan<S>;
  readonly insert?: string;
}

/** All changes in order. `unended` says that one of them gave back a newline: see `last-line.ts`. */
function changesOf<S extends MatchedStep>(
  source: Source,
  plans: readonly MatchPlan<S>[],
  matchedHere: boolean,
): { changes: (Change & Taken<S>)[]; unended: boolean } {
  const changes: (Change & Taken<S>)[] = [];
  let unended = false;
  for (const plan of plans) {
    const mayShareNewline = plans.length > 1 && (matchedHere || plan.owner.source === source);
    for (const change of plan.changes) {
      const shorter = mayShareNewline ? withoutNewlineAbove(source.text, change, plan.match) : undefined;
      if (shorter) unended = true;
      changes.push({ ...(shorter ?? change), plan });
    }
  }
  return { changes: ordered(changes), unended };
}

function findOverlaps<S extends MatchedStep>(
  source: Source,
  plans: readonly MatchPlan<S>[],
  changes: readonly Taken<S>[],
): PlanFailure<S>[] {
  const claims = plans.flatMap((plan): Taken<S>[] =>
    plan.claim && !plan.owner.step.at ? [{ ...plan.claim, plan }] : [],
  );
  const failures: PlanFailure<S>[] = [];
  let open: Taken<S>[] = [];
  for (const taken of ordered([...claims, ...changes])) {
    open = open.filter(({ to }) => to > taken.from);
    const rival = open.find((other) => collide(other, taken));
    if (rival) failures.push(overlapFailure(source, rival, taken));
    else open.push(taken);
  }
  return failures;
}

function collide<S extends MatchedStep>(a: Taken<S>, b: Taken<S>): boolean {
  if (a.plan === b.plan || !overlaps(a, b)) return false;
  // Neighbours that are both deleted may each take the line break or the blank line between them.
  return a.insert !== '' || b.insert !== '' || overlaps(a.plan.match, b.plan.match);
}

/** The later of the two steps is the one that fails. `b` starts inside `a`. */
function overlapFailure<S extends MatchedStep>(source: Source, a: Taken<S>, b: Taken<S>): PlanFailure<S> {
  const inOrder = a.plan.owner.index <= b.plan.owner.index;
  const earlier = (inOrder ? a : b).plan.owner;
  const owner = (inOrder ? b : a).plan.owner;
  const lines = lineRange(source.lines.covering({ from: b.from, to: Math.min(a.to, b.to) }));
  const refusal =
    earlier.index === owner.index
      ? new Refusal('overlap', `The edit would change the same text twice, in ${lines}.`, {
          advice: 'Narrow the target so that its matches lie apart.',
        })
      : new Refusal('overlap', say`It changes the same text as ${earlier.name}, in ${lines}.`, {
          advice: 'Make them one edit.',
        });
  return { owner, refusal };
}

/** Where two deletions share the whitespace between them, the first one keeps it. */
function disjoint(changes: readonly Change[]): Change[] {
  let end = 0;
  return changes.map(({ from, to, insert }) => {
    const start = Math.max(from, end);
    end = Math.max(to, end);
    return { from: start, to: end, insert };
  });
}
