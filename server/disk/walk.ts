// The files of a workspace, as git would see them. A folder is read again only when it or its rules have changed.
import fs from 'node:fs';
import { sep } from 'node:path';
import { BoundedMap } from '../text/bounded-map.ts';
import { limits } from '../text/limits.ts';
import { isSystemError, lstatOf, stampOf, statOf } from './files.ts';
import { unlessUnreadable } from './readable.ts';
import { isWorktreeOf, type Repository } from './git.ts';
import { PACKAGES, Rules } from './ignores.ts';

/** What one folder holds, as real paths in the order of their names. Links are in none of the lists. */
export interface Listing {
  readonly folder: string;
  readonly files: readonly string[];
  readonly folders: readonly string[];
  /** The files and folders that the rules leave out. */
  readonly ignored: readonly string[];
  /** Those of `files` that were over the size limit when the folder was read. */
  readonly oversized: readonly string[];
  readonly repository?: Repository;
  /** Why nothing of it is listed: it is another worktree, or this is the system's error code. */
  readonly closed?: 'worktree' | `E${string}`;
}

interface Known extends Listing {
  readonly stamp?: string;
  readonly outerKey?: string;
  readonly rules: Rules;
  /** Which of `DECIDING` it holds. */
  readonly deciding: readonly string[];
}

/** Entries that can change what is left out, while the folder itself stays as it is. */
const DECIDING = ['.gitignore', '.git', PACKAGES];
const NONE: readonly string[] = [];
const EMPTY = { files: NONE, folders: NONE, ignored: NONE, oversized: NONE, deciding: NONE };

const known = new BoundedMap<string, Known>(100_000);

/** The real paths of the files below a folder, shallowest first and then by name. */
export function* walk(root: string, start: string, depth = Infinity): Generator<string> {
  for (const { files } of walkFolders(root, start, depth)) yield* files;
}

/** `start` and the folders below it, shallowest first. `start` was asked for, so it is never left out. */
export function* walkFolders(root: string, start: string, depth = Infinity): Generator<Listing> {
  let level = [list(start, Rules.at(root, start), true)];
  yield level[0]!;
  for (let reached = 1; reached < depth && level.length > 0; reached++) {
    const next: Known[] = [];
    for (const { folders, rules } of level) {
      for (const folder of folders) {
        const listing = list(folder, rules, false);
        next.push(listing);
        yield listing;
      }
    }
    level = next;
  }
}

/** For the start of a walk, `outer` are the folder's own rules. */
function list(folder: string, outer: Rules, isStart: boolean): Known {
  try {
    const stats = statOf(folder);
    if (!stats?.isDirectory()) return { ...EMPTY, folder, rules: outer };
    const stamp = stampOf(stats);
    const held = known.get(folder);
    const same = stamp !== undefined && held?.stamp === stamp ? held : undefined;
    if (same && !isStart && same.outerKey === outer.key && same.deciding.length === 0) return same;
    const listing = {
      ...read(folder, outer, isStart, same),
      stamp,
      outerKey: isStart ? undefined : outer.key,
    };
    if (!listing.closed) known.set(folder, listing);
    return listing;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return { ...EMPTY, folder, rules: outer, closed: error.code as `E${string}` };
  }
}

/** `same` is an earlier listing of the same entries. It still holds if their rules come out the same. */
function read(folder: string, outer: Rules, isStart: boolean, same: Known | undefined): Known {
  const entries = same ? undefined : entriesOf(folder);
  const deciding =
    same?.deciding ?? DECIDING.filter((wanted) => entries!.some(({ name }) => name === wanted));
  const rules = isStart ? outer : outer.inside(folder, (name) => deciding.includes(name));
  if (isOtherWorktree(outer.repository, rules.repository))
    return { ...EMPTY, folder, rules, closed: 'worktree' };
  if (same?.rules.key === rules.key && !deciding.includes(PACKAGES)) return same;
  return { ...sorted(folder, entries ?? entriesOf(folder), rules), rules, deciding };
}

function entriesOf(folder: string): fs.Dirent[] {
  return fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
}

function isOtherWorktree(outer: Repository | undefined, own: Repository | undefined): boolean {
  return !!outer && !!own && own.top !== outer.top && isWorktreeOf(outer, own);
}

function sorted(folder: string, entries: readonly fs.Dirent[], rules: Rules): Listing {
  const prefix = folder.endsWith(sep) ? folder : folder + sep;
  const files: string[] = [];
  const folders: string[] = [];
  const ignored: string[] = [];
  for (const entry of entries) {
    const isFolder = entry.isDirectory();
    if (!isFolder && !entry.isFile()) continue;
    if (rules.leavesOut(folder, entry.name, isFolder)) ignored.push(prefix + entry.name);
    else (isFolder ? folders : files).push(prefix + entry.name);
  }
  const oversized = files.filter(
    (file) => (unlessUnreadable(() => lstatOf(file))?.size ?? 0) > limits.fileBytes,
  );
  return { folder, files, folders, ignored, oversized, repository: rules.repository };
}
