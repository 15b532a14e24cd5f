// `stet/edit`: plans a transaction in drafts, round by round, and judges its end result.
import { checkSyntax } from '../../operations/guards/syntax.ts';
import { Refusal } from '../../operations/refusal.ts';
import { isFileEdit } from '../../operations/check-edit.ts';
import type { Params } from '../../protocol/requests.ts';
import type { EditResult } from '../../protocol/results.ts';
import type { Client } from '../access.ts';
import type { Planning } from '../transaction/match.ts';
import { Drafts } from '../transaction/drafts.ts';
import { planFileEdits } from '../transaction/file-edits.ts';
import { withHints } from '../refusals/elsewhere.ts';
import { refuse, type Failure, type RefusalReport } from '../refusals/report.ts';
import { requestOf, tasksOf, type Request, type PlacedStep } from '../transaction/steps.ts';
import { planTextEdits } from '../transaction/text-edits.ts';
import { earlierAnswer, requestKey, transact } from '../transaction/run.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Workspace } from '../workspace.ts';

/** So many misses of one transaction are looked for in other files and versions. */
const HINTED_MISSES = 3;
/** A refused transaction up to this size is tried in sequence, to say whether that would land. */
const SEQUENCE_TRIAL = 100;

export async function edit(
  workspace: Workspace,
  client: Client,
  given: Params<'stet/edit'>,
  job: Job,
): Promise<EditResult | RefusalReport> {
  const key = requestKey('edit', given);
  const request = earlierAnswer(workspace, key) ?? requestOf(workspace, given);
  if (request instanceof Refusal) return refuse(workspace, [{ refusal: request }], {});
  if ('documents' in request) return request;
  const { params, accepts } = request;
  const { tasks, failures: unfit } = await tasksOf(workspace, client, request, job);
  const files = tasks
    .flatMap(({ places, other }) => [...places, ...(other ? [other] : [])])
    .flatMap(({ real, entry }) => [real, entry]);
  const intent = { files, key, dryRun: params.dryRun, label: params.label, accepts };
  let tiers: string[] = [];
  const outcome = await transact(workspace, client, intent, async () => {
    job.signal?.throwIfAborted();
    const repeat = wasAccepted(workspace, request);
    if (repeat) return [{ refusal: repeat }];
    const { drafts, failures } = await plan(workspace, client, params, tasks, (tiers = []), job);
    if (failures.length + unfit.length === 0) return drafts;
    return [...unfit, ...(await explain(workspace, client, params, tasks, failures, job))];
  });
  if (Array.isArray(outcome)) return refuse(workspace, outcome, request);
  if (outcome.transaction) for (const tier of tiers) workspace.count('edits', tier);
  return outcome;
}

function wasAccepted({ history }: Workspace, { accepts }: Request): Refusal | undefined {
  if (accepts === undefined) return undefined;
  for (const { transaction, undone } of history.transactions()) {
    if (transaction.accepts === accepts && !undone)
      return new Refusal('stale', `That refusal was already settled, by transaction ${transaction.id}.`, {
        advice: 'For another change, send a new edit.',
      });
  }
  return undefined;
}

async function plan(
  workspace: Workspace,
  client: Client,
  params: Params<'stet/edit'>,
  tasks: readonly PlacedStep[],
  tiers: string[],
  job: Job,
): Promise<{ drafts: Drafts; failures: Failure[] }> {
  const drafts = new Drafts(workspace, client, params.dryRun ?? false);
  const planning: Planning = {
    workspace,
    client,
    params,
    drafts,
    seen: seenVersions(client, params),
    recalled: new Map(),
  };
  const pace = pacer({ signal: job.signal });
  const failures: Failure[] = [];
  for (const round of params.sequential ? byEdit(tasks) : [tasks]) {
    const inside = round.filter(({ step }) => !isFileEdit(step));
    const earlier = new Map(
      inside.length < round.length ? drafts.touched.map((draft) => [draft, draft.document]) : [],
    );
    failures.push(...(await planTextEdits(planning, inside, tiers)));
    if (inside.length < round.length) {
      const changed = drafts.touched.filter(
        (draft) => draft.document !== (earlier.has(draft) ? earlier.get(draft) : draft.base),
      );
      failures.push(
        ...(await planFileEdits(
          planning,
          round.filter(({ step }) => isFileEdit(step)),
          new Set(changed),
        )),
      );
    }
    // Later edits rest on the results of earlier ones, so their misses would say nothing.
    if (failures.length > 0) return { drafts, failures };
    await pace();
  }
  for (const draft of drafts.touched) {
    const { document, base, changes, place, edit } = draft;
    if (!document || document.link || document.content.binary || (base && changes.length === 0)) continue;
    const whole = [{ from: 0, to: 0, insert: document.source.text }];
    const verdict = base
      ? checkSyntax(base.source, document.source, changes)
      : checkSyntax(document.source.withText(''), document.source, whole);
    if (!(verdict instanceof Refusal)) for (const note of verdict) draft.notes.add(note);
    else if (params.force) draft.notes.add('Forced past a syntax error.');
    else failures.push({ refusal: verdict, edit, place });
    await pace();
  }
  return { drafts, failures };
}

function byEdit(tasks: readonly PlacedStep[]): PlacedStep[][] {
  const rounds: PlacedStep[][] = [];
  for (const task of tasks) {
    // A diff's hunks all describe one text, but a SEARCH block may quote what the block before it wrote.
    if (rounds.at(-1)?.[0]!.edit === task.edit && !task.step.hunk?.block) rounds.at(-1)!.push(task);
    else rounds.push([task]);
  }
  return rounds;
}

function seenVersions(client: Client, { seen = {} }: Params<'stet/edit'>): Map<string, string> {
  return new Map(
    Object.entries(seen).flatMap(([path, version]) => {
      const place = client.resolve({ path });
      return place instanceof Refusal ? [] : [[place.real, version]];
    }),
  );
}

/** Adds what only the workspace can tell: that the edits would land in sequence, or where else a quote stands. */
async function explain(
  workspace: Workspace,
  client: Client,
  params: Params<'stet/edit'>,
  tasks: readonly PlacedStep[],
  failures: readonly Failure[],
  job: Job,
): Promise<Failure[]> {
  const dependent = failures.every(
    ({ refusal, edit = 0, part = 0 }) =>
      edit + part > 0 &&
      ['not-found', 'no-such-file', 'overlap', 'ambiguous', 'already-applied'].includes(refusal.reason),
  );
  if (failures.length > 0 && dependent && !params.sequential && tasks.length <= SEQUENCE_TRIAL) {
    const trial = await plan(workspace, client, { ...params, sequential: true }, tasks, [], job);
    if (trial.failures.length === 0) {
      const advice =
        'Every edit is located in the text as it was before the transaction. This one fits only after those before it: send "sequential": true.';
      return failures.map((failure) => ({
        ...failure,
        refusal: failure.refusal.with(
          failure.refusal.reason === 'ambiguous' ? { advice } : { advice, candidates: [] },
        ),
      }));
    }
  }
  const explained: Failure[] = [];
  let hinted = 0;
  for (const failure of failures) {
    const { refusal, place, document } = failure;
    const task = tasks.find(({ edit, part }) => edit === failure.edit && part === failure.part);
    const hintable =
      refusal.reason === 'not-found' &&
      !refusal.details.level &&
      task &&
      place &&
      document &&
      hinted++ < HINTED_MISSES;
    explained.push(
      hintable
        ? { ...failure, refusal: await withHints(workspace, client, refusal, task.step, place, document) }
        : failure,
    );
  }
  return explained;
}
