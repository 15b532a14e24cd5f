// Which workspace a call goes to, and which file each of its relative paths means. A model may count from
// the host's folder or from the root that answers count from. Where those give two files, stet does not guess.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, relative, resolve } from 'node:path';
import type { Fields } from '../client/tools/input/fields.ts';
import { withPaths, type NamedPath } from '../client/tools/input/paths.ts';
import { hostRoot, isWithin } from '../install/roots.ts';
import { literalGlob } from '../protocol/globs.ts';

export interface Places {
  /** The workspaces that the host works in, its main one first. */
  readonly roots: readonly string[];
  /** Every folder that a relative path may start at. */
  readonly bases: readonly string[];
}

/** `folders` are real paths. `cwd` counts while it lies in one of them: a host that has entered a worktree has left it. */
export function placesOf(folders: readonly string[], cwd: string): Places {
  const usable = [...folders, ...(folders.some((folder) => isWithin(folder, cwd)) ? [cwd] : [])].flatMap(
    (folder) => {
      const root = hostRoot(folder);
      return root ? [{ folder, root }] : [];
    },
  );
  const roots = [...new Set(usable.map(({ root }) => root))];
  return { roots, bases: [...new Set([...roots, ...usable.map(({ folder }) => folder)])] };
}

/** `fallback` is the workspace of a call that names no file. Throws if a path could mean two. */
export function route(
  places: Places,
  given: Fields,
  writes: boolean,
  fallback: string,
): { root: string; input: Fields } {
  const baseOf = (named: NamedPath): string => soleBase(places, named, writes) ?? fallback;
  const patchBase = (names: readonly NamedPath[]): string => {
    const relatives = names.filter(({ text }) => !isAbsolute(text));
    const bases = names.length === 0 ? places.bases : [...new Set(relatives.map(baseOf))];
    if (bases.length > 1)
      throw new Error(
        `The file names of the patch could start at ${bases.join(' or ')}. Add "folder" to the edit, with one of them. Nothing was done.`,
      );
    return bases[0] ?? fallback;
  };

  const named: string[] = [];
  withPaths(given, {
    path: (path) => (named.push(resolve(baseOf(path), stemOf(path))), path.text),
    patchFolder: (names) => void named.push(resolve(patchBase(names), names[0]?.text ?? '.')),
  });
  const innermostFirst = places.roots.toSorted((a, b) => b.length - a.length);
  const root = innermostFirst.find((each) => named[0] !== undefined && isWithin(each, named[0])) ?? fallback;

  const input = withPaths(given, {
    path: (path) => startingAt(baseOf(path), path, root),
    patchFolder: (names) => (patchBase(names) === root ? undefined : patchBase(names)),
  });
  return { root, input };
}

/** The one folder that a relative path can start at, or nothing if it makes no difference. */
function soleBase({ bases }: Places, named: NamedPath, writes: boolean): string | undefined {
  const stem = stemOf(named);
  // A search of everything loses nothing by starting at the root.
  if (bases.length === 1 || isAbsolute(stem) || named.text.startsWith('!') || (stem === '.' && !writes))
    return undefined;
  const having = (path: string): string[] => bases.filter((base) => existsSync(resolve(base, path)));
  let found = named.kind === 'new' ? [] : having(stem);
  // A new file belongs where more of its folders exist.
  for (let folder = stem; found.length === 0 && named.kind === 'new' && folder !== dirname(folder);) {
    folder = dirname(folder);
    found = having(folder);
  }
  const meanings = [...new Set(found.map((base) => join(base, named.text)))];
  if (meanings.length <= 1) return found[0];
  throw new Error(
    `${JSON.stringify(named.text)} could mean ${meanings.join(' or ')}. Send the call again with one of those. Nothing was done.`,
  );
}

/** A path, or the folders of a glob before its first wildcard. */
function stemOf({ text, kind }: NamedPath): string {
  const wildcard = kind === 'glob' ? text.search(/[*?[{(!]/) : -1;
  return wildcard < 0 ? text : dirname(`${text.slice(0, wildcard)}x`);
}

function startingAt(base: string, { text, kind }: NamedPath, root: string): string {
  if (base === root || isAbsolute(text) || text.startsWith('!')) return text;
  if (kind !== 'glob' || !isWithin(root, base)) return resolve(base, text);
  return posix.join(literalGlob(relative(root, base)), text);
}
