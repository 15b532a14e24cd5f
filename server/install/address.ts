// Where a workspace's daemon listens. Clients and the daemon work this out alike.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fromEnvironment, shortHash, stateFolder, stetHome } from './folders.ts';
import { buildId } from './package.ts';

/** macOS allows 104 bytes, Linux 108. */
const MAX_SOCKET_PATH = 100;

/** MCP hosts strip the environment, so this must come out the same without XDG_RUNTIME_DIR and TMPDIR. */
function defaultRuntimeFolder(): string {
  const uid = process.getuid!();
  const usual = `/run/user/${uid}`;
  const base = fromEnvironment('XDG_RUNTIME_DIR') ?? usual;
  return statSync(base, { throwIfNoEntry: false })?.uid === uid ? join(base, 'stet') : `/tmp/stet-${uid}`;
}

export interface Address {
  /** A Unix socket, or on Windows a named pipe. */
  readonly socket: string;
  /** The private folder that holds the daemon's start lock and log. */
  readonly folder: string;
  readonly name: string;
}

/** Each user, root and build has a socket of its own. This makes its folder, and refuses one that is not private. */
export function addressOf(root: string): Address {
  const home = stetHome();
  const name = shortHash([root, buildId(), home ?? homedir()].join('\0'));
  if (process.platform === 'win32') {
    const folder = stateFolder(root);
    mkdirSync(folder, { recursive: true });
    return { socket: `\\\\.\\pipe\\stet-${name}-${pipeSecret(folder)}`, folder, name };
  }
  const wanted = home ? join(home, 'run') : defaultRuntimeFolder();
  const fits = Buffer.byteLength(join(wanted, `${name}.sock`)) <= MAX_SOCKET_PATH;
  const folder = fits ? wanted : `/tmp/stet-${process.getuid!()}`;
  const socket = join(folder, `${name}.sock`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  checkPrivate(folder, 0o022);
  checkPrivate(socket, 0);
  return { socket, folder, name };
}

/**
 * Pipe names are machine-wide, so another user could make a predictable one first. The secret is the name of
 * the one file in a folder. That folder arrives whole, by a rename that only one of several racing clients wins.
 */
function pipeSecret(state: string): string {
  const folder = join(state, 'pipe-1');
  if (!existsSync(folder)) {
    const staged = mkdtempSync(`${folder}-`);
    try {
      writeFileSync(join(staged, crypto.randomUUID()), '');
      renameSync(staged, folder);
    } catch (error) {
      rmSync(staged, { recursive: true, force: true });
      if (!existsSync(folder)) throw error;
    }
  }
  const [secret] = readdirSync(folder);
  if (!secret) throw new Error(`${folder} is empty. Remove it, and stet will make it again.`);
  return secret;
}

/** Throws if a path is another user's, or has any of the mode bits in `rights`. */
export function checkPrivate(path: string, rights: number): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!process.getuid || !stats || (stats.uid === process.getuid() && !(stats.mode & rights))) return;
  throw new Error(
    `${path} belongs to another user, or others can write to it, so stet will not use it. Remove it, or set STET_HOME.`,
  );
}
