// The files of a workspace, as git would see them.
import fs from 'node:fs';
import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { withoutBom } from '../text/bom.ts';
import { bytesOf, isScratch, isSystemError, lstatOf, pathBelow } from './files.ts';

/** What `.gitignore` files leave out below one folder. That folder itself was asked for, so it is never left out. */
export class Ignores {
  private readonly rules = new Map<string, { folder: string; rules: Ignore }[]>();

  constructor(
    private readonly root: string,
    private readonly start: string,
  ) {}

  /** For an entry of a folder that is not itself left out. */
  leavesOut(folder: string, name: string, isFolder: boolean): boolean {
    if (name === '.git' || isScratch(name)) return true;
    for (const level of this.rulesAt(folder)) {
      const below = join(folder, name)
        .slice(level.folder.length + (level.folder.endsWith(sep) ? 0 : 1))
        .replaceAll(sep, '/');
      const { ignored, unignored } = level.rules.test(isFolder ? `${below}/` : below);
      if (ignored || unignored) return ignored;
    }
    return isFolder && name === 'node_modules' && !this.start.split(sep).includes(name);
  }

  /** Innermost first. */
  private rulesAt(folder: string): { folder: string; rules: Ignore }[] {
    let levels = this.rules.get(folder);
    if (!levels) {
      const inside = pathBelow(this.root, folder);
      const outer = inside ? this.rulesAt(dirname(folder)) : [];
      const files = folder === this.root ? [join('.git', 'info', 'exclude'), '.gitignore'] : ['.gitignore'];
      const text = files
        .map((name) => readRules(join(folder, name)))
        .join('\n')
        .trim();
      levels = text
        ? [{ folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...outer]
        : outer;
      if (folder === this.start)
        levels = levels.filter(
          (level) => level.folder === folder || !level.rules.ignores(`${pathBelow(level.folder, folder)}/`),
        );
      this.rules.set(folder, levels);
    }
    return levels;
  }
}

function readRules(path: string): string {
  const bytes = unlessUnreadable(() => (lstatOf(path)?.isFile() ? bytesOf(path) : undefined));
  return withoutBom(bytes?.toString() ?? '');
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

/** The real paths of the files below a folder, shallowest first and then by name. Links are not followed. */
export function* walk(root: string, start: string, depth = Infinity): Generator<string> {
  const ignores = new Ignores(root, start);
  const folders: [string, number][] = [[start, 1]];
  for (const [folder, level] of folders) {
    const entries = unlessUnreadable(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const isFolder = entry.isDirectory();
      if (!(isFolder || entry.isFile()) || ignores.leavesOut(folder, entry.name, isFolder)) continue;
      if (!isFolder) yield join(folder, entry.name);
      else if (level < depth) folders.push([join(folder, entry.name), level + 1]);
    }
  }
}
