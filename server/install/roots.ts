// Which folder is the root of a workspace.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The real path of the root: `root` if given, else the nearest folder with `.git` at or above `start`, else `start`. */
export function findRoot(start: string, root?: string): string {
  const folder = resolve(start, root ?? '.');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The root ${folder} is not a folder.`);
  const real = realpathSync.native(folder);
  return root === undefined ? (nearestWith(real, '.git') ?? real) : real;
}

export function nearestWith(start: string, name: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/**
 * The root for an agent host. Hosts are often started in `/` or the home folder, which are nobody's project and have
 * none. A project under a home folder that is itself a repository is its own root.
 */
export function hostRoot(folder: string): string | undefined {
  return [findRoot(folder), realpathSync.native(folder)].find((root) => !isTooWide(root));
}

function isTooWide(root: string): boolean {
  const home = homedir();
  return dirname(root) === root || (existsSync(home) && root === realpathSync.native(home));
}

/** Whether a path is the folder, or below it. */
export function isWithin(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below.split(sep)[0] !== '..' && !isAbsolute(below);
}
