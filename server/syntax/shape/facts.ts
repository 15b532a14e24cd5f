// A language's `shape.scm`: which of its nodes are values, operations, statements and lists of statements.
import { Facts, namesIn, type Names } from '../facts.ts';
import type { Language } from '../language.ts';
import type { Source } from '../source.ts';

export const valueKinds = ['identifier', 'string', 'number', 'call', 'function'] as const;
export type ValueKind = (typeof valueKinds)[number];

export interface Nesting {
  readonly inner: Names;
  readonly outer: Names;
}

/** Each field is a `; key: value` line, whose key has hyphens. The lines of one key add up. All are optional. */
export interface ShapeFacts {
  /** `by-tokens: true`: the language has no tree that shows its operands, and only its operators are listed. */
  readonly byTokens: boolean;
  /** For such a language, the marks that end a number: `50%`. */
  readonly units: Names;
  /** What comes before a `{` is a selector, unless it has a number or a variable. */
  readonly hasSelectors: boolean;
  /** It has arithmetic only inside parentheses, as CSS has in `calc()`. */
  readonly needsParentheses: boolean;
  /** The first characters of its variables. */
  readonly sigils: Names;
  /** The starts of a value that would subtract from an operand before it, or add to it: `-$` in `0 -$a`. */
  readonly signs: Names;
  readonly expressions: Names;
  /** The expressions that a tighter operator beside them can split: `a + b`, `await a`, `x => x`. */
  readonly operations: Names;
  /** The statements that may stand outside a block, as the body of a braceless `if` does. */
  readonly statements: Names;
  /** The nodes whose children are statements or members. */
  readonly blocks: Names;
  /** Parentheses that only group. */
  readonly groups: Names;
  /** The lists that need a comma even with one item. */
  readonly tuples: Names;
  /** The arguments that mean something else outside a list: `key=value`, `...rest`. */
  readonly labelled: Names;
  /** The nodes whose children mix with text, and so may be traded for anything. */
  readonly markup: Names;
  /** Brackets that the grammar leaves as tokens, such as a macro's arguments. Their text is parsed by itself. */
  readonly embedded: Names;
  /** The tokens that hold code which the grammar does not read, such as a macro's body. */
  readonly opaque: Names;
  /** The statements whose header ends at the first `{`, and the literals that so need parentheses there. */
  readonly headers: Names;
  readonly notInHeaders: Names;
  /** The values that read as a block or a declaration at the start of a statement. A `{` does so after `=>` too. */
  readonly notFirst: Names;
  /** The operators that may not open a line outside brackets, though the grammar lets them. */
  readonly notAfterBreak: Names;
  /** The operations after whose operator a trailing wildcard takes the rest of the block: `x = …`. */
  readonly openEnded: Names;
  /** The operators that are words, and follow an operand. */
  readonly wordOperators: Names;
  /** The words that bind to the operand after them as tightly as `-` does. Only for a language with `precedence`. */
  readonly prefixWords: Names;
  /** The operators for which `(a · b) · c` is `a · (b · c)`. */
  readonly associative: Names;
  /** The chains that the language nests to the left and the grammar to the right: `list[a] | b | None`. */
  readonly nestedRight: Names;
  /** The pairs of marks that are one token or open a comment, though each is an operator too: `--` in `a--b`. */
  readonly fused: Names;
  /** `?? in || &&`: where the language needs parentheses and the grammar does not. A side lists types or operators. */
  readonly grouped: readonly Nesting[];
  /** The same, but for the last operand: `(-a) ** b`, and `a ** -b`. */
  readonly groupedUnlessLast: readonly Nesting[];
  /** `} in else`: the same, for a value that ends in this token, type or operation, before that token. */
  readonly groupedBefore: readonly Nesting[];
  /** `.* in unary_expression`: the same, for a value with this mark outside its brackets, whatever node it is. */
  readonly groupedIfHolds: readonly Nesting[];
  /** The same, anywhere before the first `;` of that statement's header: `for (let k = (a in b);;)`. */
  readonly groupedInFirstClause: readonly Nesting[];
  /** The marks that can skip the rest of their chain, as `?.` skips the `.c` of `a?.b.c`. Parentheses end the chain. */
  readonly shortCircuits: Names;
  /** The same, where parentheses do not end it. */
  readonly shortCircuitsPastGroups: Names;
  /** The marks after which a name and a `(` are a method's call, so that `a.b()` is not `(a.b)()`. */
  readonly methodMarks: Names;
  /** The names that are always values, even before a `(`: `$f()`. */
  readonly variables: Names;
  /** The nodes and names that are more than a value to a call or an operator of `referenceTakers`: `a.b`, `eval`. */
  readonly references: Names;
  readonly referenceTakers: Names;
  /** The nodes besides `groups` that hand a reference on: `a.b!`. */
  readonly casts: Names;
  /** What makes a mere value of a reference, with `…` in its place. */
  readonly valueOnly?: string;
  /** The names that are constants, but name a function or a class before or after some tokens: `FOO()`, `new FOO`. */
  readonly constants: Names;
  readonly namesBefore: Names;
  readonly namesAfter: Names;
  /** The keywords that take the first arguments after them for their own: `new a().B()`. */
  readonly constructs: Names;
  /** The calls whose arguments need no brackets, and which then take a `{` or one of `blockOpeners` for their block. */
  readonly bareCalls: Names;
  readonly blockOpeners: Names;
  /** `left + -`: a line for each rank, the loosest first. Only for a grammar that nests operators against their rank. */
  readonly precedence: readonly { readonly side: string; readonly operators: Names }[];
  /** `** in await`: the nestings that show a misreading. With any, `precedence` holds only in a chain that has one. */
  readonly misread: readonly Nesting[];
  /** The nodes beside which such a nesting is right: `(int) -a` is a cast, and `(b) - a` is not. */
  readonly misreadUnless: Names;
  /** The outer nodes that show it only with a space after the inner operator: `(a) - b`, where `(T) -b` may well be a cast. */
  readonly misreadIfSpaced: Names;
  /** The operators that may be infix or prefix after a name in parentheses, which only types can tell: `(a)-b`. */
  readonly afterCasts: Names;
  /** The nodes whose opening parentheses are a prefix operator: `(int) $a`. */
  readonly prefixCasts: Names;
  /** The nodes that belong to the operator before them: the `|e|` of `a catch |e| b`. */
  readonly operatorTails: Names;
  /** Such a chain has one of these. An operator that makes one with the next character is a misreading too. */
  readonly misreadMarks: readonly string[];
  /** What stands for a braceless body that does nothing, and in a block that may not be empty. */
  readonly emptyBody?: string;
  readonly emptyBlock?: string;
  /** The nodes of each `kind` of `where`. */
  readonly kinds: Readonly<Record<ValueKind, Names>>;
}

