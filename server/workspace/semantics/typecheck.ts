// Asks language servers which errors some changes add: in the changed files, and in those that use what changed.
import { compareErrors, type CheckedError, type ErrorsOfFile } from '../../operations/new-errors.ts';
import type { Diagnostic, Typecheck, Unchecked } from '../../protocol/results.ts';
import { ServerFailure } from '../../servers/connection.ts';
import type { ServerDiagnostic } from '../../servers/language-server.ts';
import type { Source } from '../../syntax/source.ts';
import { diffLines } from '../../text/diff.ts';
import type { Lines } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { counted } from '../../text/plural.ts';
import type { Client } from '../access.ts';
import { withTimeout } from '../jobs.ts';
import { dependentsOf, MAX_DEPENDENTS } from './dependents.ts';
import { diagnosticOf, MAX_DIAGNOSTICS } from './diagnostic.ts';
import type { ManagedServer } from '../servers/managed.ts';
import { isUnchecked, orUnchecked } from '../servers/pool.ts';
import type { FileChange, ServerParts } from './parts.ts';
import type { Turn } from '../servers/turn.ts';

interface Outcome {
  readonly added: Diagnostic[];
  readonly fixed: number;
  readonly notes: string[];
}

type FileError = CheckedError & { readonly diagnostic: Diagnostic };

const NO_CODE: Unchecked = { cause: 'no-code', why: 'No file of code was changed.' };

/** Each server's last check. A client that stopped waiting for it gets it by asking again. */
const lastChecks = new WeakMap<
  ManagedServer,
  { generation: number; client: Client; files: readonly FileChange[]; outcome: Outcome }
>();

/** After `waitMs` the answer is `pending`, and the servers go on. */
export async function typecheck(
  parts: ServerParts,
  client: Client,
  files: readonly FileChange[],
  waitMs: number,
): Promise<Typecheck> {
  let isAbandoned = false;
  const { byServer, missing } = await serversFor(parts, files);
  const checks = [...byServer].map(([server, own]) =>
    orUnchecked(
      server.use(async (turn) => {
        if (isAbandoned && server.isWanted) throw new ServerFailure('A later request took its turn.');
        return remembered(server, turn, client, own, () => checkWith(parts, client, turn, own));
      }),
    ),
  );
  const answers = checks.length > 0 ? await withTimeout(waitMs, Promise.all(checks)) : [];
  isAbandoned = true;
  if (!answers) return { state: 'pending', added: [], fixed: 0 };
  const outcomes = answers.filter((answer): answer is Outcome => !isUnchecked(answer));
  const unchecked =
    [...missing, ...answers.filter(isUnchecked)][0] ?? (outcomes.length === 0 ? NO_CODE : undefined);
  const added = outcomes.flatMap((outcome) => outcome.added);
  const left = added.length - MAX_DIAGNOSTICS;
  const notes = [
    ...outcomes.flatMap((outcome) => outcome.notes),
    ...(left > 0 ? [`Not listed: ${counted(left, 'more new error')}.`] : []),
  ];
  return {
    state: unchecked ? 'unchecked' : 'checked',
    ...unchecked,
    added: added.slice(0, MAX_DIAGNOSTICS),
    fixed: outcomes.reduce((sum, { fixed }) => sum + fixed, 0),
    notes: notes.length > 0 ? notes : undefined,
  };
}

async function serversFor(
  { servers }: ServerParts,
  files: readonly FileChange[],
): Promise<{ byServer: Map<ManagedServer, FileChange[]>; missing: Unchecked[] }> {
  const byServer = new Map<ManagedServer, FileChange[]>();
  const missing: Unchecked[] = [];
  const serverFor = servers.finder();
  const isCode = servers.codeFilter();
  for (const file of files.filter(({ real }) => isCode(real))) {
    const server = await serverFor(file.real);
    if (isUnchecked(server)) missing.push(server);
    else addTo(byServer, server, file);
  }
  for (const server of byServer.keys()) {
    const setting = files.find(({ real }) => server.isConfiguration(real));
    const path = (setting?.after ?? setting?.before)?.path;
    if (path)
      missing.push({
        cause: 'failed',
        why: `${server.row.id} cannot be shown two versions of ${path}, so what that changes was not checked.`,
      });
  }
  return { byServer, missing };
}

