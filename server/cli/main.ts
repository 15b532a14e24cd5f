// The `stet` command: flags in, one request out, the answer as text. It holds no editing logic,
// and loads no library, since its start-up is most of the time that a command takes.
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { bridge } from '../client/connection/bridge.ts';
import type { ConnectOptions } from '../client/connection/options.ts';
import { Stet } from '../client/stet.ts';
import { packageFile, packageVersion } from '../install/package.ts';
import { commandWord, parse, type Invocation } from './arguments.ts';
import { isCommand } from './commands.ts';
import { completions } from './completions.ts';
import { exit, report, type FailureContext } from './failure.ts';
import { fieldsOf, type Fields } from './fields.ts';
import { filter } from './filter.ts';
import { Folder } from './folder.ts';
import { commandHelp, guide, overview } from './help.ts';
import { runDoctor, runHook, runSetup } from './hosts.ts';
import { handlers } from './requests.ts';
import { editsTable } from './table.ts';
import { print, write } from './terminal.ts';
import { UsageError } from './usage.ts';

/** How long the daemon gets, after Ctrl-C, to say whether it stopped in time. */
const CANCEL_MS = 3000;

/** Gives the exit status, or nothing for a server that ends by itself. */
async function run(args: string[], known: FailureContext): Promise<number | undefined> {
  const word = commandWord(args);
  known.command = word && isCommand(word) ? word : undefined;
  known.json ||= word === 'call';
  const invocation = parse(args);
  const { command } = invocation;
  known.json = has(invocation, 'json') || command === 'call';
  if (has(invocation, 'help')) return printed(command ? commandHelp(command) : overview());
  if (has(invocation, 'version')) return printed(version(invocation));
  if (!command) return write(process.stderr, overview()).then(() => exit.usage);
  const fields = await fieldsOf(invocation);
  if (command === 'guide') return printed(guide);
  if (command === 'completions') return printed(completions(String(fields.shell)));
  const options = connectOptions(invocation);
  if (command === 'lsp') return serveLsp(options);
  if (command === 'mcp') return serveMcp(options);
  if (command === 'hook') return runHook(fields, options);
  if (command === 'setup') return runSetup(fields, options, known.json);
  if (command === 'doctor') return runDoctor(options, known.json);
  Object.assign(known, { editsAsJson: 'edits' in fields, dryRun: 'dryRun' in fields || 'check' in fields });
  return (await request(command, fields, options, known)) === false ? exit.refused : exit.done;
}

async function request(
  command: keyof typeof handlers,
  fields: Fields,
  options: ConnectOptions,
  known: FailureContext,
): Promise<boolean | void> {
  const { json } = known;
  if ('as' in fields) {
    known.filtering = true;
    const writes = command === 'edit' || (command === 'table' && editsTable(fields));
    return filter(handlers[command], fields, writes, { json, interruption });
  }
  if (fields.path === '-' && !existsSync('-') && !('create' in fields))
    throw new UsageError(
      'For standard input, add --as NAME, such as --as config.yaml. The name tells its language.',
    );
  const stet = new Stet({ ...options, name: options.name ?? 'cli' });
  const folder = new Folder(stet.root);
  known.folder = folder;
  try {
    return await handlers[command](fields, { stet, folder, json, interruption });
  } finally {
    await print(stet.takeNotices().join('\n'), process.stderr);
  }
}

function has({ given }: Invocation, name: string): boolean {
  return given.some(({ flag }) => flag.name === name);
}

function connectOptions(invocation: Invocation): ConnectOptions {
  const texts = (name: string): string[] =>
    invocation.given.filter(({ flag }) => flag.name === name).map(({ text }) => text);
  const [root] = texts('root');
  if (root !== undefined && !statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--root "${root}" is not a folder.`);
  return {
    root,
    name: texts('name')[0] || process.env.STET_NAME || undefined,
    daemon: !has(invocation, 'no-daemon'),
    readOnly: has(invocation, 'read-only'),
    allow: texts('allow'),
    deny: texts('deny'),
  };
}

function version({ command }: Invocation): string {
  // Else an edit that was meant to be conditional would print a number, and seem to have succeeded.
  if (command)
    throw new UsageError("--version goes with no command. For a file's version, use --if-version.");
  return `${packageVersion()}\n`;
}

async function printed(text: string): Promise<number> {
  await write(process.stdout, text);
  return exit.done;
}

async function serveLsp(options: ConnectOptions): Promise<number> {
  const status = await bridge(process.stdin, process.stdout, options);
  await write(process.stdout, '').catch(() => {});
  return status;
}

async function serveMcp(options: ConnectOptions): Promise<undefined> {
  const front = createRequire(import.meta.url)(packageFile('dist/mcp.cjs')) as {
    serveMcp(options: ConnectOptions): Promise<void>;
  };
  await front.serveMcp(options);
}

let interrupted: AbortSignal | undefined;

function interruption(): AbortSignal {
  if (interrupted) return interrupted;
  const controller = new AbortController();
  const giveUp = async (): Promise<void> => {
    await print('The daemon has not answered. `stet history` shows whether an edit landed.', process.stderr);
    process.exit(exit.interrupted);
  };
  process.once('SIGINT', () => {
    controller.abort();
    setTimeout(() => void giveUp(), CANCEL_MS);
  });
  return (interrupted = controller.signal);
}

const typed = process.argv.slice(2);
const args = typed[0] === 'help' ? [...typed.slice(1), '--help'] : typed;
const known: FailureContext = { json: args.includes('--json') };
void run(args, known)
  .catch((error: unknown) => report(error, known))
  // Hosts take a hook's status of 2 or more to forbid their edit, and 1 for a hook that failed.
  .then((status) => (known.command === 'hook' && status ? 1 : status))
  .then((status) => status === undefined || process.exit(status));
