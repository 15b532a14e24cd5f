// `stet/edit`. The work is done in `transaction/`: this file puts its stages in order.
import { EarlyWrite } from '../../disk/early-write.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { EditResult } from '../../protocol/results.ts';
import type { Client } from '../access.ts';
import type { ServerParts } from '../semantics/parts.ts';
import type { Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import { refuse, type Failure, type RefusalReport } from '../refusals/report.ts';
import { checkUnsettled, requestOf } from '../transaction/accept.ts';
import { noteBrokenLinks } from '../transaction/broken-links.ts';
import { EditCheck, recheck } from '../transaction/checked.ts';
import type { Draft, Drafts } from '../transaction/drafts.ts';
import { explainFailures, type ExplainParts } from '../transaction/explain.ts';
import { planTransaction } from '../transaction/plan.ts';
import { Planning, type PlanningParts } from '../transaction/planning.ts';
import { earlierAnswer, requestKey, transact, type TransactParts } from '../transaction/run.ts';
import { filesOf, placeSteps } from '../transaction/steps.ts';
import { noteRemainingUses } from '../transaction/still-used.ts';

export type EditParts = TransactParts & PlanningParts & ServerParts & ExplainParts & Pick<Parts, 'counts'>;

const OWN_SETTINGS = new Refusal(
  'read-only',
  'stet does not write its own settings, since they decide which programs it runs.',
);

export async function edit(
  parts: EditParts,
  client: Client,
  given: Params<'stet/edit'>,
  job: Job,
): Promise<EditResult | RefusalReport> {
  const key = requestKey('edit', given);
  const request = earlierAnswer(parts, key) ?? requestOf(parts.shown, given);
  if (request instanceof Refusal) return refuse(parts, [{ refusal: request }], {});
  if ('documents' in request) return recheck(parts, client, given, request);
  const { params, accepts } = request;
  const { steps, failures: unplaced } = await placeSteps(parts, client, request, job);
  const intent = {
    files: filesOf(steps),
    key,
    job,
    dryRun: params.dryRun,
    budget: given.budget,
    gitDiff: given.gitDiff,
    label: params.label,
    accepts,
  };
  let tiers: readonly string[] = [];
  const check = new EditCheck(
    parts,
    client,
    { ...params, waitMs: given.waitMs, typecheck: given.typecheck ?? params.typecheck },
    steps,
  );
  let early: EarlyWrite | undefined;
  const writeEarly = (draft: Draft): void => {
    early?.discard();
    early = draft.early = earlyWriteOf(parts, draft);
  };
  const landsAsPlanned = !params.dryRun && !params.sequential;
  const plan = async (): Promise<Drafts | Failure[]> => {
    const settled = checkUnsettled(parts.history, request);
    if (settled) return [{ refusal: settled }];
    const planning = new Planning(parts, client, params, landsAsPlanned ? writeEarly : undefined);
    const failures = await planTransaction(planning, steps, job);
    tiers = planning.tiers;
    if (failures.length + unplaced.length > 0)
      return [...unplaced, ...(await explainFailures(parts, planning, steps, failures, job))];
    const { touched } = planning.drafts;
    const setting = touched.find(({ place }) => parts.servers.isSetting(place.real));
    if (setting) return [{ refusal: OWN_SETTINGS, place: setting.place }];
    if (!check.admits(touched)) return [];
    await noteRemainingUses(parts, planning, steps, job);
    await noteBrokenLinks(parts, planning, job);
    return planning.drafts;
  };
  const attempt = (): ReturnType<typeof transact> =>
    transact(parts, client, intent, plan).finally(() => early?.discard());
  let outcome = await attempt();
  while (check.isHolding) {
    const refusal = await check.judge();
    outcome = refusal ? [{ refusal }] : await attempt();
  }
  if (Array.isArray(outcome)) return refuse(parts, outcome, request);
  if (outcome.transaction) for (const tier of tiers) parts.counts.add('edits', tier);
  const hasGlob = steps.some(({ step }) => step.glob !== undefined);
  return check.report(hasGlob ? { ...outcome, total: outcome.total ?? 0 } : outcome);
}

/** With unsaved typing, the file gets other bytes than the draft has. */
function earlyWriteOf(
  parts: Pick<Parts, 'writes'>,
  { before, changes, document }: Draft,
): EarlyWrite | undefined {
  if (!EarlyWrite.isSupported || changes.length === 0 || !before.stats || before.unsaved) return undefined;
  return new EarlyWrite(parts.writes.earlyFolder, document!.content.bytes, before.stats);
}
