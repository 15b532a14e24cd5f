// The shape of `grammars/lexicons.json`. A list of words or marks is one string, with spaces between them.

/**
 * A kind of text that is not code. Its fields are regular expressions, in which `^` and `$` are a line's ends.
 * Only `open` may capture. `close` and `nest` may use its groups: `{{1}}` is the text, `{{mate 1}}` the
 * bracket that closes it, and `{{width 1}}` its length.
 */
export interface LiteralRule {
  /** `prose` is words and marks in which no quote or bracket counts. */
  readonly kind: 'string' | 'comment' | 'prose';
  readonly open: string;
  /** Without one, `open` is the whole literal. */
  readonly close?: string;
  /** Text that closes nothing: an escape. */
  readonly skip?: string;
  /** Text that takes one more `close`. */
  readonly nest?: string;
  /** Opens interpolated code, which runs to the mate of this text's last character. */
  readonly hole?: string;
  /** The character that ends a hole's code and starts its format. */
  readonly format?: string;
  /** It cannot run past its line. */
  readonly line?: boolean;
  /** It starts on the line below `open`, as a heredoc does. */
  readonly below?: boolean;
  /** It stands only after `operandAfter`, as a regex literal does. */
  readonly operand?: boolean;
}

/**
 * The keywords that decide a line's depth and an operand's start. Each field is a list with spaces between its
 * words, and may be left out. Brackets need no listing. A word may stand in several lists, as `else` does.
 */
export interface KeywordLists {
  /** A block's body comes right after one of these: `do then else`. */
  readonly opens?: string;
  /** These end one branch and start the next, at the depth of the block's first line: `else elif rescue`. */
  readonly continues?: string;
  /** These end a block: `end fi`. */
  readonly closes?: string;
  /** These start a line that may govern the next with no bracket or colon, as `if (a)` does: `if else for while`. */
  readonly headers?: string;
  /** These start an arm of a switch: `case default`. */
  readonly labels?: string;
  /** These may stand before an operand, and are no part of it. In `return (a).b`, the pattern `….b` takes `(a)`. */
  readonly beforeOperand?: string;
  /** Where keywords close blocks: the words whose value must stay on their line, such as `return`. */
  readonly returns?: string;
  /** For excerpts: besides `continues`, the words that start a line and depend on the code above, as `catch` does. */
  readonly joinsAbove?: string;
  /** For excerpts: the words that end a line and take in the code below, as `new` does. */
  readonly joinsBelow?: string;
}

/** How a language spells its tokens: a row of `grammars/lexicons.json`. */
export interface Lexicon {
  readonly lineComments: readonly string[];
  readonly blockComments: readonly (readonly [string, string])[];
  readonly nestedComments?: boolean;
  /** A regular expression for what must stand right before a line comment. */
  readonly commentAfter?: string;
  /** Strings with fixed quotes and no interpolation. */
  readonly strings: readonly { open: string; close: string; escape?: string; multiline?: boolean }[];
  /** Whatever the fields above cannot say. These are tried first, in order. */
  readonly literals?: readonly LiteralRule[];
  /** A regular expression for the code after which a value may start. */
  readonly operandAfter?: string;
  /** With JSX: a regular expression for what follows a `<` that opens type parameters, as in `<T,>`, and no element. */
  readonly typeParameters?: string;
  /** A string's lines are indented relative to the code around it, and so must move with it. */
  readonly stringsMove?: boolean;
  /** A regular expression for a name, where that is more than letters, digits, `_` and `$`. */
  readonly word?: string;
  /** The marks of several characters, with spaces between them. */
  readonly operators?: string;
  /** `<` and `>` may enclose type arguments. */
  readonly generics?: boolean;
  /** The mark that joins a line to the next. */
  readonly continuation?: string;
  readonly keywords?: KeywordLists;
  /**
   * Only where keywords pair up as brackets do. Regular expressions that match a keyword where it really starts, ends
   * or divides such a pair: Ruby's `if` at the start of a statement, and not in `a if b`.
   */
  readonly blocks?: {
    readonly open: string;
    readonly close: string;
    readonly divide: string;
    /** A bracket that may stand without its mate in such a block, as after a shell's `case`. */
    readonly loneCloser?: string;
  };
  /** How the lines start that belong at the margin at any depth. */
  readonly directives?: readonly string[];
  /** Outside brackets, a line is a block of its own. */
  readonly byLines?: boolean;
  /** Tags make the blocks, and the text between them is prose. */
  readonly markup?: boolean;
  /** The mark that opens a list item, and counts as indentation for what follows it. */
  readonly bullet?: string;
  /** How to tell the call of a plain name from a member's, and from a declaration. */
  readonly calls?: {
    /** The marks that come before a member, with spaces between them. */
    readonly members: string;
    /** The words that take brackets and call nothing, such as `if`. */
    readonly keywords: string;
    /** A regular expression for what stands right before a declared name. */
    readonly declaredAfter: string;
    /** Some declarations have no keyword: `methods`, or any function after its type. */
    readonly bare?: 'methods' | 'typed';
    /** With `bare`: the words that may stand before a call. */
    readonly after?: string;
    /** The words of `after` that are types too, and so may end the declaration on the line above: `void`. */
    readonly alsoTypes?: string;
    /**
     * A regular expression for the line before a `{` in which `name(…)` may be a declaration with no keyword.
     * With `bare`, that is any type's header. Without, it is that of an enum, for its variants.
     */
    readonly typeHeader?: string;
    /** With `bare`: a regular expression for the line before a `{` that holds statements, such as `else`. */
    readonly codeHeader?: string;
  };
}
