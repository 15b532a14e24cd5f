// What stet knows of a language, as `grammars/manifest.json` and `grammars/gaps.json` spell it.
import type { Lexicon } from './lexicon.ts';

/** Which reader gives a document its structure. `text` has none. */
export type Format =
  | 'code'
  | 'markdown'
  | 'json'
  | 'yaml'
  | 'toml'
  | 'xml'
  | 'json5'
  | 'jsonl'
  | 'env'
  | 'ini'
  | 'properties'
  | 'csv'
  | 'text';

/** A row of `grammars/manifest.json`. */
export interface ManifestRow {
  readonly id: string;
  readonly format: Format;
  readonly extensions: readonly string[];
  readonly filenames?: readonly string[];
  /** For a file that no row names: regular expressions for its name and, if that is not enough, the start of its text. */
  readonly guess?: { readonly name: string; readonly text?: string };
  /** Programs that a `#!` line may name. */
  readonly interpreters?: readonly string[];
  /** Where the build finds the tree-sitter grammar, under node_modules. */
  readonly wasm?: string;
  /** An expression may be a JSX element. */
  readonly jsx?: boolean;
  /** A key of `grammars/lexicons.json`. */
  readonly lexicon: string;
  /** The lexicon of those of its files that `fileKinds` marks as prose. */
  readonly proseLexicon?: string;
  /** A key of `grammars/dialects.json`. */
  readonly dialect: string;
  /** Indentation carries meaning, so a quote or a pattern must agree with the file's. */
  readonly indentMatters?: boolean;
  /** With these, the syntax guard checks indentation itself. Without, it leaves that to the grammar. */
  readonly indentRules?: IndentRules;
  /** One level of indentation, for a file that shows none. */
  readonly indent?: string;
  /** The grammar rejects much valid code. */
  readonly weak?: boolean;
  /** Some of a file's top-level statements parse alone as they do among the others: see `code/excerpt.ts`. */
  readonly excerpts?: boolean;
  /** Brackets that may stand without a mate, such as the one after a shell's `case` pattern. */
  readonly loneBrackets?: string;
  /** The node type of a command's name, where the grammar takes a stray `done` or `}` for one. */
  readonly commandNode?: string;
  /** Text that marks a stub, such as `abstract`. Below it, a body of `...` is meant, and is no placeholder. */
  readonly stubMarkers?: readonly string[];
  /** Its files are Jupyter notebooks: JSON that holds cells of code. */
  readonly notebook?: boolean;
  /** Text that marks a script inside such a file as a server's template, which need not parse as it stands. */
  readonly templateMarks?: readonly string[];
  /** A regular expression for the key paths of maps that never nest, so that a new name with dots is one key. */
  readonly flatMaps?: string;
  /** The files that their path sets apart from the language's others. */
  readonly fileKinds?: FileKinds;
}

/** The off-side rule, for a grammar that does not enforce it: a header line, then a deeper block. */
export interface IndentRules {
  /** The last token of a header. Only such a line may be followed by a deeper one, and it must be. */
  readonly opener: string;
  /** The first token of a line that needs a definition below it, at its own depth. */
  readonly decorator?: string;
  /** The node types whose children are statements. */
  readonly blockNodes: readonly string[];
  /** For each keyword that starts a later clause, the keywords that the clause before it may start with. */
  readonly clauses: Readonly<Record<string, readonly string[]>>;
  /** For each keyword that cannot stand alone, the clauses of which one must come next. */
  readonly needsClause: Readonly<Record<string, readonly string[]>>;
}

interface PathRule {
  /** A regular expression. The path may have `/` or `\` between its parts. */
  readonly path: string;
  readonly ignoreCase?: boolean;
}

interface FileKinds {
  /** Sentences, which may be wrapped anew. */
  readonly prose?: PathRule;
  /** Prose whose titles are underlined: reStructuredText. */
  readonly underlined?: PathRule;
  /** Rows in which every tab and space is data. */
  readonly table?: PathRule;
  /** Delimited text whose separator is a tab, unless its lines show another. */
  readonly tabbed?: PathRule;
  /** Declarations whose bodies are all `...`. */
  readonly stub?: PathRule;
  /** JSON that never takes comments or trailing commas. */
  readonly strict?: PathRule;
  /** JSON that always takes them. */
  readonly commented?: PathRule;
  /** Settings whose top-level keys have dots, and do not nest. */
  readonly dotted?: PathRule;
}

/** A row of `grammars/gaps.json`: valid syntax that grammars reject. */
export interface GrammarGap {
  readonly languages: readonly string[];
  readonly example: string;
  /** A regular expression. With `fill` in place of each character that it matches, the code parses. */
  readonly match: string;
  readonly fill: string;
}

export interface Language extends Omit<ManifestRow, 'lexicon'> {
  readonly lexicon: Lexicon;
  /** In a notebook's cell: the text that the kernel reads itself. */
  readonly magics?: RegExp;
}

const compiled = new WeakMap<PathRule, RegExp>();

export function isFileKind(file: { path: string; language: Language }, kind: keyof FileKinds): boolean {
  const rule = file.language.fileKinds?.[kind];
  if (!rule) return false;
  if (!compiled.has(rule)) compiled.set(rule, new RegExp(rule.path, rule.ignoreCase ? 'i' : ''));
  return compiled.get(rule)!.test(file.path);
}
