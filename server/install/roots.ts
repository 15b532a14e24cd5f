// The workspace of an agent host. Hosts are often started in `/` or the home folder, which are nobody's project.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { findRoot } from './address.ts';

/** As `findRoot`, but a project under a home folder that is itself a repository is its own root. */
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