async function remembered(
  server: ManagedServer,
  { generation }: Turn,
  client: Client,
  files: readonly FileChange[],
  check: () => Promise<Outcome>,
): Promise<Outcome> {
  const last = lastChecks.get(server);
  if (last?.generation === generation && last.client === client && isSameChange(last.files, files))
    return last.outcome;
  const outcome = await check();
  lastChecks.set(server, { generation, client, files, outcome });
  return outcome;
}

export function isSameChange(a: readonly FileChange[], b: readonly FileChange[]): boolean {
  return (
    a.length === b.length &&
    a.every(
      ({ real, before, after }, i) =>
        real === b[i]!.real && before?.text === b[i]!.before?.text && after?.text === b[i]!.after?.text,
    )
  );
}

async function checkWith(
  parts: ServerParts,
  client: Client,
  turn: Turn,
  files: readonly FileChange[],
): Promise<Outcome> {
  const diffs = new Map(
    files.map(({ real, before, after }) => [real, diffLines(before?.text ?? '', after?.text ?? '')]),
  );
  const { served: dependents, embedded } = await dependentsOf(parts, client, turn, files, diffs);
  const unchanged: FileChange[] = [];
  for (const real of dependents.slice(0, MAX_DEPENDENTS)) {
    const source = (await turn.open(real))?.source;
    unchanged.push({ real, before: source, after: source });
  }
  const uncovered = new Set<string>();
  const errorsOn = async (side: 'before' | 'after'): Promise<FileError[][]> => {
    // LSP cannot hide a file that is on the disk, so one that is not there yet, or any more, is shown as empty.
    for (const file of files) turn.pretend(file.real, file[side]?.text ?? '');
    const own = files.map((file) => errorsIn(turn, client, file.real, file[side]));
    const others = unchanged.map((file) =>
      errorsIn(turn, client, file.real, file[side]).catch((error: unknown) => {
        if (turn.server.connection.failure) throw error;
        uncovered.add(file.real);
        return [];
      }),
    );
    return Promise.all([...own, ...others]);
  };
  const before = await errorsOn('before');
  const after = await errorsOn('after');
  const compared = [...files, ...unchanged].flatMap(({ real }, i): ErrorsOfFile<FileError>[] =>
    uncovered.has(real) ? [] : [{ before: before[i]!, after: after[i]!, changes: diffs.get(real) ?? [] }],
  );
  const { added, fixed } = compareErrors(compared);
  const skipped = embedded + uncovered.size + Math.max(0, dependents.length - MAX_DEPENDENTS);
  const notes = [
    turn.row.caveat,
    skipped > 0 && `Not checked: ${counted(skipped, 'file')} that may use what changed.`,
  ];
  return {
    added: added.map(({ diagnostic }) => diagnostic),
    fixed,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

async function errorsIn(
  turn: Turn,
  client: Client,
  real: string,
  source: Source | undefined,
): Promise<FileError[]> {
  if (!source) return [];
  const errors = (await turn.server.diagnostics(real)).filter(({ severity }) => severity === 'error');
  return errors.map((error) => fileError(client.placeOf(real).path, source.lines, error));
}

function fileError(path: string, lines: Lines, error: ServerDiagnostic): FileError {
  const { range, code, message } = error;
  const from = lines.offsetAt(range.start);
  const line = lines.line(lines.numberAt(from));
  return { from, to: lines.offsetAt(range.end), code, message, line, diagnostic: diagnosticOf(path, error) };
}
