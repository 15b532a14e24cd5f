// `stet/locate`.
import { statOf } from '../../disk/files.ts';
import { checkTarget, withPlainTexts } from '../../operations/check-edit.ts';
import { locateIgnoringCase } from '../../operations/ignore-case.ts';
import { hasTarget } from '../../operations/kinds.ts';
import { locateAll } from '../../operations/locate.ts';
import { PassedOver } from '../../operations/passed-over.ts';
import { wildcardHint } from '../../operations/pattern/target.ts';
import { Refusal } from '../../operations/refusal.ts';
import { dialectHint } from '../../operations/regex-dialects.ts';
import type { Step } from '../../operations/target.ts';
import { CHARACTERS_PER_TOKEN } from '../../protocol/budget.ts';
import { merged, withCatalog } from '../../protocol/catalog.ts';
import { field, say, type Message } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { LocatedFile, LocateResult } from '../../protocol/results.ts';
import type { Client } from '../access.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Job } from '../jobs.ts';
import { noteDeeper } from '../search/deeper.ts';
import { filesBelow, filesOfGlob, type Files } from '../search/globs.ts';
import { noteUnlisted } from '../search/scan.ts';
import { NO_FILE, search, type Found } from '../search/search.ts';
import { Survey } from '../search/survey.ts';
import { Unsearched } from '../search/unsearched.ts';
import type { ServerParts } from '../semantics/parts.ts';
import { withResolution } from '../semantics/resolve.ts';
import { checkDeclaredIn } from '../uses/declared-in.ts';
import { fileList } from './file-list.ts';
import { MatchList, type ListOptions } from './match-list.ts';
import { openDocument, type OpenParts } from './open.ts';

/** In tokens. */
const DEFAULT_BUDGET = 25_000;
/** A search stores the versions of its first files, for `rebase`. */
const STORED_FILES = 25;
/** A larger file among many is a bundle or a dump. Naming its symbols would take seconds, and hundreds of megabytes. */
const PARSED_CHARACTERS = 2_000_000;

type LocateParts = OpenParts & ServerParts;
type LocateParams = Params<'stet/locate'>;

/** Gathers what a search finds, as matches or as counts for each file. */
class Findings {
  private readonly list: MatchList;
  private readonly counts: LocatedFile[] = [];
  /** For near matches, and whatever else a kind of target leaves out. */
  readonly passedOver = new PassedOver();

  constructor(
    private readonly params: LocateParams,
    parseLimit?: number,
  ) {
    this.list = new MatchList({ ...listOptions(params), parseLimit, ...(params.files && { limit: 0 }) });
  }

  /** Whether further matches are only counted. */
  get isFull(): boolean {
    return this.list.isFull;
  }

  readonly add: MatchList['add'] = (found, details) => {
    if (found.matches.length > 0) this.counts.push({ path: found.place.path, count: found.matches.length });
    return this.list.add(found, details);
  };

  /** `unsearched` are notes on files that may hold more matches, so `omitted` has them too. */
  result(unsearched: readonly string[] = [], deeper: readonly Message[] = []): LocateResult {
    const listed = this.params.files
      ? fileList(this.counts, listOptions(this.params))
      : this.list.result(say`narrow the search, or count them by file with ${field('files', true)}`);
    const hint =
      this.list.total === 0
        ? (wildcardHint(this.params.pattern ?? '') ?? dialectHint(this.params))
        : undefined;
    const notes = [...(hint ? [hint] : []), ...this.passedOver.notes, ...unsearched, ...deeper];
    const summary = withCatalog((text) => ({
      total: this.list.total,
      notes: notes.map((note) => text(note)),
    }));
    return { ...merged(listed, summary), omitted: listed.omitted ?? (unsearched.join(' ') || undefined) };
  }
}

export async function locate(
  parts: LocateParts,
  client: Client,
  params: LocateParams,
  job: Job,
): Promise<LocateResult | Refusal> {
  const plain = withPlainTexts(params);
  const wrong = checkTarget(plain) ?? checkRequest(params) ?? (await checkDeclaredIn(parts, client, plain));
  const step = wrong ?? (await withResolution(parts, client, plain, job));
  if (step instanceof Refusal) return step;
  const place = client.resolve(namesPath(params) ? params : { path: '.' });
  if (place instanceof Refusal) return place;
  if (hasTarget(step) && !statOf(place.real)?.isDirectory()) return locateInFile(parts, client, step);
  const files = params.glob === undefined ? filesBelow(place.real) : filesOfGlob(client, params.glob);
  if (files instanceof Refusal) return files;
  if (hasTarget(step)) return locateInFiles(parts, client, step, files, job);
  return listGlob(parts, client, params, files, job);
}

