// A language's `uses.scm`: its patterns, and the `; key: value` facts in its comments. The file is optional.
import type { Query } from 'web-tree-sitter';
import type { Language } from '../language.ts';
import type { LanguageServices } from '../source.ts';

/** Each field but `query` is a fact. A language's lines for a key replace those of `queries/common/uses.scm`. */
export interface UseRules {
  /** Compiled on first use, once the grammar is loaded. A language with no patterns has none. */
  readonly query: Query | undefined;
  /** Matches a whole valid name. */
  readonly name: RegExp;
  readonly reserved: ReadonlySet<string>;
  /** A member may have a reserved word for its name, as in `map.delete(key)`. */
  readonly reservedMembers: boolean;
  /** Matches right after an imported name that is given another, which is the group that matched. Sticky. */
  readonly alias: RegExp;
  /** Matches the mark at the start of a word that is no part of its name: the `$` of `$total`. */
  readonly sigil: RegExp;
  /** Matches the type of a node that is an identifier even inside a string. */
  readonly identifiers: RegExp;
  /** Matches the type of a node that holds unparsed tokens, among which a keyword may be a name. */
  readonly tokenLists: RegExp;
  /** In a string captured as `@format`: matches at a name that the string interpolates. Sticky. */
  readonly formatted: RegExp;
  /** How to write a `@shorthand` in full, from `{{key}}` and `{{value}}`. */
  readonly longhand: string | undefined;
  /** A `@kebab` or a `@directive` may spell `MyRow` as `my-row`. */
  readonly kebabCase: boolean;
  /** Inside a type, its members are named with no qualifier. */
  readonly bareMembers: boolean;
  /** The files of a folder see one another's names with no import. */
  readonly folderScope: boolean;
  /** The names, without extension, of files that are imported by their folder's name. */
  readonly folderFiles: ReadonlySet<string>;
  /** An import of a bare name, such as `'url'`, means a package and no file of the project. */
  readonly barePackages: boolean;
  /** Finds imports in text that has not been parsed. Global. */
  readonly importText: RegExp;
  /** Finds, in text that has not been parsed, what other files may use. The name is the group that matched. Global. */
  readonly exportText: RegExp;
}

const NEVER = '(?!)';
const FACT = /^; ([a-z-]+): (.*\S)/gm;

const known = new WeakMap<Language, UseRules>();

export function useRulesOf({
  grammars,
  language,
}: {
  grammars: LanguageServices;
  language: Language;
}): UseRules {
  if (!known.has(language)) known.set(language, readRules(grammars, language));
  return known.get(language)!;
}

/** It throws on a key that is no fact, which would otherwise pass for a comment. */
function readRules(grammars: LanguageServices, language: Language): UseRules {
  const text = grammars.queryText(language.id, 'uses');
  const own = [...text.matchAll(FACT)];
  const defaults = [...grammars.queryText('common', 'uses').matchAll(FACT)];
  const keys = new Set(['inherits']);
  const values = (key: string): string[] => {
    keys.add(key);
    const lines = own.some((line) => line[1] === key) ? own : defaults;
    return lines.filter((line) => line[1] === key).map((line) => line[2]!);
  };
  const either = (key: string): string => `(?:${values(key).join('|') || NEVER})`;
  const words = (key: string): Set<string> => new Set(values(key).flatMap((list) => list.split(/ +/)));
  const types = (key: string): RegExp =>
    new RegExp(`^(?:${[...words(key)].join('|').replaceAll('*', '.*')})$`);
  let query: Query | undefined;
  const rules: UseRules = {
    get query(): Query | undefined {
      if (/^[([]/m.test(text)) query ??= grammars.compile(language, text);
      return query;
    },
    name: new RegExp(`^${either('name')}$`, 'u'),
    reserved: words('reserved'),
    reservedMembers: values('reserved-members').includes('yes'),
    alias: new RegExp(either('alias'), 'uy'),
    sigil: new RegExp(`^${either('sigil')}`),
    identifiers: types('identifiers'),
    tokenLists: types('token-lists'),
    formatted: new RegExp(either('formatted'), 'uy'),
    longhand: values('longhand').at(-1),
    kebabCase: values('kebab-case').includes('yes'),
    bareMembers: values('bare-members').includes('yes'),
    folderScope: values('folder-scope').includes('yes'),
    barePackages: values('bare-packages').includes('yes'),
    folderFiles: words('folder-files'),
    importText: new RegExp(either('import-text'), 'gm'),
    exportText: new RegExp(either('export-text'), 'gm'),
  };
  const unknown = own.find((line) => !keys.has(line[1]!));
  if (unknown) throw new Error(`The uses query of ${language.id} has the unknown fact "${unknown[1]!}".`);
  return rules;
}
