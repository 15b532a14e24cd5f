// The shape check: where stet works an edit's result out, the structure before and after must differ only as asked.
// It tries the plans, lets the rules of the format judge, tries their repairs, and refuses what is left.
import { excerptsOf } from '../../syntax/code/excerpt.ts';
import { editedKeepingStrictness } from '../../syntax/edited.ts';
import type { Source } from '../../syntax/source.ts';
import { applyChanges, mapOffset, type ChangeSet } from '../../text/changes.ts';
import { tighten } from '../../text/diff.ts';
import { listing } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import type { Fault, PlannedEdit, Trial } from './rule.ts';
import { shapeRules } from './rules.ts';

/** One repair may show the need for another: a capture's parentheses, then the replacement's, then a semicolon. */
const MAX_TRIALS = 6;
const LISTING_TOKENS = 220;
const CONTEXT_LINES = 2;

export interface Checked<E extends PlannedEdit> {
  /** The edits as given, in order, with their repairs. */
  readonly edits: readonly E[];
  readonly refusals: readonly { readonly edit: E; readonly refusal: Refusal }[];
  /** The source that comes of `edits`, if a rule had to look at it. */
  readonly after?: Source;
}

interface TightTrial extends Trial {
  /** `changes`, cut down to what differs. */
  readonly tight: ChangeSet;
}

/** Whether stet works out what a step writes. A quote, a patch, a regex and a position spell their own result. */
export function isWorkedOut(step: Step): boolean {
  const { pattern, symbol, query, section, table, task, addTable, carried } = step;
  return [pattern, symbol, query, section, table, task, addTable, carried].some((each) => each !== undefined);
}

/** `combine` gives the changes of some edits together, or nothing if they overlap. */
export function checkShape<E extends PlannedEdit>(
  before: Source,
  given: readonly E[],
  combine: (edits: readonly E[]) => ChangeSet | undefined,
): Checked<E> {
  const rules = shapeRules[before.language.format];
  if (rules.length === 0 || !given.some(({ step }) => isWorkedOut(step)))
    return { edits: given, refusals: [] };
  const edits = [...given];
  /** By the edit's index: the first fault of each edit, and those that no repair mended. */
  const first = new Map<number, { fault: Fault; trial: Trial }>();
  const unmended = new Set<number>();
  let after: Source | undefined;
  for (let round = 1; ; round++) {
    const trial = trialOf(before, edits, combine);
    // Repairs that overlap another edit are no repairs.
    if (!trial) return concluded(given, given, first, new Set(first.keys()), undefined);
    after?.release();
    after = trial.after;
    if (round === 1 && passesInExcerpt(trial)) return { edits, refusals: [], after };
    after.follow(before, trial.tight);
    let repaired = false;
    for (const [index, fault] of byIndex(
      edits,
      rules.flatMap((rule) => rule(trial)),
    )) {
      if (unmended.has(index)) continue;
      if (fault.unjudged) {
        const notes = new Set([...(edits[index]!.notes ?? []), fault.problem]);
        edits[index] = { ...edits[index]!, notes: [...notes] };
        continue;
      }
      if (!first.has(index)) first.set(index, { fault, trial });
      if (fault.repair && round < MAX_TRIALS) {
        const notes = [...(edits[index]!.notes ?? []), ...(fault.repair.notes ?? [])];
        edits[index] = { ...edits[index]!, ...fault.repair, notes };
        repaired = true;
      } else unmended.add(index);
    }
    if (!repaired) return concluded(given, edits, first, unmended, after);
  }
}

function trialOf<E extends PlannedEdit>(
  before: Source,
  edits: readonly E[],
  combine: (edits: readonly E[]) => ChangeSet | undefined,
): TightTrial | undefined {
  const changes = combine(edits);
  if (!changes) return undefined;
  const tight = tighten(before.lines, changes);
  const after = editedKeepingStrictness(before, tight, applyChanges(before.text, tight));
  return {
    before,
    after,
    changes,
    tight,
    edits: edits.filter(({ step }) => isWorkedOut(step)),
    spelt: edits.filter(({ step }) => !isWorkedOut(step)),
  };
}

/** An excerpt can only let edits pass: a fault is judged in the whole file, and so is the edit of a symbol. */
function passesInExcerpt(trial: TightTrial): boolean {
  const { before, after, edits, changes, tight } = trial;
  if (edits.some(({ step }) => step.symbol ?? step.from?.symbol)) return false;
  const spans = [...changes, ...edits.map(({ match }) => match)];
  const from = spans.reduce((least, span) => Math.min(least, span.from), Infinity);
  const to = spans.reduce((most, span) => Math.max(most, span.to), 0);
  const parts = excerptsOf(before, after, tight, { from, to });
  return !!parts && shapeRules.code.every((rule) => rule({ ...trial, ...parts }).length === 0);
}

/** The first fault of each edit. */
function byIndex(edits: readonly PlannedEdit[], faults: readonly Fault[]): Map<number, Fault> {
  const indexes = new Map(faults.length > 0 ? edits.map((edit, index) => [edit, index]) : []);
  return new Map(faults.toReversed().map((fault) => [indexes.get(fault.edit)!, fault]));
}

/** An edit that no repair mended goes back to its own plan, which is refused unless it is forced. */
function concluded<E extends PlannedEdit>(
  given: readonly E[],
  tried: readonly E[],
  faults: ReadonlyMap<number, { fault: Fault; trial: Trial }>,
  unmended: ReadonlySet<number>,
  after: Source | undefined,
): Checked<E> {
  const edits = [...tried];
  const refusals: { edit: E; refusal: Refusal }[] = [];
  for (const index of [...unmended].sort((a, b) => a - b)) {
    const edit = given[index]!;
    const { fault, trial } = faults.get(index)!;
    edits[index] = edit;
    if (fault.leftToGuard) continue;
    if (edit.step.force)
      edits[index] = { ...edit, notes: [...(edit.notes ?? []), 'Forced past a change of meaning.'] };
    else if (refusals.at(-1)?.edit.step !== edit.step) refusals.push({ edit, refusal: refuse(fault, trial) });
  }
  return { edits, refusals, after };
}

function refuse({ edit, problem, advice }: Fault, { after, changes }: Trial): Refusal {
  const { lines } = after;
  const start = edit.changes[0] ?? { ...edit.match, insert: '' };
  const from = mapOffset(changes, start.from) - (start.from === start.to ? start.insert.length : 0);
  const to = mapOffset(changes, (edit.changes.at(-1) ?? start).to);
  const shown = listing(
    lines,
    [
      Math.max(1, lines.numberAt(from) - CONTEXT_LINES),
      Math.min(lines.count, lines.numberAt(to) + CONTEXT_LINES),
    ],
    LISTING_TOKENS,
  );
  const sentences = typeof problem === 'string' ? [problem] : problem;
  return new Refusal('changes-meaning', [...sentences, ` The result would read:\n${shown}`], {
    forcible: true,
    advice,
  });
}
