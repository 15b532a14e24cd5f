// A language's `outline.scm`: its patterns, and the `; key: value` facts in its comments.
import type { Query } from 'web-tree-sitter';
import { Facts, type Names } from '../facts.ts';
import type { Language } from '../language.ts';
import type { Source } from '../source.ts';

/**
 * Each field but `query` is a fact, whose key has hyphens: `; not-doc: //go:build`. Every fact is optional.
 * The lines of one key add up, after those of `queries/common/outline.scm` and of an inherited file.
 */
export interface OutlineRules {
  /** Compiled on first use, since that is slow and the facts are wanted without it. */
  readonly query: Query;

  /** Nodes that belong to the declaration they hold: `export …`. */
  readonly wrappers: Names;
  /** Nodes that belong to the declaration after them, if they open as a `decorator` or a `header` does. */
  readonly attributes: Names;
  /** Nodes that belong to the declaration before them: a heredoc's lines. */
  readonly trailers: Names;
  /** Where a grammar has no node for a whole declaration: the nodes before it, such as its type, and its body after it. */
  readonly prefixes: Names;
  readonly bodies: Names;
  readonly comments: Names;
  /** Expressions whose first child is the value, and may be a body: `{…} as const`. */
  readonly casts: Names;
  /** Nodes whose `(` declares parameters or fields, so that a pattern for a call passes over it. */
  readonly parameterLists: Names;
  /** Declarations that take arguments as a call does: Java's enum constant `RED(1)`. */
  readonly declaresWithArguments: Names;

  /** For `@declarator`: the nodes that wrap a name, as in `*name[3]`. Each holds the next in its `declarator` field. */
  readonly declarators: Names;
  /** The child to follow where a declarator has no such field. */
  readonly declaratorContents: Names;
  /** Declarators that make the name a function, and those that only put it in brackets. */
  readonly functionDeclarators: Names;
  readonly groupingDeclarators: Names;
  /** Names whose node also holds the parameters: `operator bool()`. */
  readonly conversions: Names;

  /** A regular expression for how a decorator opens. Sticky. */
  readonly decorator?: RegExp;
  /** A regular expression for the words that export a declaration. Sticky. */
  readonly export?: RegExp;
  /** Regular expressions for what stands before the decorators (`template <…>`) and after `export` (`declare`). Sticky. */
  readonly header?: RegExp;
  readonly modifier?: RegExp;
  /** A regular expression for how a decorator or header opens that is about every clause of its function: `@doc`. */
  readonly ofAllClauses?: RegExp;
  /** A regular expression for a keyword that a new text needs if it opens with the bare name: `var`. */
  readonly keyword?: RegExp;
  /** A regular expression for a declaration that the words before it do not fit: a body after `declare`. */
  readonly misfit?: RegExp;
  /** A regular expression for how a statement starts that only the grammar accepts: `export default const`. Sticky. */
  readonly invalid?: RegExp;
  /** A regular expression for a statement that exports `{{name}}` apart from its declaration. */
  readonly exportStatement?: string;
  /** A regular expression for the text that may close the declaration `{{name}}`, and has no node: `end total`. */
  readonly endMarker?: string;
  /** A regular expression for how a comment starts that documents the file or a region, and no declaration. */
  readonly notDoc?: RegExp;
  /** A regular expression for how a comment starts that is meant for a tool, and applies to the next declaration. */
  readonly directive?: RegExp;
  /** A regular expression for how a comment starts that documents the next declaration even across blank lines. */
  readonly boundDoc?: RegExp;
  /** A regular expression for a string below a variable that documents it. Sticky. */
  readonly docBelow?: RegExp;
  /** A regular expression for a line that stays above all others, comments too: a shebang. Sticky. */
  readonly first?: RegExp;
  /** A regular expression for each statement that stays above other code, in their order. Sticky. */
  readonly prologue: readonly RegExp[];
  /** A regular expression for how the items of a body start that stay below its members. Sticky, in any case. */
  readonly epilogue?: RegExp;
  /** The kinds of declaration that have a comma between each two members, and none after the last. */
  readonly commaLists: ReadonlySet<string>;
  /**
   * In place of patterns: regular expressions for how a declaring statement starts, and for each kind those for the
   * rest of it, of which the first to match counts. They see the code as `statements.ts` shows it, in any case.
   */
  readonly openings: readonly { readonly regex: RegExp; readonly kind: string }[];
  readonly rests: readonly { readonly regex: RegExp; readonly kinds?: readonly string[] }[];
  /** Regular expressions for what the grammar misreads. Each match, or else each of its groups, is parsed as `fill`. */
  readonly masks: readonly { readonly regex: RegExp; readonly fill: string }[];
  /** Regular expressions for a masked line that belongs to the declaration below it, and for one that does not. */
  readonly attached?: RegExp;
  readonly standalone?: RegExp;
  /** Regular expressions for the lines that open and close a conditional section: `#if`, `#endif`. Global. */
  readonly conditional?: RegExp;
  readonly conditionalEnd?: RegExp;
  /** A regular expression whose group is the package that the declarations after it are in. Global. */
  readonly package?: RegExp;
  /** Other ways to write a name, each a regular expression with its replacement. */
  readonly aliases: readonly { readonly regex: RegExp; readonly replacement: string }[];
  /** Words of a parameter that its type may be named without (`final`), and words that are never its name (`int`). */
  readonly parameterModifiers: ReadonlySet<string>;
  readonly typeWords: ReadonlySet<string>;
  /** A parameter's name comes before its type, with no colon. */
  readonly nameFirst: boolean;
  /** A regular expression for the text that opens a file, above its licence: `<?php`. */
  readonly preamble?: RegExp;
  /** A regular expression for a line in a body that is indented less than the members: `public:`. */
  readonly label?: RegExp;
  /** A regular expression for a name in which `<` and `>` are no type arguments: `operator<=>`. */
  readonly verbatimName?: RegExp;
  /** A regular expression for the parts of a declaration's first line that hold other names: `extends Base`. Global. */
  readonly aroundName?: RegExp;
  /** The words that start a statement which declares nothing: `return throw`. */
  readonly statement: ReadonlySet<string>;
  /** Joins the names of a path, where a dot is part of a name. */
  readonly separator?: string;
  /** The blank lines between top-level declarations, for a file that shows none. */
  readonly spacing: number;
}

