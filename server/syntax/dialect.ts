// What a formatter may change in a language without changing the program: the rows of `grammars/dialects.json`.
// Quotes are matched by these rules, so where one is in doubt it must forgive less.

/** In the file, `Words` is a list with spaces between, and `Regex` is a regular expression's source. */
interface CommonFacts<Words, Regex> {
  /** Where a space may come and go, tested on the two characters around it. By default, anywhere. */
  readonly spaces?: Regex;
  /** A comma before a closing bracket means nothing. */
  readonly trailingCommas?: boolean;
  /** `(a,)` is a tuple and `(a)` is not. `notCallees` are the keywords after which `(` starts no call. */
  readonly tuples?: { readonly notCallees: Words };
  /** Single and double quotes mean the same: always, or around text with nothing to escape or expand. */
  readonly quotes?: 'same' | 'same when plain';
  /** A line that starts with `#` ends at its line break. */
  readonly directives?: boolean;
  /** A string in triple quotes that opens a line after this token is documentation, and counts as a comment. */
  readonly docstringAfter?: string;
  /** A block's last semicolon may be left out. */
  readonly lastSemicolon?: boolean;
}

interface FixedBreaks {
  /**
   * What a line break between two tokens is.
   * - `space`: nothing more than that.
   * - `wrap`: a space, unless it starts a paragraph or a block of prose.
   * - `bracketed`: a space inside brackets, and else the end of a statement.
   * - `kept`: always part of the meaning.
   */
  readonly breaks: 'space' | 'wrap' | 'bracketed' | 'kept';
}

/** Semicolon inference: a line break ends a statement where one can end. */
export interface InferredBreaks<Words = ReadonlySet<string>, Regex = RegExp> {
  readonly breaks: 'inferred';
  /** The tokens that carry a statement on from the line above, such as `.`. */
  readonly continues: Regex;
  /** The keywords after which a line break always ends the statement, such as `return`. */
  readonly endsAtBreak: Words;
  /** The keywords that cannot end a statement, such as `else`. */
  readonly needsMore: Words;
  /** The keywords whose `(…)` is followed by a body, such as `if`. */
  readonly blockHeads: Words;
  /** A line break ends a statement only where the code would else be invalid. */
  readonly lastResort?: boolean;
}

/** How a line of a quote names a declaration. A miss then offers that declaration. */
interface DeclarationWords {
  /** The keywords before the name of a function or a class. */
  readonly functions: string;
  /** The keywords before any other declared name. */
  readonly others: string;
  /** The keywords that only look like a name in `if (a) {`. */
  readonly notNames: string;
}

/** A row, with what it inherits filled in. */
export type DialectRow = CommonFacts<string, string> &
  (FixedBreaks | InferredBreaks<string, string>) & { readonly declarations: DeclarationWords };

/** `grammars/dialects.json`. A row has the facts of the row that it `inherits`, unless it gives its own. */
export type DialectRows = Readonly<Record<string, Partial<DialectRow> & { readonly inherits?: string }>>;

export type Dialect = CommonFacts<ReadonlySet<string>, RegExp> &
  (FixedBreaks | InferredBreaks) & {
    readonly declarations: {
      /** Finds a function's or a class's keyword, with the space after it. */
      readonly functionKeyword: RegExp;
      /** Captures the name after any declaring keyword, past a receiver such as `(s *Server)`. */
      readonly declaredName: RegExp;
      readonly notNames: ReadonlySet<string>;
    };
  };

export function dialectRow(rows: DialectRows, name: string): DialectRow {
  const row = rows[name];
  if (!row) throw new Error(`grammars/dialects.json has no row "${name}".`);
  const { inherits, ...own } = row;
  return { ...(inherits === undefined ? {} : dialectRow(rows, inherits)), ...own } as DialectRow;
}

const setOf = (words: string): Set<string> => new Set(words.match(/\S+/g));
/** An empty list matches nothing. */
const anyOf = (words: string): string => [...setOf(words)].join('|') || '(?!)';

export function compileDialect(row: DialectRow): Dialect {
  const { functions, others, notNames } = row.declarations;
  const common = {
    spaces: row.spaces === undefined ? undefined : new RegExp(row.spaces),
    tuples: row.tuples && { notCallees: setOf(row.tuples.notCallees) },
    declarations: {
      functionKeyword: new RegExp(String.raw`\b(?:${anyOf(functions)}) `),
      declaredName: new RegExp(
        String.raw`\b(?:${anyOf(`${functions} ${others}`)})\s+(?:\([^)]*\)\s*)?([\p{L}_$][\p{L}\p{N}_$]*)`,
        'u',
      ),
      notNames: setOf(notNames),
    },
  };
  if (row.breaks !== 'inferred') return { ...row, ...common };
  return {
    ...row,
    ...common,
    continues: new RegExp(row.continues, 'u'),
    endsAtBreak: setOf(row.endsAtBreak),
    needsMore: setOf(row.needsMore),
    blockHeads: setOf(row.blockHeads),
  };
}