async function listGlob(
  parts: LocateParts,
  client: Client,
  params: LocateParams,
  files: Files,
  job: Job,
): Promise<LocateResult> {
  const survey = await Survey.of(parts, client, files, job);
  const unsearched = new Unsearched();
  await noteUnlisted(client, { survey, unsearched }, job);
  const paths = survey.reals.map((real) => ({ path: client.placeOf(real).path }));
  const notes = paths.length === 0 && unsearched.isEmpty ? [NO_FILE] : unsearched.notes();
  const deeper = await noteDeeper(parts, client, params.glob, job);
  const summary = withCatalog((text) => ({
    total: paths.length,
    notes: [...notes, ...deeper].map((note) => text(note)),
  }));
  return merged(fileList(paths, listOptions(params)), summary);
}

function namesPath({ path, uri }: LocateParams): boolean {
  return path !== undefined || uri !== undefined;
}

function listOptions({ budget = DEFAULT_BUDGET, limit, wholeLines, context }: LocateParams): ListOptions {
  return { room: budget * CHARACTERS_PER_TOKEN, limit, wholeLines, context };
}

function checkRequest(params: LocateParams): Refusal | undefined {
  const listsFiles = (params.glob !== undefined || params.files) && !params.within;
  if (!hasTarget(params) && !listsFiles)
    return new Refusal('invalid-params', 'There is nothing to locate.', {
      advice: say`Add a target such as ${field('pattern')}, ${field('symbol')} or ${field('oldText')}. A ${field('glob')} alone lists files.`,
    });
  if (namesPath(params) && params.glob !== undefined)
    return new Refusal('invalid-params', say`${field('path')} cannot go with ${field('glob')}.`, {
      advice: 'Start the glob with the folder, as in "src/**/*.ts".',
    });
  const exact = (['query', 'uses'] as const).find((name) => params[name] !== undefined);
  if (params.ignoreCase && exact)
    return new Refusal('invalid-params', say`${field('ignoreCase')} cannot go with ${field(exact)}.`);
  return undefined;
}

async function locateInFile(
  parts: LocateParts,
  client: Client,
  step: LocateParams & Step,
): Promise<LocateResult | Refusal> {
  const opened = await openDocument(parts, client, step);
  if (opened instanceof Refusal) return opened;
  const findings = new Findings(step);
  const find = step.ignoreCase ? locateIgnoringCase : locateAll;
  const matches = await find(opened.document.source, step, { runRegex, passedOver: findings.passedOver });
  if (matches instanceof Refusal) return matches.with({ path: opened.place.path });
  await findings.add({ ...opened, matches });
  return findings.result();
}

async function locateInFiles(
  parts: LocateParts,
  client: Client,
  step: LocateParams & Step,
  files: Files,
  job: Job,
): Promise<LocateResult | Refusal> {
  const { occurrence, ignoreCase } = step;
  const findings = new Findings(step, PARSED_CHARACTERS);
  let passed = 0;
  let stored = 0;
  const take = async (found: Found): Promise<'enough' | undefined> => {
    // `occurrence` counts across the files.
    const matches = occurrence
      ? found.matches.slice(occurrence - 1 - passed, occurrence - passed)
      : found.matches;
    passed += found.matches.length;
    if (matches.length === 0) return undefined;
    if (!findings.isFull && stored++ < STORED_FILES)
      await parts.shown.showInTurns(found.place.real, found.document);
    await findings.add({ ...found, matches });
    return occurrence ? 'enough' : undefined;
  };
  const outcome = await search(
    parts,
    client,
    { files, step, ignoreCase, passedOver: findings.passedOver },
    job,
    take,
  );
  if (outcome instanceof Refusal) return outcome;
  return findings.result(outcome.notes, await noteDeeper(parts, client, step.glob, job));
}
