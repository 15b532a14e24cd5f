// `stet/diagnostics`: what the language servers find in some files, or what some transactions have added.
import { statOf } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import { withCatalog } from '../../protocol/catalog.ts';
import { field, say } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { DiagnosticsResult, FileDiagnostic, Unchecked } from '../../protocol/results.ts';
import { addTo, inBatches } from '../../text/lists.ts';
import { counted } from '../../text/plural.ts';
import type { Client } from '../access.ts';
import { withTimeout, type Job } from '../jobs.ts';
import { missingFile } from '../refusals/elsewhere.ts';
import { filesBelow, filesOfGlob } from '../search/globs.ts';
import { listFiles } from '../search/scan.ts';
import { diagnosticOf, MAX_DIAGNOSTICS } from '../semantics/diagnostic.ts';
import type { ManagedServer } from '../servers/managed.ts';
import { isUnchecked, orUnchecked } from '../servers/pool.ts';
import { DEFAULT_WAIT_MS, type ServerParts } from '../semantics/parts.ts';
import { checkSince } from '../semantics/since.ts';

/** So many files take one turn, so that other clients get theirs in between. */
const FILES_PER_TURN = 50;
const MAX_FILES = 5000;

export async function diagnostics(
  parts: ServerParts,
  client: Client,
  params: Params<'stet/diagnostics'>,
  job: Job,
): Promise<DiagnosticsResult | Refusal> {
  const { since, waitMs = DEFAULT_WAIT_MS, limit = MAX_DIAGNOSTICS } = params;
  if ([params.path ?? params.uri, params.glob, since].filter((given) => given !== undefined).length > 1)
    return new Refusal(
      'invalid-params',
      say`Give just one of ${field('path')}, ${field('glob')} and ${field('since')}.`,
    );
  if (since) {
    const { added, fixed, ...rest } = await checkSince(parts, client, since, waitMs);
    return { ...rest, diagnostics: added.map((error) => ({ ...error, severity: 'error' })) };
  }
  const reals = await filesNamed(parts, client, params, job);
  if (reals instanceof Refusal) return reals;
  const { byServer, missing } = await serversFor(parts, reals);
  const late = new AbortController();
  const asked = [...byServer].map(([server, own]) => orUnchecked(collect(server, client, own, late.signal)));
  const answers = await withTimeout(waitMs, Promise.all(asked));
  late.abort();
  if (!answers) return { state: 'pending', diagnostics: [] };
  const found = answers.filter((answer) => Array.isArray(answer)).flat();
  const sorted = found.toSorted((a, b) => Number(a.severity !== 'error') - Number(b.severity !== 'error'));
  // In a folder, a script that no server serves does not make the rest unchecked.
  const unchecked =
    answers.find(isUnchecked) ?? (byServer.size === 0 ? ([...missing.values()][0] ?? NO_CODE) : undefined);
  const notes = [
    ...[...byServer.keys()].flatMap(({ row }) => row.caveat ?? []),
    ...[...missing.keys()].filter((why) => why !== unchecked?.why),
  ];
  const left = sorted.length - limit;
  return withCatalog((text) => ({
    state: unchecked ? 'unchecked' : 'checked',
    ...unchecked,
    diagnostics: sorted.slice(0, limit),
    notes: notes.length > 0 ? notes : undefined,
    omitted:
      left > 0
        ? text(say`${counted(left, 'more diagnostic')}: name fewer files, or raise ${field('limit')}.`)
        : undefined,
  }));
}

const NO_CODE: Unchecked = { cause: 'no-code', why: 'None of the files is code.' };

async function filesNamed(
  parts: ServerParts,
  client: Client,
  params: Params<'stet/diagnostics'>,
  job: Job,
): Promise<string[] | Refusal> {
  const place = client.resolve({
    path: params.path ?? (params.uri === undefined ? '.' : undefined),
    uri: params.uri,
  });
  if (place instanceof Refusal) return place;
  if (!statOf(place.real)?.isDirectory()) {
    const state = await parts.documents.load(place.real);
    if (state instanceof Refusal) return state.with({ path: place.path });
    return state.document ? [place.real] : missingFile(client, place).with({ path: place.path });
  }
  const files = params.glob === undefined ? filesBelow(place.real) : filesOfGlob(client, params.glob);
  if (files instanceof Refusal) return files;
  const reals = (await listFiles(parts, client, files, job)).filter(parts.servers.codeFilter());
  if (reals.length <= MAX_FILES) return reals;
  return new Refusal('too-large', `That is ${reals.length} files of code, and the limit is ${MAX_FILES}.`, {
    advice: say`Name fewer with ${field('glob')}.`,
  });
}

async function serversFor(
  { servers }: ServerParts,
  reals: readonly string[],
): Promise<{ byServer: Map<ManagedServer, string[]>; missing: Map<string, Unchecked> }> {
  const byServer = new Map<ManagedServer, string[]>();
  const missing = new Map<string, Unchecked>();
  const serverFor = servers.finder();
  for (const real of reals) {
    const server = await serverFor(real);
    if (isUnchecked(server)) missing.set(server.why, server);
    else addTo(byServer, server, real);
  }
  return { byServer, missing };
}

async function collect(
  server: ManagedServer,
  client: Client,
  reals: readonly string[],
  late: AbortSignal,
): Promise<FileDiagnostic[]> {
  const found: FileDiagnostic[] = [];
  for (const batch of inBatches(reals, FILES_PER_TURN)) {
    if (late.aborted) break;
    await server.use(async (turn) => {
      const opened: [string, string][] = [];
      for (const real of batch) {
        const document = await turn.open(real);
        if (document) opened.push([real, document.content.version]);
      }
      const ofFile = async ([real, version]: [string, string]): Promise<FileDiagnostic[]> =>
        (await turn.server.diagnostics(real)).map((each) => ({
          ...diagnosticOf(client.placeOf(real).path, each),
          severity: each.severity,
          version,
        }));
      found.push(...(await Promise.all(opened.map(ofFile))).flat());
    });
  }
  return found;
}
