// From a request's edits to tasks: checked, cut into hunks, and tied to files.
import { isAbsolute, join } from 'node:path';
import { clip } from '../../operations/listing.ts';
import { parsePatch } from '../../operations/patch/parse.ts';
import { Refusal } from '../../operations/refusal.ts';
import { checkEdit, withPlainTexts } from '../../operations/check-edit.ts';
import type { Step } from '../../operations/target.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Edit, Target } from '../../protocol/targets.ts';
import type { Client, FileRef } from '../access.ts';
import { OFFER_ID_LENGTH, type Offered } from '../history/shown.ts';
import type { Failure } from '../refusals/report.ts';
import { filesOfGlob, search } from '../documents/search.ts';
import type { Job } from '../jobs.ts';
import type { Workspace } from '../workspace.ts';

/** Choices for `from` are told from those for the edit's own target by levels from here up. */
export const ORIGIN_LEVEL = 1000;

export interface PlacedStep {
  readonly edit: number;
  /** Which step of a patch. */
  readonly part: number;
  readonly name: string | undefined;
  readonly step: Step;
  /** One file, or for a glob those that may match. */
  readonly places: readonly FileRef[];
  /** The file of `from`, or of `moveTo`. */
  readonly other?: FileRef;
  readonly accepted: readonly Offered[];
  readonly notes: readonly string[];
}

/** An edit request, with the candidates that have been accepted for it. */
export interface Request {
  readonly params: Params<'stet/edit'>;
  readonly accepted: readonly Offered[];
  /** The refusal that this runs again. */
  readonly accepts?: string;
}

export function failureOf(
  { edit, part, name, places, step }: PlacedStep,
  refusal: Refusal,
  where: Pick<Failure, 'place' | 'document'> = {},
): Failure {
  return { edit, part, name, refusal, place: step.glob === undefined ? places[0] : undefined, ...where };
}

/** The request itself, or for `accept` the refused transaction that it stands for. */
export function requestOf(workspace: Workspace, params: Params<'stet/edit'>): Request | Refusal {
  if (params.edits.every(({ accept }) => accept === undefined)) return { params, accepted: [] };
  const ids = params.edits.map(({ accept }) => accept ?? '');
  const accepts = ids[0]!.slice(0, OFFER_ID_LENGTH);
  const wrong = params.edits.map(checkEdit).find(Boolean);
  if (wrong) return wrong;
  if (!ids.every((id) => id !== '' && id.startsWith(accepts))) {
    return new Refusal(
      'invalid-params',
      '"accept" runs the whole refused transaction again, so it can go only with other ids from the same refusal.',
    );
  }
  const offer = workspace.archive.offered(accepts);
  const chosen = ids.map((id) =>
    /^\d+$/.test(id.slice(OFFER_ID_LENGTH))
      ? offer?.candidates[Number(id.slice(OFFER_ID_LENGTH))]
      : undefined,
  );
  if (!offer || !chosen.every((candidate) => candidate !== undefined)) {
    return new Refusal(
      'not-found',
      `No stored candidate has the id ${JSON.stringify(clip(ids[chosen.indexOf(undefined)]!, 20))}.`,
      { advice: 'Send the edit again.' },
    );
  }
  if (new Set(chosen.map(({ edit, part }) => `${edit} ${part}`)).size < chosen.length) {
    return new Refusal('invalid-params', 'Two of the ids are candidates for the same edit.', {
      advice: 'Accept one, or send the edit with "all": true.',
    });
  }
  const {
    dryRun,
    requestId,
    force = offer.params.force,
    rebase = offer.params.rebase,
    label = offer.params.label,
  } = params;
  return {
    params: {
      ...offer.params,
      seen: params.seen ?? offer.params.seen,
      dryRun,
      requestId,
      force,
      rebase,
      label,
    },
    accepted: [...offer.accepted, ...chosen],
    accepts,
  };
}

export async function tasksOf(
  workspace: Workspace,
  client: Client,
  { params, accepted }: Request,
  job: Job,
): Promise<{ tasks: PlacedStep[]; failures: Failure[] }> {
  const tasks: PlacedStep[] = [];
  const failures: Failure[] = [];
  const resolved = new Map<string, FileRef | Refusal>();
  const resolve = (named: Pick<Edit, 'path' | 'uri'>): FileRef | Refusal => {
    const key = `${named.path}\0${named.uri}`;
    if (!resolved.has(key)) resolved.set(key, client.resolve(named));
    return resolved.get(key)!;
  };
  for (const [edit, given] of params.edits.entries()) {
    const title = params.edits.length > 1 ? `edits[${edit}]` : undefined;
    const steps = checkEdit(given) ?? stepsOf(given, params, resolve);
    if (steps instanceof Refusal) {
      failures.push({ edit, name: title, refusal: steps });
      continue;
    }
    for (const [part, original] of steps.entries()) {
      const name =
        steps.length > 1 ? [title, `part ${part + 1} of the patch`].filter(Boolean).join(', ') : title;
      const own = accepted.filter((choice) => choice.edit === edit && choice.part === part);
      const step = own.reduce(amended, original);
      const found =
        step.glob === undefined
          ? placesOf(step, resolve)
          : await globPlaces(workspace, client, step, tasks, job);
      if (found instanceof Refusal) failures.push({ edit, part, name, refusal: found });
      else tasks.push({ edit, part, name, step, accepted: own, notes: [], ...found });
    }
  }
  return { tasks, failures };
}

