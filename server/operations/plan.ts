// The planner: from the matches of a transaction's steps in one document to one set of changes. It is pure.
// Every edit inside a file passes the same checks here, whatever its kind of target:
//   1. `propose`        each match's plan: the placeholder guard
//   2. `checkShape`     the structure before and after, with its repairs; then the rebase
//   3. `findOverlaps`   the plans against one another
//   4. `checkResult`    the text that comes of them all: the syntax guard
import { say, type Message } from '../protocol/message.ts';
import type { Source } from '../syntax/source.ts';
import { ordered, overlaps, type Change, type ChangeSet } from '../text/changes.ts';
import type { Span } from '../text/lines.ts';
import { addTo } from '../text/lists.ts';
import { checkPlaceholder } from './guards/placeholder.ts';
import { checkSyntax } from './guards/syntax.ts';
import { kindOf } from './kinds.ts';
import { keepingUnended, withoutNewlineAbove } from './last-line.ts';
import { lineRange } from './listing.ts';
import { wouldRepeat } from './quote/applied.ts';
import { Rebase } from './rebase.ts';
import { Refusal } from './refusal.ts';
import { checkShape } from './shape/check.ts';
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
  for (const [matchedIn, kinds] of groupSelections(steps)) {
    const proposals = propose(matchedIn, kinds, failures).sort((a, b) => a.owner.index - b.owner.index);
    const checked = checkShape(matchedIn, proposals, (plans) => combine(matchedIn, plans).changes);
    for (const { edit, refusal } of checked.refusals) failures.push({ owner: edit.owner, refusal });
    const rebase = matchedIn === source ? undefined : new Rebase(matchedIn, source);
    if (!rebase) tried = checked.after;
    for (const plan of checked.edits) {
      const outcome = rebase ? rebased(plan, rebase) : plan;
      if ('changes' in outcome) addTo(byStep, outcome.owner, outcome);
      else failures.push(outcome);
    }
  }
  const plans = steps.flatMap((step) => byStep.get(step) ?? []);
  const { changes, clashes } = combine(source, plans);
  return { changes, plans, failures: [...failures, ...clashes], tried };
}

/** The changes of some plans as one set, unless two of them overlap. */
function combine<S extends MatchedStep>(
  source: Source,
  plans: readonly MatchPlan<S>[],
): { changes?: ChangeSet; clashes: PlanFailure<S>[] } {
  const { changes, unended } = changesOf(source, plans);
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
  const verdict = checkSyntax(before, after, changes);
  return verdict instanceof Refusal && force ? ['Forced past a syntax error.'] : verdict;
}

type OwnedSelection<S> = Selection & { readonly owner: S };

/** A kind gets all its matches in one version together, so that edits of one list can share its commas. */
function groupSelections<S extends MatchedStep>(
  steps: readonly S[],
): Map<Source, Map<TargetKind, OwnedSelection<S>[]>> {
  const groups = new Map<Source, Map<TargetKind, OwnedSelection<S>[]>>();
  for (const owner of steps) {
    const { source, step } = owner;
    const kind = kindOf(source, step);
    const kinds = groups.get(source) ?? new Map<TargetKind, OwnedSelection<S>[]>();
    const selections = kinds.get(kind) ?? [];
    for (const match of owner.matches) selections.push({ match, step, owner });
    groups.set(source, kinds.set(kind, selections));
  }
  return groups;
}

/** Each kind's plans for its matches. Those that are refused go to `failures`. */
function propose<S extends MatchedStep>(
  source: Source,
  kinds: ReadonlyMap<TargetKind, OwnedSelection<S>[]>,
  failures: PlanFailure<S>[],
): MatchPlan<S>[] {
  const plans: MatchPlan<S>[] = [];
  for (const [kind, selections] of kinds) {
    for (const [i, plan] of kind.change(source, selections).entries()) {
      const { owner, step } = selections[i]!;
      if (plan instanceof Refusal) {
        failures.push({ owner, refusal: plan });
        continue;
      }
      const refusal = step.force || step.carried ? undefined : checkPlaceholder(source, plan.changes);
      if (refusal) failures.push({ owner, refusal });
      else plans.push({ ...plan, ...selections[i]! });
    }
  }
  return plans;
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
): { changes: (Change & Taken<S>)[]; unended: boolean } {
  const changes: (Change & Taken<S>)[] = [];
  let unended = false;
  for (const plan of plans) {
    const mayShareNewline = plans.length > 1 && plan.owner.source === source;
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
    const rival = open.find((other) => conflicts(other, taken));
    if (rival) failures.push(overlapFailure(source, rival, taken));
    else open.push(taken);
  }
  return failures;
}

function conflicts<S extends MatchedStep>(a: Taken<S>, b: Taken<S>): boolean {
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
