// From a request's edits to placed steps: checked, cut into hunks, and tied to files.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { checkEdit, isRename } from '../../operations/check-edit.ts';
import { PassedOver } from '../../operations/passed-over.ts';
import { Refusal } from '../../operations/refusal.ts';
import { stepsOf } from '../../operations/steps.ts';
import type { Match, Step } from '../../operations/target.ts';
import { field, joined, phrase, say, type Message } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Edit } from '../../protocol/targets.ts';
import type { Source } from '../../syntax/source.ts';
import type { Client, FileRef } from '../access.ts';
import type { Offered } from '../history/shown.ts';
import type { Job } from '../jobs.ts';
import type { Failure } from '../refusals/report.ts';
import { noteDeeper } from '../search/deeper.ts';
import { filesOfGlob } from '../search/globs.ts';
import type { SearchParts } from '../search/scan.ts';
import { importSteps } from '../semantics/imports.ts';
import type { ServerParts } from '../semantics/parts.ts';
import { withResolution } from '../semantics/resolve.ts';
import { search } from '../search/search.ts';
import { checkDeclaredIn } from '../uses/declared-in.ts';
import { placeRename, type Rename } from '../uses/rename.ts';
import { withReach } from '../uses/reach.ts';
import { amended, type EditRequest } from './accept.ts';

export interface PlacedStep {
  /** Its place among all the steps of the transaction. */
  readonly index: number;
  /** Which of the request's edits it comes from. */
  readonly edit: number;
  /** Which step of a patch. */
  readonly part: number;
  /** What a message calls it, when the transaction has several. */
  readonly name?: Message | undefined;
  readonly step: Step;
  /** One file, or for a glob those that may match. */
  readonly places: readonly FileRef[];
  /** The file of `from`, or of `moveTo`. */
  readonly other?: FileRef;
  /** What the search of a glob found, for this step. A file that has changed since has another source. */
  readonly searched?: { readonly step: Step; readonly matches: WeakMap<Source, readonly Match[]> };
  readonly rename?: Rename;
  readonly accepted: readonly Offered[];
  readonly notes: readonly Message[];
}

export function failureOf(
  { edit, part, name, places, step }: PlacedStep,
  refusal: Refusal,
  where: Pick<Failure, 'place' | 'document'> = {},
): Failure {
  return { edit, part, name, refusal, place: step.glob === undefined ? places[0] : undefined, ...where };
}

/** The real paths that some steps may read or write. */
export function filesOf(steps: readonly PlacedStep[]): string[] {
  return steps.flatMap(allPlaces).flatMap(({ real, entry }) => [real, entry]);
}

function allPlaces({ places, other }: PlacedStep): readonly FileRef[] {
  return other ? [...places, other] : places;
}

export async function placeSteps(
  parts: ServerParts,
  client: Client,
  { params, accepted }: EditRequest,
  job: Job,
): Promise<{ steps: PlacedStep[]; failures: Failure[] }> {
  const placed: PlacedStep[] = [];
  const failures: Failure[] = [];
  const resolved = new Map<string, FileRef | Refusal>();
  const resolve = (named: Pick<Edit, 'path' | 'uri'>): FileRef | Refusal => {
    const key = `${named.path}\0${named.uri}`;
    if (!resolved.has(key)) resolved.set(key, client.resolve(named));
    return resolved.get(key)!;
  };
  for (const [edit, given] of params.edits.entries()) {
    const title = params.edits.length > 1 ? `edits[${edit}]` : undefined;
    const steps = checkEdit(given) ?? requestedSteps(given, params, resolve);
    if (steps instanceof Refusal) {
      failures.push({ edit, name: title, refusal: steps });
      continue;
    }
    for (const [part, original] of steps.entries()) {
      const name =
        steps.length > 1
          ? joined([title, phrase('patchPart', `part ${part + 1} of the patch`)], ', ')
          : title;
      const own = accepted.filter((choice) => choice.edit === edit && choice.part === part);
      const step = own.reduce(amended, original);
      const found = await placeStep(parts, client, step, placed, resolve, job);
      if (found instanceof Refusal) failures.push({ edit, part, name, refusal: found });
      else placed.push({ index: placed.length, edit, part, name, step, accepted: own, notes: [], ...found });
    }
  }
  const steps = failures.length > 0 ? placed : await withImports(parts, client, placed);
  return Array.isArray(steps) ? { steps, failures } : { steps: placed, failures: [steps] };
}

/** The edits of imports come first, as one round, since they are made for the files as they are now. */
async function withImports(
  parts: ServerParts,
  client: Client,
  placed: PlacedStep[],
): Promise<PlacedStep[] | Failure> {
  const moving = placed.filter(({ step }) => step.imports);
  if (moving.length === 0) return placed;
  const found = await importSteps(
    parts,
    client,
    moving.map(({ places, other }) => ({ from: places[0]!, to: other! })),
  );
  if (found instanceof Refusal) return failureOf(moving[0]!, found);
  const { edit, name } = moving[0]!;
  const updates = found.map(({ place, step }) => ({
    edit,
    part: 0,
    name,
    step,
    places: [place],
    accepted: [],
    notes: [],
  }));
  return [...updates, ...placed].map((each, index) => ({ ...each, index }));
}

