// A language server's process: finding it, starting it so that it cannot outlive this one, and weighing it.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import which from 'which';
import { bytesOf, isSystemError, namesIn } from '../disk/files.ts';
import { unlessUnreadable } from '../disk/readable.ts';
import type { ServerRow } from './rows.ts';

const VERSION_MS = 20_000;
const PAGE_BYTES = 4096;

export interface Program {
  readonly child: ChildProcessWithoutNullStreams;
  /** Ends it, with all that it has started. */
  kill(): void;
}

/** The files that may be a row's program: those in the projects, then those on the PATH. It runs none of them. */
export async function installed(row: ServerRow, projects: readonly string[]): Promise<readonly string[]> {
  const own = projects.flatMap((project) => row.folders.map((folder) => join(project, folder)));
  // A relative entry of the PATH would mean whatever folder the daemon started in.
  const shared = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const path = [...own, ...shared].join(delimiter);
  return (await which(row.command[0]!, { path, all: true, nothrow: true })) ?? [];
}

export async function hasRightVersion(row: ServerRow, file: string, root: string): Promise<boolean> {
  if (!row.version) return true;
  const { child, kill } = launch(file, row.version.args, row, root);
  const timer = setTimeout(kill, VERSION_MS);
  try {
    const [printed] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'spawn')]);
    return row.version.matches.test(printed);
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  } finally {
    clearTimeout(timer);
    kill();
  }
}

export function launch(file: string, args: readonly string[], row: ServerRow, root: string): Program {
  // Many servers are scripts for `env node`.
  const PATH = [process.env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter);
  const isWindows = process.platform === 'win32';
  const child = spawn(file, args, {
    cwd: root,
    env: { ...process.env, PATH, ...row.env },
    detached: !isWindows,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  child.stdin.on('error', () => {});
  // On Windows, Node puts its children in a job that ends with it.
  if (isWindows || child.pid === undefined) return { child, kill: () => void child.kill() };
  return { child, kill: guard(child.pid) };
}

/**
 * Starts a shell that kills a process group once its own input closes. The system closes that when this process
 * ends, so even a hung server goes after a `kill -9` of the daemon.
 */
function guard(group: number): () => void {
  const shell = spawn('/bin/sh', ['-c', 'read _; kill -s KILL -- "-$0"', String(group)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.on('error', () => {}).unref();
  return () => void shell.stdin!.destroy();
}

/** The resident bytes of a process group. Only Linux tells. */
export function memoryOf(group: number): number | undefined {
  if (process.platform !== 'linux') return undefined;
  let pages = 0;
  for (const pid of namesIn('/proc').filter((name) => /^\d+$/.test(name))) {
    const stat = unlessUnreadable(() => bytesOf(`/proc/${pid}/stat`))?.toString() ?? '';
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (Number(fields[2]) === group) pages += Number(fields[21]);
  }
  return pages * PAGE_BYTES;
}
