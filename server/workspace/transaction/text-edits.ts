// Plans the edits inside files that are located together, and applies them to the drafts.
import { checkPlaceholder } from '../../operations/guards/placeholder.ts';
import { keepingUnended, withoutNewlineAbove } from '../../operations/last-line.ts';
import { lineRange } from '../../operations/listing.ts';
import { kindOf } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Match, Selection, Plan, TargetKind } from '../../operations/target.ts';
import { ordered, overlaps, type Change } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { aim, type Matched, type Planning } from './match.ts';
import type { Document } from '../documents/document.ts';
import type { Draft } from './drafts.ts';
import type { Failure } from '../refusals/report.ts';
import { Rebase, stale } from './stale.ts';
import { failureOf, type PlacedStep } from './steps.ts';

interface Planned {
  readonly aim: Matched;
  readonly match: Match;
  readonly plan: Plan;
}

/** Gives the tasks that failed, and adds each match's tier to `tiers`. */
export async function planTextEdits(
  planning: Planning,
  tasks: readonly PlacedStep[],
  tiers: string[],
): Promise<Failure[]> {
  const failures = new Map<PlacedStep, Failure>();
  const fail = ({ task, draft, document }: Matched, refusal: Refusal): void => {
    if (!failures.has(task))
      failures.set(
        task,
        failureOf(task, refusal, {
          place: draft.place,
          document: refusal.reason === 'stale' ? draft.document : document,
        }),
      );
  };
  const byDraft = new Map<Draft, Matched[]>();
  let last: Matched | undefined;
  for (const task of tasks) {
    const follows =
      task.step.hunk && last?.task.edit === task.edit && last.draft.place.real === task.places[0]!.real;
    const aims = await aim(planning, task, follows ? last!.matches[0] : undefined);
    if (!Array.isArray(aims)) {
      failures.set(task, aims);
      continue;
    }
    for (const each of aims) {
      addTo(byDraft, each.draft, each);
      each.draft.edit = task.edit;
    }
    for (const note of task.notes) aims[0]?.draft.notes.add(note);
    last = aims[0];
  }
  for (const [draft, aims] of byDraft) {
    const planned = planDraft(draft, aims, fail);
    const changes = merge(planned, draft, fail);
    const refusal = changes && draft.change(changes);
    if (refusal) fail(blame(planned, refusal) ?? aims[0]!, refusal);
    for (const { plan, match } of planned) {
      for (const note of plan.notes ?? []) draft.notes.add(note);
      if (match.tier) tiers.push(match.tier);
    }
  }
  return [...failures.values()];
}

type Fail = (aim: Matched, refusal: Refusal) => void;

/** The aim that brought the character that an `unencodable` names. */
function blame(planned: readonly Planned[], { problem }: Refusal): Matched | undefined {
  const character = /"(.+)" \(U\+/su.exec(problem)?.[1];
  return character === undefined
    ? undefined
    : planned.find(({ plan }) => plan.changes.some(({ insert }) => insert.includes(character)))?.aim;
}

/** Each kind of target gets all its picks in one version of the document together. Plans keep the order of their edits. */
function planDraft(draft: Draft, aims: readonly Matched[], fail: Fail): Planned[] {
  const groups = new Map<Document, Map<TargetKind, (Selection & { aim: Matched; order: number })[]>>();
  aims.forEach((aim, order) => {
    const kind = kindOf(aim.document.source, aim.step);
    const kinds = groups.get(aim.document) ?? groups.set(aim.document, new Map()).get(aim.document)!;
    const picks = kinds.get(kind) ?? kinds.set(kind, []).get(kind)!;
    for (const match of aim.matches) picks.push({ match, step: aim.step, aim, order });
  });
  const planned: (Planned & { order: number })[] = [];
  const now = draft.document!;
  for (const [document, kinds] of groups) {
    const rebase = document === now ? undefined : new Rebase(document.source, now.source);
    for (const [kind, picks] of kinds) {
      kind.change(document.source, picks).forEach((outcome, i) => {
        const { aim, match, step, order } = picks[i]!;
        const guarded =
          outcome instanceof Refusal || step.force || step.carried
            ? outcome
            : (checkPlaceholder(document.source, outcome.changes) ?? outcome);
        if (guarded instanceof Refusal) return fail(aim, guarded);
        const plan = rebase ? rebase.plan(guarded, picks[i]!) : guarded;
        if (plan) return void planned.push({ aim, match, plan, order });
        const lines = lineRange(document.source.lines.covering(match));
        fail(
          aim,
          stale(
            `The edit cannot be rebased: it rests on ${lines} of version ${document.content.version}, and that has changed.`,
            document,
            now,
            'Make the edit again for the new text.',
          ),
        );
      });
    }
  }
  return planned.sort((a, b) => a.order - b.order);
}

/** The plans as one set of changes, unless two of them are for the same text. */
function merge(planned: readonly Planned[], draft: Draft, fail: Fail): Change[] | undefined {
  type Held = Span & { owner: Planned; insert?: string };
  const { text } = draft.document!.source;
  let unended = false;
  const changes = ordered(
    planned.flatMap((owner) =>
      owner.plan.changes.map((change) => {
        const shorter =
          planned.length > 1 && owner.aim.document === draft.document
            ? withoutNewlineAbove(text, change, owner.match)
            : undefined;
        unended ||= shorter !== undefined;
        return { ...(shorter ?? change), owner };
      }),
    ),
  );
  const claims = planned.flatMap((owner): Held[] =>
    owner.plan.claim && !owner.aim.step.at ? [{ ...owner.plan.claim, owner }] : [],
  );
  // Neighbours that are both deleted may each take the line break or the blank line between them.
  const bothDelete = (a: Held, b: Held): boolean =>
    a.insert === '' && b.insert === '' && !overlaps(a.owner.match, b.owner.match);
  let clean = true;
  let open: Held[] = [];
  for (const held of ordered<Held>([...claims, ...changes])) {
    open = open.filter(({ to }) => to > held.from);
    const rival = open.find(
      (other) => other.owner !== held.owner && overlaps(other, held) && !bothDelete(other, held),
    );
    if (rival) {
      const [first, second] = [rival.owner.aim, held.owner.aim].sort(
        (a, b) => a.task.edit - b.task.edit || a.task.part - b.task.part,
      ) as [Matched, Matched];
      const lines = lineRange(
        draft.document!.source.lines.covering({ from: held.from, to: Math.min(held.to, rival.to) }),
      );
      const alone = first.task === second.task;
      const problem = alone
        ? `The edit would change the same text twice, in ${lines}.`
        : `It changes the same text as ${first.task.name}, in ${lines}.`;
      fail(
        second,
        new Refusal('overlap', problem, {
          advice: alone ? 'Narrow the target so that its matches lie apart.' : 'Make them one edit.',
        }),
      );
      clean = false;
    } else open.push(held);
  }
  if (!clean) return undefined;
  let end = 0;
  const apart = changes.map(({ from, to, insert }) => ({
    from: Math.max(from, end),
    to: (end = Math.max(to, end)),
    insert,
  }));
  return unended ? keepingUnended(text, apart) : apart;
}
