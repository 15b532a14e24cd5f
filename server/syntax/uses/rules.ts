// A language's `uses.scm`: its patterns, and the `; key: value` facts in its comments. The file is optional.
import type { Query } from 'web-tree-sitter';
import { Facts, type Names } from '../facts.ts';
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
  /** Matches right after a name in an import that gives that name no meaning: `a` in `a.b` and `a as b`. Sticky. */
  readonly unbound: RegExp;
  /** Matches the mark at the start of a word that is no part of its name: the `$` of `$total`. */
  readonly sigil: RegExp;
  /** The nodes that are identifiers even inside a string. */
  readonly identifiers: Names;
  /** The nodes that hold unparsed tokens, among which a keyword may be a name. */
  readonly tokenLists: Names;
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

function readRules(grammars: LanguageServices, language: Language): UseRules {
  const text = grammars.queryText(language.id, 'uses');
  const facts = new Facts(text, grammars.queryText('common', 'uses'));
  const either = (key: string): string => `(?:${facts.values(key).join('|') || NEVER})`;
  let query: Query | undefined;
  const rules: UseRules = {
    get query(): Query | undefined {
      if (/^[([]/m.test(text)) query ??= grammars.compile(language, text);
      return query;
    },
    name: new RegExp(`^${either('name')}$`, 'u'),
    reserved: facts.words('reserved'),
    reservedMembers: facts.values('reserved-members').includes('yes'),
    alias: new RegExp(either('alias'), 'uy'),
    unbound: new RegExp(either('unbound'), 'uy'),
    sigil: new RegExp(`^${either('sigil')}`),
    identifiers: facts.names('identifiers'),
    tokenLists: facts.names('token-lists'),
    formatted: new RegExp(either('formatted'), 'uy'),
    longhand: facts.last('longhand'),
    kebabCase: facts.values('kebab-case').includes('yes'),
    bareMembers: facts.values('bare-members').includes('yes'),
    folderScope: facts.values('folder-scope').includes('yes'),
    barePackages: facts.values('bare-packages').includes('yes'),
    folderFiles: facts.words('folder-files'),
    importText: new RegExp(either('import-text'), 'gm'),
    exportText: new RegExp(either('export-text'), 'gm'),
  };
  facts.checkAllAsked(`The uses query of ${language.id}`);
  return rules;
}
