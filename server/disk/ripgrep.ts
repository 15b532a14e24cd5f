// Asks ripgrep which files hold some bytes. It only ever narrows a search: the caller reads each file that it names.
import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathBelow } from './files.ts';

/** No settings of the user's, no ignore rules of its own, and every file as plain bytes. */
const ALWAYS = [
  ...['--no-config', '--no-ignore', '--hidden', '--text', '--encoding=none', '--no-unicode'],
  ...['--files-with-matches', '--null', '--glob=!.git', '--file=-'],
];
/** Windows takes a command line of 32,767 characters. */
const MAX_EXCLUSIONS = 24_000;
/** A path that means itself as a glob. */
const PLAIN_PATH = /^[\p{L}\p{N}_ ./@+=()-]*[\p{L}\p{N}_)]$/u;
const UNREADABLE = /^rg: (?:\.[\\/])?(.+?): [^:]*\(os error \d+\)$/;

export interface ByteSearch {
  readonly folder: string;
  readonly depth?: number;
  /** Regexes over bytes. A file is wanted if it holds any of them. */
  readonly patterns: readonly string[];
  /** Files and folders that need no search. It may search them all the same. */
  readonly unwanted: readonly string[];
}

function program(): string | undefined {
  try {
    // An optional dependency, which throws on a platform that it has no binary for.
    return (
      process.env.STET_RIPGREP ??
      (createRequire(import.meta.url)('@vscode/ripgrep') as { rgPath: string }).rgPath
    );
  } catch {
    return undefined;
  }
}

/** The files that match or that it could not read. Nothing, if there is no ripgrep or it failed. */
export async function filesHolding(search: ByteSearch, signal?: AbortSignal): Promise<string[] | undefined> {
  const { folder, depth, patterns } = search;
  const file = program();
  if (!file) return undefined;
  const args = [...ALWAYS, ...(depth ? [`--max-depth=${depth}`] : []), ...exclusions(search), '.'];
  const names = await new Promise<string[] | undefined>((done) => {
    const options = { cwd: folder, signal, maxBuffer: Infinity, windowsHide: true };
    const child = execFile(file, args, options, (error, stdout, stderr) =>
      done(namesPrinted(error ? error.code : 0, stdout, stderr)),
    );
    child.stdin?.on('error', () => undefined).end(patterns.join('\n'));
  }).catch(() => undefined);
  signal?.throwIfAborted();
  return names?.map((name) => join(folder, name));
}

/** It exits with 0 for some matches, with 1 for none, and with 2 after any error. */
function namesPrinted(status: unknown, stdout: string, stderr: string): string[] | undefined {
  const found = stdout.split('\0').filter(Boolean);
  if (status === 0 || (status === 1 && stderr === '')) return found;
  if (status !== 2) return undefined;
  const unread = stderr
    .trim()
    .split(/\r?\n/)
    .map((line) => UNREADABLE.exec(line)?.[1]);
  return unread.every((name) => name !== undefined) ? [...found, ...unread] : undefined;
}

function exclusions({ folder, unwanted }: ByteSearch): string[] {
  const args: string[] = [];
  let room = MAX_EXCLUSIONS;
  for (const real of unwanted) {
    const path = pathBelow(folder, real) ?? '';
    if (!PLAIN_PATH.test(path)) continue;
    args.push(`--glob=!/${path}`);
    room -= args.at(-1)!.length + 3;
    if (room < 0) break;
  }
  return args;
}
