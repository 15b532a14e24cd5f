// What a file offers and what it mentions, read with no parse, so that thousands of files can be ranked in a second.
// It only ranks: nothing is shown or edited on its word.
import { countWhile } from '../../text/lists.ts';
import { pathFrom, withoutExtension } from './modules.ts';
import type { UseRules } from './rules.ts';

/** Words are kept as hashes, since a string that is cut from a text keeps the whole text alive. */
export interface Digest {
  /** The top-level names that other files may use. */
  readonly declared: Hashes;
  /** Every word, and every qualified pair such as `os.path`. */
  readonly words: Hashes;
  /** The words of its imports. */
  readonly imported: Hashes;
  /** The words by which its imports name modules and packages. */
  readonly modules: Hashes;
  /** The paths from the root, with no extension, that its relative imports lead to. */
  readonly paths: Hashes;
  /** Those of `declared` that are one plain word, such as `get`, and so may be anything. */
  readonly plain: Hashes;
}

/** Sorted, each once. */
export type Hashes = Int32Array;

const WORD = /[\w$]+/g;
const QUOTED = /(?<=["'])[\w@#~./-]+(?=["'])/g;
const COMPOUND = /^[^_].*?(?:(?<=[a-z\d])[A-Z_]|(?<=[A-Z])_|(?<=[A-Z])[A-Z][a-z])/;
const FNV_START = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
/** Hashes stay small integers, which the engine keeps unboxed. */
const SMALL = 0x3fffffff;

export function digestOf(
  path: string,
  text: string,
  { importText, exportText, barePackages }: UseRules,
): Digest {
  const names = [...text.matchAll(exportText)].map((match) => match.slice(1).find(Boolean) ?? '');
  const imports = text.match(importText)?.join('\n') ?? '';
  const quoted = imports.match(QUOTED) ?? [];
  const relative = quoted.filter((name) => name.startsWith('.'));
  const modules = barePackages ? quoted.filter((name) => !name.startsWith('.')).join(' ') : imports;
  return {
    declared: sorted(names.map(hashOf)),
    plain: sorted(names.filter((name) => !COMPOUND.test(name)).map(hashOf)),
    words: wordsIn(text),
    imported: sorted((imports.match(WORD) ?? []).map(hashOf)),
    modules: sorted((modules.match(WORD) ?? []).map(hashOf)),
    paths: sorted(relative.map((name) => hashOf(withoutExtension(pathFrom(path, name))))),
  };
}

export function hashOf(word: string): number {
  let hash = FNV_START;
  for (let i = 0; i < word.length; i++) hash = Math.imul(hash ^ word.charCodeAt(i), FNV_PRIME);
  return hash & SMALL;
}

export function pairOf(qualifier: number, name: number): number {
  return (Math.imul(qualifier, FNV_PRIME) ^ name) & SMALL;
}

export function holds(hashes: Hashes, hash: number): boolean {
  return hashes[countWhile(hashes, (each) => each < hash)] === hash;
}

const IS_WORD = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w$]/.test(String.fromCharCode(code))),
);

/** It hashes as it reads, and makes no strings. */
function wordsIn(text: string): Hashes {
  const words = new Set<number>();
  let previous = 0;
  let previousEnd = 0;
  for (let at = 0; at < text.length; at++) {
    const from = at;
    let hash = FNV_START;
    for (let code = text.charCodeAt(at); code < 128 && IS_WORD[code]; code = text.charCodeAt(++at))
      hash = Math.imul(hash ^ code, FNV_PRIME);
    if (at === from) continue;
    hash &= SMALL;
    words.add(hash);
    const gap = from - previousEnd;
    const mark = text[previousEnd];
    if ((gap === 1 && mark === '.') || (gap === 2 && mark === ':')) words.add(pairOf(previous, hash));
    previous = hash;
    previousEnd = at;
  }
  return Int32Array.from(words).sort();
}

function sorted(hashes: readonly number[]): Hashes {
  return Int32Array.from(new Set(hashes)).sort();
}