type Resolve = (named: Pick<Edit, 'path' | 'uri'>) => FileRef | Refusal;

/** It may give another `step`: one of `uses` reaches further than the file that it names. */
async function placeStep(
  parts: ServerParts,
  client: Client,
  given: Step,
  earlier: readonly PlacedStep[],
  resolve: Resolve,
  job: Job,
): Promise<(Pick<PlacedStep, 'places'> & Partial<PlacedStep>) | Refusal> {
  const undeclared = given.declaredIn && (await checkDeclaredIn(parts, client, given));
  if (undeclared) return undeclared;
  const rename =
    isRename(given) && (await placeRename(parts, client, given, earlier.flatMap(allPlaces), job));
  if (rename) return rename;
  const step = await withResolution(parts, client, withReach(client, given), job);
  if (step instanceof Refusal) return step;
  const found =
    step.glob === undefined ? placesOf(step, resolve) : await globPlaces(parts, client, step, earlier, job);
  return found instanceof Refusal ? found : { ...found, step };
}

/** An edit's steps, each with what the request gives for all its edits. */
function requestedSteps(edit: Edit, params: Params<'stet/edit'>, resolve: Resolve): Step[] | Refusal {
  const ownFile = edit.path !== undefined || edit.uri !== undefined || edit.glob !== undefined;
  const { path, uri } = ownFile ? edit : params;
  if (edit.glob !== undefined && params.version !== undefined && (params.path ?? params.uri) === undefined)
    return new Refusal('invalid-params', say`${field('version')} cannot go with ${field('glob')}.`);
  const named = path === undefined && uri === undefined ? undefined : resolve({ path, uri });
  if (named instanceof Refusal) return named;
  const bare = stepsOf(edit, named?.path);
  if (bare instanceof Refusal) return bare;
  const steps = bare.map((step) =>
    edit.patch === undefined
      ? { ...step, path, uri }
      : withoutPrefix(inFolder(step, edit.folder, named?.path), resolve),
  );
  const isOf = (step: Step, file: Pick<Edit, 'path' | 'uri'>): boolean => {
    const own = resolve(step);
    const other = resolve(file);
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

/** A patch's step with its file names under `folder`. `ownPath` came from the edit, and so starts at the root. */
function inFolder(step: Step, folder: string | undefined, ownPath: string | undefined): Step {
  if (!folder) return step;
  const under = (name?: string): string | undefined =>
    name === undefined || name === ownPath || isAbsolute(name) ? name : join(folder, name);
  return { ...step, path: under(step.path), moveTo: under(step.moveTo), unprefixed: under(step.unprefixed) };
}

/** Only the disk tells whether the `new` of `+++ new/x` is a folder or a prefix. */
function withoutPrefix(step: Step, resolve: Resolve): Step {
  const exists = (path?: string): boolean => {
    const place = resolve({ path });
    return !(place instanceof Refusal) && existsSync(place.real);
  };
  const { path, unprefixed } = step;
  return unprefixed && !exists(path) && exists(unprefixed) ? { ...step, path: unprefixed } : step;
}

function placesOf(step: Step, resolve: Resolve): Pick<PlacedStep, 'places' | 'other'> | Refusal {
  const place = resolve(step);
  if (place instanceof Refusal) return place;
  const other = otherFile(step, place, resolve);
  return other instanceof Refusal ? other : { places: [place], other };
}

function otherFile({ moveTo, from }: Step, own: FileRef, resolve: Resolve): FileRef | Refusal | undefined {
  if (moveTo !== undefined) return resolve({ path: moveTo });
  if (!from) return undefined;
  return from.path === undefined && from.uri === undefined ? own : resolve(from);
}

async function globPlaces(
  parts: SearchParts,
  client: Client,
  step: Step,
  earlier: readonly PlacedStep[],
  job: Job,
): Promise<Pick<PlacedStep, 'places' | 'other' | 'notes' | 'searched'> | Refusal> {
  const files = filesOfGlob(client, step.glob!);
  if (files instanceof Refusal) return files;
  const other = step.from && client.resolve(step.from);
  if (other instanceof Refusal) return other;
  const places = new Map<string, FileRef>();
  const searched = { step, matches: new WeakMap<Source, readonly Match[]>() };
  const passedOver = new PassedOver();
  const outcome = await search(
    parts,
    client,
    { files, step, passedOver, editing: true },
    job,
    ({ place, document, matches }) => {
      if (matches.length === 0) return;
      places.set(place.real, place);
      searched.matches.set(document.source, matches);
    },
  );
  if (outcome instanceof Refusal) return outcome;
  // With `sequential`, a file may match only once an earlier edit has changed it.
  for (const place of earlier.flatMap(allPlaces))
    if (files.includes(place.real) && !places.has(place.real)) places.set(place.real, place);
  const deeper = await noteDeeper(parts, client, step.glob, job);
  return {
    places: [...places.values()],
    other,
    searched,
    notes: [...passedOver.notes, ...outcome.notes, ...deeper],
  };
}