export type OutlineFacts = Omit<OutlineRules, 'query'>;

const known = new WeakMap<Language, OutlineRules | undefined>();

export function outlineRulesOf(source: Source): OutlineRules | undefined {
  if (!known.has(source.language)) known.set(source.language, readRules(source));
  return known.get(source.language);
}

function readRules({ grammars, language }: Source): OutlineRules | undefined {
  const text = language.wasm && grammars.queryText(language.id, 'outline');
  if (!text) return undefined;
  let query: Query | undefined;
  return {
    ...readFacts(`${grammars.queryText('common', 'outline')}\n${text}`, language.id),
    get query(): Query {
      query ??= grammars.compile(language, text)!;
      return query;
    },
  };
}

export function readFacts(text: string, languageId: string): OutlineFacts {
  const facts = new Facts(text);
  const pairs = (key: string): [string, string][] =>
    facts.values(key).map((value) => [value.split(' => ')[0]!, value.split(' => ')[1] ?? '']);
  const regex = (key: string, flags = '', before = '', after = ''): RegExp | undefined => {
    const choices = facts.values(key);
    return choices.length > 0 ? new RegExp(`${before}(?:${choices.join('|')})${after}`, flags) : undefined;
  };
  const read: OutlineFacts = {
    wrappers: facts.names('wrappers'),
    attributes: facts.names('attributes'),
    trailers: facts.names('trailers'),
    prefixes: facts.names('prefixes'),
    bodies: facts.names('bodies'),
    comments: facts.names('comments'),
    casts: facts.names('casts'),
    parameterLists: facts.names('parameter-lists'),
    declaresWithArguments: facts.names('declares-with-arguments'),
    declarators: facts.names('declarators'),
    declaratorContents: facts.names('declarator-contents'),
    functionDeclarators: facts.names('function-declarators'),
    groupingDeclarators: facts.names('grouping-declarators'),
    conversions: facts.names('conversions'),
    decorator: regex('decorator', 'y'),
    export: regex('export', 'y'),
    exportStatement: facts.values('export-statement').join('|') || undefined,
    endMarker: facts.last('end-marker'),
    notDoc: regex('not-doc', '', '^'),
    directive: regex('directive', '', '^'),
    boundDoc: regex('bound-doc', '', '^'),
    docBelow: regex('doc-below', 'y'),
    header: regex('header', 'y'),
    modifier: regex('modifier', 'y'),
    ofAllClauses: regex('of-all-clauses', '', '^'),
    keyword: regex('keyword', '', '^'),
    invalid: regex('invalid', 'y'),
    misfit: regex('misfit', '', '^'),
    first: regex('first', 'y'),
    prologue: facts.values('prologue').map((statement) => new RegExp(statement, 'y')),
    epilogue: regex('epilogue', 'iy'),
    commaLists: facts.words('comma-lists'),
    openings: pairs('opening').map(([match, kind]) => ({ regex: new RegExp(match, 'dgim'), kind })),
    rests: pairs('rest').map(([match, kinds]) => ({
      regex: new RegExp(match, 'imy'),
      kinds: kinds ? kinds.split(' ') : undefined,
    })),
    masks: pairs('mask').map(([match, fill]) => ({ regex: new RegExp(match, 'dgm'), fill })),
    attached: regex('attached', '', '^'),
    standalone: regex('standalone', '', '^'),
    conditional: regex('conditional', 'gm', '^[ \\t]*'),
    conditionalEnd: regex('conditional-end', 'gm', '^[ \\t]*'),
    package: regex('package', 'gm', '^'),
    aliases: pairs('alias').map(([match, replacement]) => ({ regex: new RegExp(match, 'g'), replacement })),
    parameterModifiers: facts.words('parameter-modifiers'),
    typeWords: facts.words('type-words'),
    nameFirst: facts.last('parameter-name') === 'first',
    preamble: regex('preamble', '', '^', '\\s*$'),
    label: regex('label', '', '^\\s*'),
    verbatimName: regex('verbatim-name'),
    aroundName: regex('around-name', 'g'),
    statement: facts.words('statement'),
    separator: facts.last('separator'),
    spacing: Number(facts.last('spacing') ?? 1),
  };
  facts.checkAllAsked(`The outline query of ${languageId}`);
  return read;
}
