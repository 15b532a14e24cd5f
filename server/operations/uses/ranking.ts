// Ranks files and their names by how many other files use them. A word counts as a use only where something ties
// it to the file that declares it, so that `get` and `name` earn nothing from files that mean another.
import { hashOf, holds, pairOf, type Digest } from '../../syntax/uses/digest.ts';
import { folderOf, moduleNameOf, stemOf, withoutExtension } from '../../syntax/uses/modules.ts';
import type { UseRules } from '../../syntax/uses/rules.ts';
import { addTo } from '../../text/lists.ts';

export interface DigestedFile {
  readonly path: string;
  readonly digest: Digest;
  readonly rules: UseRules;
  /** Files of one family may import one another. */
  readonly family: string;
}

export interface RankedFile {
  readonly path: string;
  /** About how many other files use it. */
  readonly users: number;
  /** The same for one of its top-level names. */
  usersOf(name: string): number;
}

interface Entry extends DigestedFile {
  readonly folder: string;
  /** The words of the name that it is imported by. */
  readonly module: readonly number[];
  /** The last word of each folder above it, by which an import may name its package. */
  readonly packages: readonly number[];
  /** The paths that a relative import may name it by, and those of the folders above it. */
  readonly paths: readonly number[];
  readonly packagePaths: readonly number[];
  readonly names: Map<number, number>;
  users: number;
}

/** A name that so many files declare is a convention, such as `main`, and tells nothing. */
const MAX_DECLARERS = 30;
/** How well a use is tied to a file: by its own module, or only by a package that may export it. */
const DIRECT = 1;
const THROUGH_PACKAGE = 0.5;
/** Where no import is needed, a name of several words is some sign by itself. */
const BY_NAME = 0.1;

/** The files that others use, most used first. It yields after each file, so that its caller can pause. */
export function* rankFiles(files: readonly DigestedFile[]): Generator<undefined, RankedFile[]> {
  const entries = files.map(entryOf);
  const declarers = new Map<number, Entry[]>();
  for (const entry of entries) for (const name of entry.digest.declared) addTo(declarers, name, entry);
  for (const user of entries) {
    credit(user, declarers);
    yield;
  }
  return entries
    .filter(({ users }) => users > 0)
    .sort((a, b) => b.users - a.users)
    .map(({ path, users, names }) => ({ path, users, usersOf: (name) => names.get(hashOf(name)) ?? 0 }));
}

function entryOf(file: DigestedFile): Entry {
  const folder = folderOf(file.path);
  const wordsOf = (name: string): number[] => (name.match(/[\w$]+/g) ?? ['']).map(hashOf);
  const folders = folder.split('/');
  const { folderFiles } = file.rules;
  const spellings = (path: string): string[] => [path, ...[...folderFiles].map((name) => `${path}/${name}`)];
  return {
    ...file,
    folder,
    module: wordsOf(moduleNameOf(file.path, file.rules)),
    packages: folders.map((name) => wordsOf(stemOf(name)).at(-1)!),
    paths: [withoutExtension(file.path), ...(folderFiles.has(stemOf(file.path)) ? [folder] : [])].map(hashOf),
    packagePaths: folders.flatMap((_, i) => spellings(folders.slice(0, i + 1).join('/'))).map(hashOf),
    names: new Map(),
    users: 0,
  };
}

function credit(user: Entry, declarers: ReadonlyMap<number, readonly Entry[]>): void {
  const used = new Map<Entry, number>();
  for (const name of user.digest.words) {
    const owners = declarers.get(name);
    if (!owners || owners.length > MAX_DECLARERS || holds(user.digest.declared, name)) continue;
    const ties = owners.map((owner) => tie(user, owner, name));
    const best = Math.max(...ties);
    if (best === 0) continue;
    const meant = owners.filter((_, i) => ties[i] === best);
    const share = best / meant.length;
    for (const owner of meant) {
      owner.names.set(name, (owner.names.get(name) ?? 0) + share);
      used.set(owner, Math.max(share, used.get(owner) ?? 0));
    }
  }
  for (const [owner, share] of used) owner.users += share;
}

function tie(user: Entry, owner: Entry, name: number): number {
  if (user.family !== owner.family) return 0;
  const { words, imported, modules, paths } = user.digest;
  const importsModule = (word: number): boolean => holds(modules, word);
  const importsPath = (path: number): boolean => holds(paths, path);
  const isQualifiedBy = (word: number): boolean => holds(words, pairOf(word, name));
  const isPlain = holds(owner.digest.plain, name);
  if (owner.rules.folderScope) {
    if (user.folder === owner.folder) return isPlain ? THROUGH_PACKAGE : DIRECT;
    const ownPackage = owner.packages.at(-1)!;
    // An import of the package `log` is no use of a function `log`.
    if (name === ownPackage || !importsModule(ownPackage)) return isPlain ? 0 : BY_NAME;
    if (isQualifiedBy(ownPackage)) return DIRECT;
  }
  const isSpelt = !isPlain || holds(imported, name);
  const importsOwner =
    owner.paths.some(importsPath) || (!owner.rules.barePackages && owner.module.every(importsModule));
  if (importsOwner && (isSpelt || isQualifiedBy(owner.module.at(-1)!))) return DIRECT;
  const importsPackage = owner.packages.some(importsModule) || owner.packagePaths.some(importsPath);
  return isSpelt && importsPackage ? THROUGH_PACKAGE : 0;
}
