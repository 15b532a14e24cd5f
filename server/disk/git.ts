// What a git repository says of its files. Settings and the index are read by git itself, since they have many
// layers and formats. Without git, a repository has the default settings and tracks nothing.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { BoundedMap } from '../text/bounded-map.ts';
import { countWhile } from '../text/lists.ts';
import { pathBelow, realPath, statOf } from './files.ts';
import { textOf, unlessUnreadable } from './readable.ts';

export interface Repository {
  /** The top folder of its worktree. */
  readonly top: string;
  readonly gitFolder: string;
  /** What all its worktrees share. For the main one, it is `gitFolder`. */
  readonly commonFolder: string;
}

export interface GitSettings {
  readonly excludesFile: string;
  readonly ignoreCase: boolean;
}

const GIT_MS = 5000;
/** A daemon that a git hook started has these, and they name that hook's repository. */
const HOOK_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR'];

/** The repository whose worktree starts at this folder. */
export function repositoryAt(top: string): Repository | undefined {
  const entry = join(top, '.git');
  if (unlessUnreadable(() => statOf(entry)?.isDirectory()))
    return { top, gitFolder: entry, commonFolder: entry };
  const pointer = /^gitdir: ([^\0\r\n]+)/.exec(textOf(entry) ?? '')?.[1];
  if (pointer === undefined) return undefined;
  const gitFolder = resolve(top, pointer);
  const common = resolve(gitFolder, textOf(join(gitFolder, 'commondir'))?.trim() ?? '.');
  return { top, gitFolder, commonFolder: unlessUnreadable(() => realPath(common)) ?? common };
}

export function repositoryAround(folder: string): Repository | undefined {
  return repositoryAt(folder) ?? (dirname(folder) === folder ? undefined : repositoryAround(dirname(folder)));
}

/** Once a repository has been moved or copied, only the pointer's shape shows what a worktree inside it is. */
export function isWorktreeOf(outer: Repository, { gitFolder, commonFolder }: Repository): boolean {
  return commonFolder === outer.commonFolder || /[\\/]worktrees[\\/][^\\/]+$/.test(gitFolder);
}

/** A value, with the files that it was read from and their metadata at the time. */
interface Reading<T> {
  readonly value: T;
  readonly files: readonly string[];
  readonly stamp: string;
}

const settings = new BoundedMap<string, Reading<GitSettings>>(256);
const indexes = new BoundedMap<string, Reading<readonly string[]>>(256);

function stampOfAll(files: readonly string[]): string {
  const stats = files.map((file) => unlessUnreadable(() => statOf(file)));
  return stats.map((one) => `${one?.ino} ${one?.size} ${one?.mtimeMs} ${one?.ctimeMs}`).join();
}

function current<T>(known: Reading<T> | undefined): T | undefined {
  return known && known.stamp === stampOfAll(known.files) ? known.value : undefined;
}

export function settingsOf(repository: Repository): GitSettings {
  const { top, gitFolder, commonFolder } = repository;
  const known = current(settings.get(top));
  if (known) return known;
  const userFolder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  const files = new Set([
    join(commonFolder, 'config'),
    join(gitFolder, 'config.worktree'),
    join(userFolder, 'config'),
    process.env.GIT_CONFIG_GLOBAL || join(homedir(), '.gitconfig'),
  ]);
  const values = new Map<string, string>();
  const listing = git(repository, 'config', '--list', '--show-origin', '-z');
  // A key with no value is true.
  for (const [, origin, key, value = 'true'] of listing.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)) {
    if (origin!.startsWith('file:')) files.add(resolve(top, origin!.slice('file:'.length)));
    values.set(key!, value);
  }
  const excludesFile = values.get('core.excludesfile')?.replace(/^~(?=\/)/, () => homedir());
  const value = {
    excludesFile: resolve(top, excludesFile ?? join(userFolder, 'ignore')),
    ignoreCase: /^(true|yes|on|[1-9]\d*)$/i.test(values.get('core.ignorecase') ?? ''),
  };
  settings.set(top, { value, files: [...files], stamp: stampOfAll([...files]) });
  return value;
}

/** The line ending that git's attributes give a file on checkout, if they name one that `text` may lack. */
export function endingOf(path: string, text: string): '\n' | '\r\n' | undefined {
  const repository = repositoryAround(dirname(path));
  if (!repository) return undefined;
  const name = pathBelow(repository.top, path)!;
  const files = [join(repository.commonFolder, 'info', 'attributes')];
  for (let folder = path; folder !== repository.top; folder = dirname(folder))
    files.push(join(dirname(folder), '.gitattributes'));
  // Asking git takes several milliseconds a file, and most repositories say nothing but `eol=lf`.
  const other = text.includes('\r') ? 'eol=' : 'eol=crlf';
  if (!files.some((file) => textOf(file)?.includes(other))) return undefined;
  const [, , isText, , , eol] = git(repository, 'check-attr', '-z', 'text', 'eol', '--', name).split('\0');
  if (isText === 'unset') return undefined;
  return ({ lf: '\n', crlf: '\r\n' } as const)[eol as 'lf' | 'crlf'];
}

/** The tracked files at or below these paths. */
export function trackedAt(repository: Repository, paths: readonly string[]): string[] {
  const tracked = paths.length > 0 ? trackedIn(repository) : [];
  const before = (name: string): number => countWhile(tracked, (other) => other < name);
  return paths
    .flatMap((path) => {
      const name = pathBelow(repository.top, path)!;
      // `0` is the character after `/`.
      return tracked[before(name)] === name ? [name] : tracked.slice(before(`${name}/`), before(`${name}0`));
    })
    .map((name) => join(repository.top, name));
}

function trackedIn(repository: Repository): readonly string[] {
  const known = current(indexes.get(repository.top));
  if (known) return known;
  const files = [join(repository.gitFolder, 'index')];
  const stamp = stampOfAll(files);
  // A file in conflict is listed once for each side.
  const value = [...new Set(git(repository, 'ls-files', '-z').split('\0'))].sort();
  indexes.set(repository.top, { value, files, stamp });
  return value;
}

/** Its output, or nothing if it fails. A repository's own settings could name a program as `core.fsmonitor`. */
function git({ top }: Repository, ...args: string[]): string {
  const env = Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.includes(name));
  const { status, stdout } = spawnSync('git', ['-C', top, '-c', 'core.fsmonitor=', ...args], {
    // Windows looks for a program in the working folder first, so that must not be the repository.
    cwd: dirname(process.execPath),
    env: { ...Object.fromEntries(env), GIT_CEILING_DIRECTORIES: dirname(top) },
    encoding: 'utf8',
    maxBuffer: Infinity,
    timeout: GIT_MS,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return status === 0 ? stdout : '';
}
