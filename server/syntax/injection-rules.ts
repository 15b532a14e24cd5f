// Reads `queries/<language>/injections.scm`, which says where a file holds text of another language.
import type { Query } from 'web-tree-sitter';
import type { Span } from '../text/lines.ts';
import { Facts } from './facts.ts';
import type { Language } from './language.ts';
import type { LanguageServices, Source } from './source.ts';

/**
 * How fully embedded text counts as code.
 * - `code`: a script, a style or a cell. It has symbols, and the syntax guard judges it.
 * - `expression`: a piece of a template. Patterns and `uses` reach it.
 * - `example`: text that is only shown, such as a fence. Patterns reach it.
 */
export type Standing = 'code' | 'expression' | 'example';

/** A place for embedded text. `name` is its language, as the file spells it. */
export interface Injection extends Span {
  readonly name: string;
  readonly standing: Standing;
}

interface RegexRule {
  readonly standing: Standing;
  /** The language, where the expression has no group `language`. */
  readonly name: string;
  readonly regex: RegExp;
}

export interface InjectionRules {
  readonly byRegex: readonly RegexRule[];
  /** Data at the start of the file, whose keys are the file's key paths. Otherwise it stands as an example. */
  readonly frontMatter: readonly RegexRule[];
  /** By language: what a notebook's kernel reads itself, and no parser should. */
  readonly magics: ReadonlyMap<string, string>;
  /** A cell's first line, when it hands the cell to the program in the group `language`. */
  readonly cellMagic: RegExp | undefined;
  /** The language of a notebook that names none. */
  readonly kernel: string | undefined;
  /** A mark that may stand right before a name, and still uses it. */
  readonly usePrefix: string | undefined;
  readonly query: Query | undefined;
}

const known = new WeakMap<Language, InjectionRules | undefined>();

export function injectionRulesOf(language: Language, grammars: LanguageServices): InjectionRules | undefined {
  if (!known.has(language)) known.set(language, readRules(language, grammars));
  return known.get(language);
}

function readRules(language: Language, grammars: LanguageServices): InjectionRules | undefined {
  const text = grammars.queryText(language.id, 'injections');
  if (!text) return undefined;
  const facts = new Facts(text);
  const pairs = (key: string): [string, string][] =>
    facts
      .values(key)
      .map((value) => [value.slice(0, value.indexOf(' ')), value.slice(value.indexOf(' ') + 1)]);
  const [cellMagic] = facts.values('cell-magic');
  let query: Query | undefined;
  return {
    byRegex: (['code', 'expression', 'example'] as const).flatMap((standing) =>
      pairs(standing).map(([name, regex]) => ({ standing, name, regex: new RegExp(regex, 'dgm') })),
    ),
    frontMatter: pairs('front-matter').map(([name, regex]) => ({
      standing: 'example',
      name,
      regex: new RegExp(regex, 'dmy'),
    })),
    magics: new Map(pairs('magics')),
    cellMagic: cellMagic === undefined ? undefined : new RegExp(cellMagic),
    kernel: facts.values('kernel')[0],
    usePrefix: facts.values('use-prefix')[0],
    get query() {
      return (query ??= grammars.compile(language, text));
    },
  };
}

export interface FrontMatterInjection extends Injection {
  /** The end of its closing fence. */
  readonly end: number;
}

export function frontMatterInjection(
  { language, grammars }: Source,
  text: string,
): FrontMatterInjection | undefined {
  for (const { standing, name, regex } of injectionRulesOf(language, grammars)?.frontMatter ?? []) {
    regex.lastIndex = 0;
    const content = regex.exec(text)?.indices!.groups!.content;
    if (content) return { from: content[0], to: content[1], name, standing, end: regex.lastIndex };
  }
  return undefined;
}

/** The other injections that need no tree, such as fences. Each is its expression's group `content`. */
export function injectionsByRegex(text: string, rules: InjectionRules | undefined): Injection[] {
  return (rules?.byRegex ?? []).flatMap(({ standing, name, regex }) =>
    [...text.matchAll(regex)].map(({ groups, indices }) => {
      const [from, to] = indices!.groups!.content!;
      return { from, to, name: groups!.language ?? name, standing };
    }),
  );
}
