// The other files that some changes may break, going by the words that they hold.
import { affectedWords, retypedWords, wordsOfFile, wordsPassingOn } from '../../operations/uses/affected.ts';
import { regionsOf, type Region } from '../../syntax/embedded/regions.ts';
import { injectionRulesOf } from '../../syntax/injection-rules.ts';
import { hasSymbols } from '../../syntax/embedded/structure.ts';
import type { Source } from '../../syntax/source.ts';
import { wholeWords } from '../../syntax/uses/words.ts';
import { yielding } from '../../syntax/yielding.ts';
import { insertedSpans, type ChangeSet } from '../../text/changes.ts';
import type { Client } from '../access.ts';
import { filesBelow } from '../search/globs.ts';
import { scan } from '../search/scan.ts';
import type { Turn } from '../servers/turn.ts';
import type { FileChange, ServerParts } from './parts.ts';

/** At most so many of the files that use what changed are checked. */
export const MAX_DEPENDENTS = 200;
/** A changed type is followed through so many declarations: from `Size` to `Options` to `make` is two. */
const MAX_STEPS = 3;
/** It is followed from so many files at most, and by no name that more hold: `get` would lead to all. */
const FEW_FILES = 30;

interface Holder {
  readonly real: string;
  readonly source: Source;
  readonly held: readonly string[];
}

export interface Dependents {
  /** The likeliest come first: those that name the most of what changed, then those that reach it by other names. */
  readonly served: string[];
  /** How many files name it in a script that the server does not see, as in a Vue component. */
  readonly embedded: number;
}

export async function dependentsOf(
  parts: ServerParts,
  client: Client,
  turn: Turn,
  files: readonly FileChange[],
  diffs: ReadonlyMap<string, ChangeSet>,
): Promise<Dependents> {
  const others = {
    ...filesBelow(parts.root),
    includes: (real: string) => turn.serves(real) && !diffs.has(real),
  };
  const holdersOf = async (words: ReadonlySet<string>): Promise<Holder[]> => {
    if (words.size === 0) return [];
    const holders: Holder[] = [];
    for await (const { place, document } of scan(parts, client, others, {}, { words: [[...words]] })) {
      const { source } = document;
      const held = [...words].filter((word) => wholeWords(source.text, word).length > 0);
      if (held.length > 0) holders.push({ real: place.real, source, held });
    }
    return holders.sort((a, b) => b.held.length - a.held.length);
  };
  const { unnamedExport } = turn.row;
  const changed = await gathered(files, (file) => wordsOf(file, diffs.get(file.real)!, unnamedExport));
  const found = new Map((await holdersOf(changed)).map(({ real, source }) => [real, source]));

  const edited = files.flatMap(({ after }) => after ?? []);
  const followed = new Set<string>();
  let words = await gathered(files, (file) => retypedBy(file, diffs.get(file.real)!));
  for (let step = 0; step < MAX_STEPS && words.size > 0 && found.size <= FEW_FILES; step++) {
    for (const word of words) followed.add(word);
    const next = await gathered([...edited, ...found.values()], (source) => wordsPassingOn(source, words));
    const holders = await holdersOf(new Set([...next].filter((word) => !followed.has(word))));
    const isRare = (word: string): boolean =>
      holders.filter(({ held }) => held.includes(word)).length <= FEW_FILES;
    words = new Set([...next].filter((word) => !followed.has(word) && isRare(word)));
    for (const { real, source, held } of holders)
      if (held.some((word) => words.has(word))) found.set(real, source);
  }
  return { served: [...found.keys()], embedded: await countEmbedded(parts, client, files, [...changed]) };
}

async function countEmbedded(
  parts: ServerParts,
  client: Client,
  files: readonly FileChange[],
  words: string[],
): Promise<number> {
  if (words.length === 0) return 0;
  const { grammars, root } = parts;
  const lexicons = new Set(files.map(({ real }) => grammars.languageOf(real).lexicon));
  const hasScripts = (real: string): boolean => {
    const language = grammars.languageOf(real);
    return language.format !== 'markdown' && injectionRulesOf(language, grammars) !== undefined;
  };
  const namesIt = (region: Region): boolean =>
    hasSymbols(region) &&
    lexicons.has(region.language.lexicon) &&
    words.some((word) => wholeWords(region.text, word).length > 0);
  const hosts = { ...filesBelow(root), includes: hasScripts };
  let count = 0;
  for await (const { document } of scan(parts, client, hosts, {}, { words: [words] }))
    if (await yielding(() => regionsOf(document.source).some(namesIt))) count++;
  return count;
}

async function gathered<T>(items: readonly T[], wordsOfItem: (item: T) => string[]): Promise<Set<string>> {
  const words = new Set<string>();
  for (const item of items) for (const word of await yielding(() => wordsOfItem(item))) words.add(word);
  words.delete('');
  return words;
}

function wordsOf({ before, after }: FileChange, changes: ChangeSet, unnamed: RegExp | undefined): string[] {
  if (!before || !after) return wordsOfFile((before ?? after)!);
  return [
    ...affectedWords(before, changes, unnamed),
    ...affectedWords(after, insertedSpans(changes), unnamed),
  ];
}

function retypedBy({ before, after }: FileChange, changes: ChangeSet): string[] {
  if (!before || !after) return [];
  return [...retypedWords(before, changes), ...retypedWords(after, insertedSpans(changes))];
}
