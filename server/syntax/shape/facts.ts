// A language's `shape.scm`: which of its nodes are values, operations, statements and lists of statements.
import type { Language } from '../language.ts';
import type { Source } from '../source.ts';

/** Node types or tokens, written with spaces between them. A `*` beside letters stands for any characters. */
export interface Names {
  readonly isEmpty: boolean;
  has(name: string): boolean;
}

export const valueKinds = ['identifier', 'string', 'number', 'call', 'function'] as const;
export type ValueKind = (typeof valueKinds)[number];

/** Each field is a `; key: value` line, whose key has hyphens. The lines of one key add up. All are optional. */
export interface ShapeFacts {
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
  /** The statements whose header ends at the first `{`, and the literals that so need parentheses there. */
  readonly headers: Names;
  readonly notInHeaders: Names;
  /** The literals that read as a block at the start of a statement or of an arrow's body. */
  readonly notFirst: Names;
  /** The operators that are words, and follow an operand. */
  readonly wordOperators: Names;
  /** The operators for which `(a · b) · c` is `a · (b · c)`. */
  readonly associative: Names;
  /** The chains that the language nests to the left and the grammar to the right: `list[a] | b | None`. */
  readonly nestedRight: Names;
  /** The pairs of marks that are one token or open a comment, though each is an operator too: `--` in `a--b`. */
  readonly fused: Names;
  /** `?? in || &&`: where the language needs parentheses and the grammar does not. A side lists types or operators. */
  readonly grouped: readonly { readonly inner: Names; readonly outer: Names }[];
  /** What stands for a braceless body that does nothing, and in a block that may not be empty. */
  readonly emptyBody?: string;
  readonly emptyBlock?: string;
  /** The nodes of each `kind` of `where`. */
  readonly kinds: Readonly<Record<ValueKind, Names>>;
}

const known = new WeakMap<Language, ShapeFacts | undefined>();

export function shapeFactsOf({ grammars, language }: Source): ShapeFacts | undefined {
  if (!known.has(language)) {
    const own = language.wasm && grammars.queryText(language.id, 'shape');
    const text = own && `${grammars.queryText('common', 'shape')}\n${own}`;
    known.set(language, text ? readShapeFacts(text, language.id) : undefined);
  }
  return known.get(language);
}

/** It throws on a key that is no fact, which would otherwise pass for a comment. */
export function readShapeFacts(text: string, languageId: string): ShapeFacts {
  const lines = [...text.matchAll(/^; ([a-z-]+): (.*\S)/gm)];
  const keys = new Set(['inherits']);
  const values = (key: string): string[] => {
    keys.add(key);
    return lines.filter((line) => line[1] === key).map((line) => line[2]!);
  };
  const all = (key: string): Names => names(values(key).join(' '));
  const facts: ShapeFacts = {
    expressions: all('expressions'),
    operations: all('operations'),
    statements: all('statements'),
    blocks: all('blocks'),
    groups: all('groups'),
    tuples: all('tuples'),
    labelled: all('labelled'),
    markup: all('markup'),
    embedded: all('embedded'),
    headers: all('headers'),
    notInHeaders: all('not-in-headers'),
    notFirst: all('not-first'),
    wordOperators: all('word-operators'),
    associative: all('associative'),
    nestedRight: all('nested-right'),
    fused: all('fused'),
    grouped: values('grouped').map((line) => {
      const [inner, outer] = line.split(' in ');
      return { inner: names(inner!), outer: names(outer!) };
    }),
    emptyBody: values('empty-body').at(-1),
    emptyBlock: values('empty-block').at(-1),
    kinds: Object.fromEntries(valueKinds.map((kind) => [kind, all(kind)])) as ShapeFacts['kinds'],
  };
  const unknown = lines.find((line) => !keys.has(line[1]!));
  if (unknown) throw new Error(`The shape of ${languageId} has the unknown fact "${unknown[1]!}".`);
  return facts;
}

function names(list: string): Names {
  const words = list.split(' ').filter(Boolean);
  const isGlob = (word: string): boolean => word.includes('*') && /\w/.test(word);
  const globs = words.filter(isGlob).map((glob) => new RegExp(`^${glob.replaceAll('*', '.*')}$`));
  const answers = new Map(words.map((word) => [word, true]));
  return {
    isEmpty: words.length === 0,
    has(name) {
      if (globs.length > 0 && !answers.has(name))
        answers.set(
          name,
          globs.some((glob) => glob.test(name)),
        );
      return answers.get(name) ?? false;
    },
  };
}