const known = new WeakMap<Language, ShapeFacts | undefined>();

export function shapeFactsOf({ grammars, language }: Source): ShapeFacts | undefined {
  if (!known.has(language)) {
    const own = grammars.queryText(language.id, 'shape');
    const text = own && `${grammars.queryText('common', 'shape')}\n${own}`;
    known.set(language, text ? readShapeFacts(text, language.id) : undefined);
  }
  return known.get(language);
}

function readShapeFacts(text: string, languageId: string): ShapeFacts {
  const facts = new Facts(text);
  const nestings = (key: string): Nesting[] =>
    facts.values(key).map((line) => {
      const [inner, outer] = line.split(' in ');
      return { inner: namesIn(inner!), outer: namesIn(outer!) };
    });
  const read: ShapeFacts = {
    byTokens: facts.last('by-tokens') === 'true',
    units: facts.names('units'),
    hasSelectors: facts.last('has-selectors') === 'true',
    needsParentheses: facts.last('needs-parentheses') === 'true',
    sigils: facts.names('sigils'),
    signs: facts.names('signs'),
    expressions: facts.names('expressions'),
    operations: facts.names('operations'),
    statements: facts.names('statements'),
    blocks: facts.names('blocks'),
    groups: facts.names('groups'),
    tuples: facts.names('tuples'),
    labelled: facts.names('labelled'),
    markup: facts.names('markup'),
    embedded: facts.names('embedded'),
    opaque: facts.names('opaque'),
    headers: facts.names('headers'),
    notInHeaders: facts.names('not-in-headers'),
    notFirst: facts.names('not-first'),
    notAfterBreak: facts.names('not-after-break'),
    openEnded: facts.names('open-ended'),
    wordOperators: facts.names('word-operators'),
    prefixWords: facts.names('prefix-words'),
    associative: facts.names('associative'),
    nestedRight: facts.names('nested-right'),
    fused: facts.names('fused'),
    grouped: nestings('grouped'),
    groupedUnlessLast: nestings('grouped-unless-last'),
    groupedBefore: nestings('grouped-before'),
    groupedIfHolds: nestings('grouped-if-holds'),
    groupedInFirstClause: nestings('grouped-in-first-clause'),
    shortCircuits: facts.names('short-circuits'),
    shortCircuitsPastGroups: facts.names('short-circuits-past-groups'),
    methodMarks: facts.names('method-marks'),
    variables: facts.names('variables'),
    references: facts.names('references'),
    referenceTakers: facts.names('reference-takers'),
    casts: facts.names('casts'),
    valueOnly: facts.last('value-only'),
    constants: facts.names('constants'),
    namesBefore: facts.names('names-before'),
    namesAfter: facts.names('names-after'),
    constructs: facts.names('constructs'),
    bareCalls: facts.names('bare-calls'),
    blockOpeners: facts.names('block-openers'),
    precedence: facts.values('precedence').map((line) => {
      const [side, ...operators] = line.split(' ');
      return { side: side!, operators: namesIn(operators.join(' ')) };
    }),
    misread: nestings('misread'),
    misreadUnless: facts.names('misread-unless'),
    misreadIfSpaced: facts.names('misread-if-spaced'),
    afterCasts: facts.names('after-casts'),
    prefixCasts: facts.names('prefix-casts'),
    operatorTails: facts.names('operator-tails'),
    misreadMarks: [...facts.words('misread-marks')],
    emptyBody: facts.last('empty-body'),
    emptyBlock: facts.last('empty-block'),
    kinds: Object.fromEntries(valueKinds.map((kind) => [kind, facts.names(kind)])) as ShapeFacts['kinds'],
  };
  facts.checkAllAsked(`The shape of ${languageId}`);
  return read;
}
