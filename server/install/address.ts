// Where a workspace's daemon and stored state are. Clients and the daemon work this out alike.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** macOS allows 104 bytes, Linux 108. */
const MAX_SOCKET_PATH = 100;

function nearestWith(start: string, name: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

let installed: string | undefined;

/** A file of the installed package. */
export function packageFile(path: string): string {
  installed ??= nearestWith(dirname(fileURLToPath(import.meta.url)), 'grammars');
  if (!installed)
    throw new Error('stet cannot find its own files. If you bundle your program, leave stet-lsp external.');
  return join(installed, path);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}

/** A digest of everything that went into this build. */
export function buildId(): string {
  return readFileSync(packageFile('dist/build-id'), 'utf8').trim();
}

/** The real path of the root: `root` if given, else the nearest folder with `.git` at or above `start`, else `start`. */
export function findRoot(start: string, root?: string): string {
  const folder = resolve(start, root ?? '.');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The root ${folder} is not a folder.`);
  const real = realpathSync.native(folder);
  return root === undefined ? (nearestWith(real, '.git') ?? real) : real;
}

/** FNV-1a. It only names files, and spares the command line the time that node:crypto takes to load. */
export function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

function fromEnvironment(name: string): string | undefined {
  const value = process.env[name];
  return value && isAbsolute(value) ? value : undefined;
}

function stetHome(): string | undefined {
  return process.env.STET_HOME ? resolve(process.env.STET_HOME) : undefined;
}

/** Where a workspace's history, journal and lock are kept. */
export function stateFolder(root: string): string {
  const home = stetHome();
  const base =
    fromEnvironment(process.platform === 'win32' ? 'LOCALAPPDATA' : 'XDG_STATE_HOME') ??
    join(homedir(), '.local', 'state');
  return join(home ? join(home, 'state') : join(base, 'stet'), shortHash(root));
}

/** Where the user's settings and trusted roots are kept. */
export function settingsFolder(): string {
  const home = stetHome();
  const base =
    fromEnvironment(process.platform === 'win32' ? 'APPDATA' : 'XDG_CONFIG_HOME') ??
    join(homedir(), '.config');
  return home ? join(home, 'config') : join(base, 'stet');
}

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

/** `rights` are the mode bits that it may not have. */
function checkPrivate(path: string, rights: number): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!process.getuid || !stats || (stats.uid === process.getuid() && !(stats.mode & rights))) return;
  throw new Error(
    `${path} belongs to another user, or others can write to it, so stet will not use it. Remove it, or set STET_HOME.`,
  );
}

/** Whether a sandbox or a permission stood in the way. Making a folder below a read-only one may give ENOENT. */
export function isDenial(error: unknown): boolean {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  return ['EPERM', 'EACCES', 'EROFS'].includes(code) || (code === 'ENOENT' && syscall === 'mkdir');
}

/** The exit status of a daemon that was not allowed to listen. */
export const DENIED_STATUS = 77;

/** Only a write tells: in a sandbox, a folder may exist and have its rights, and still refuse. */
export function canWrite(folder: string): boolean {
  const probe = join(folder, `probe-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    mkdirSync(probe, { recursive: true, mode: 0o700 });
    rmdirSync(probe);
    return true;
  } catch {
    return false;
  }
}

/** The state folder, or else a stand-in in the runtime folder or the temporary one, which sandboxes leave open. */
export function usableStateFolder(root: string): string {
  const usual = stateFolder(root);
  if (canWrite(usual)) return usual;
  const inRuntime = (): string => {
    const { folder, name } = addressOf(root);
    return join(folder, `${name}.state`);
  };
  const inTemporary = (): string => {
    const folder = join(tmpdir(), `stet-${process.getuid?.() ?? 'state'}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    checkPrivate(folder, 0o022);
    return join(folder, `${shortHash(root)}.state`);
  };
  for (const standIn of [inRuntime, inTemporary]) {
    try {
      if (canWrite(standIn())) return standIn();
    } catch (error) {
      if (!isDenial(error)) throw error;
    }
  }
  return usual;
}