type Resolve = (named: Pick<Edit, 'path' | 'uri'>) => FileRef | Refusal;

function stepsOf(edit: Edit, params: Params<'stet/edit'>, resolve: Resolve): Step[] | Refusal {
  const ownFile = edit.path !== undefined || edit.uri !== undefined || edit.glob !== undefined;
  const { path, uri } = ownFile ? edit : params;
  if (edit.glob !== undefined && params.version !== undefined && (params.path ?? params.uri) === undefined)
    return new Refusal('invalid-params', '"version" cannot go with "glob".');
  const named = path === undefined && uri === undefined ? undefined : resolve({ path, uri });
  if (named instanceof Refusal) return named;
  const steps =
    edit.patch === undefined
      ? [{ ...withPlainTexts(edit), path, uri }]
      : patchSteps(edit.patch, named?.path, edit.folder);
  if (steps instanceof Refusal) return steps;
  const isOf = (step: Step, file: Pick<Edit, 'path' | 'uri'>): boolean => {
    const [own, other] = [resolve(step), resolve(file)];
    // A version with no path belongs to the only file there is.
    return other instanceof Refusal
      ? step.glob === undefined
      : !(own instanceof Refusal) && own.real === other.real;
  };
  return steps.map((step) => ({
    ...step,
    version:
      (edit.version !== undefined && isOf(step, { path, uri }) ? edit.version : undefined) ??
      (params.version !== undefined && isOf(step, params) ? params.version : undefined),
    encoding: edit.encoding ?? params.encoding,
    tolerance: edit.tolerance ?? params.tolerance,
    force: params.force,
  }));
}

function patchSteps(patch: string, path: string | undefined, folder: string | undefined): Step[] | Refusal {
  const steps = parsePatch(patch, path);
  if (steps instanceof Refusal || !folder) return steps;
  const placed = (name?: string): string | undefined =>
    name === undefined || name === path || isAbsolute(name) ? name : join(folder, name);
  return steps.map((step) => ({ ...step, path: placed(step.path), moveTo: placed(step.moveTo) }));
}

function amended(step: Step, { amend, level }: Offered): Step {
  if (!amend) return step;
  if (amend.path !== undefined) {
    const from = step.from && { path: step.from.uri ? undefined : step.path, ...step.from };
    return { ...step, ...amend, from, uri: undefined, glob: undefined, version: undefined };
  }
  const at = (target: Target, depth: number): Target =>
    depth === 0 ? { ...target, ...amend } : { ...target, within: at(target.within ?? {}, depth - 1) };
  return level < ORIGIN_LEVEL
    ? at(step, level)
    : { ...step, from: at(step.from ?? {}, level - ORIGIN_LEVEL) };
}

function placesOf(step: Step, resolve: Resolve): Pick<PlacedStep, 'places' | 'other'> | Refusal {
  const place = resolve(step);
  if (place instanceof Refusal) return place;
  const elsewhere =
    step.moveTo !== undefined
      ? { path: step.moveTo }
      : step.from?.path !== undefined || step.from?.uri !== undefined
        ? step.from
        : undefined;
  const other = elsewhere ? resolve(elsewhere) : step.from && place;
  return other instanceof Refusal ? other : { places: [place], other };
}

async function globPlaces(
  workspace: Workspace,
  client: Client,
  step: Step,
  earlier: readonly PlacedStep[],
  job: Job,
): Promise<Pick<PlacedStep, 'places' | 'other' | 'notes'> | Refusal> {
  const files = filesOfGlob(client, step.glob!);
  if (files instanceof Refusal) return files;
  const other = step.from && client.resolve(step.from);
  if (other instanceof Refusal) return other;
  const places = new Map<string, FileRef>();
  const outcome = await search(
    workspace,
    client,
    files,
    step,
    job,
    ({ place }) => void places.set(place.real, place),
  );
  if (outcome instanceof Refusal) return outcome;
  // With `sequential`, a file may match only once an earlier edit has changed it.
  for (const task of earlier) {
    for (const place of task.other ? [...task.places, task.other] : task.places)
      if (files.includes(place.real) && !places.has(place.real)) places.set(place.real, place);
  }
  return { places: [...places.values()], other, notes: outcome.skipped ? [outcome.skipped] : [] };
}
