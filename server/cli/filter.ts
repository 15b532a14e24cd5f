// `-` with `--as NAME`: standard input becomes a file of that name, in a workspace of its own that lasts for one command.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Stet } from '../client/stet.ts';
import type { Fields } from './fields.ts';
import { Folder } from './folder.ts';
import { readStdin } from './input.ts';
import { hasTarget } from './paths.ts';
import type { Handler, Session } from './session.ts';
import { printBytes } from './terminal.ts';
import { UsageError } from './usage.ts';

/** These need another file, or the workspace. */
const UNFIT = {
  glob: 'glob',
  uri: 'uri',
  fromPath: 'from',
  create: 'create',
  moveTo: 'move-to',
  accept: 'accept',
};

/** `writes` says whether the command edits. The edited bytes are then its output, unless it is a dry run. */
export async function filter(
  handler: Handler,
  { as: name, path = '-', ...fields }: Fields,
  writes: boolean,
  outer: Pick<Session, 'json' | 'interruption'>,
): Promise<boolean | void> {
  if (path !== '-') throw new UsageError('--as names standard input, so the only PATH is -.');
  const [, unfit] = Object.entries(UNFIT).find(([field]) => field in fields) ?? [];
  if (unfit) throw new UsageError(`--as cannot go with --${unfit}.`);
  if ('delete' in fields && !hasTarget(fields)) throw new UsageError('With --as, --delete needs a target.');
  const filtering = writes && !('dryRun' in fields || 'check' in fields);
  if (filtering && outer.json)
    throw new UsageError('--json cannot go with --as, which prints the edited text.');
  // The folders count, as in `.vscode/settings.json`, but none may lead out of the workspace.
  const names = String(name)
    .split(/[\\/]/)
    .filter((part) => !/^(\.{0,2}|\w:)$/.test(part));
  if (names.length === 0) throw new UsageError('--as takes the name of a file, such as config.yaml.');
  const input = await readStdin();
  const root = temporaryRoot();
  const file = join(root, ...names);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, input);
  const stet = new Stet({ root, daemon: false, name: 'cli' });
  const session = { ...outer, stet, folder: new Folder(root, root), filtering };
  const succeeded = await handler({ ...fields, path: names.join('/') }, session).finally(() => stet.close());
  if (filtering) await printBytes(readFileSync(file));
  return succeeded;
}

/** The history goes with it, so that nothing of the text is kept. */
function temporaryRoot(): string {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), 'stet-filter-')));
  process.once('exit', () => rmSync(base, { recursive: true, force: true, maxRetries: 3 }));
  process.env.STET_HOME = join(base, 'home');
  return join(base, 'root');
}
