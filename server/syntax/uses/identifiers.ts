// Every identifier of one name in a source, with its role. It goes by syntax alone, and never resolves a name.
// The lexer says what is code, so that macro bodies and broken code count. The tree adds what only a parser knows.
import type { Node, QueryCapture } from 'web-tree-sitter';
import type { Role } from '../../protocol/results.ts';
import { BoundedMap } from '../../text/bounded-map.ts';
import { ordered } from '../../text/changes.ts';
import { contains, type Span } from '../../text/lines.ts';
import { inBatches, runsWhere } from '../../text/lists.ts';
import { runFor } from '../../text/turns.ts';
import { isTest, spanOf } from '../code/captures.ts';
import { declarationsAt, type Declaration } from '../code/declarations.ts';
import type { Names } from '../facts.ts';
import type { LexemeReader } from '../lexer/reader.ts';
import type { Analysis, Source } from '../source.ts';
import { readSource } from '../tokens.ts';
import { inSlices } from '../yielding.ts';
import { useRulesOf } from './rules.ts';
import { matchesAt, wholeWords } from './words.ts';

export interface Identifier extends Span {
  readonly role: Role;
  /** It follows a qualifier, or is a key or a label, and so is looked up in no scope: `a.save`, `{save: 1}`. */
  readonly member: boolean;
  /** Set when it is a key and a variable at once, as in `{save}`: the text that its longhand replaces. */
  readonly shorthand?: Span;
  /** The name of the attribute that the shorthand is: `bind:value`, or `total` for `{total}`. No rename changes it. */
  readonly attribute?: string;
  /** It is spelt `my-row` for `MyRow`. */
  readonly isKebab?: boolean;
}

export interface Occurrences {
  readonly identifiers: readonly Identifier[];
  /** The name as a whole word in strings, comments and prose, or anywhere in a file with no grammar. */
  readonly mentions: readonly Span[];
}

interface Captured extends Span {
  readonly name: string;
}

/** Words this near to one another, in characters, share one run of the query. */
const QUERY_GAP = 400;
/** So many words at most, since each is compared with all the run's captures. */
const QUERY_WORDS = 50;
/** More words than this are classified with other requests let in between. */
const MANY_WORDS = 500;
const REMEMBERED_NAMES = 8;

const remembered: Analysis<Map<string, Occurrences>> = { compute: () => new BoundedMap(REMEMBERED_NAMES) };

export function occurrencesOf(source: Source, name: string): Occurrences {
  const known = source.get(remembered);
  if (!known.has(name)) known.set(name, withKebabCase(source, name, findOccurrences(source, name)));
  return known.get(name)!;
}

function findOccurrences(source: Source, name: string): Occurrences {
  const words = wholeWords(source.text, name);
  if (words.length === 0 || !source.language.wasm) return { identifiers: [], mentions: words };
  const reader = readSource(source);
  const { tree } = source;
  const steps = (): Generator<void, Occurrences> => classify(source, reader, words);
  const sliced =
    tree && words.length > MANY_WORDS
      ? inSlices(source, `uses of ${name}`, () => source.whileHolding(tree, steps()))
      : undefined;
  return sliced ?? runFor(Infinity, steps()).value!;
}

function* classify(
  source: Source,
  reader: LexemeReader,
  words: readonly Span[],
): Generator<void, Occurrences> {
  const identifiers: Identifier[] = [];
  const mentions: Span[] = [];
  for (const run of runsWhere(words, (a, b) => b.from - a.to < QUERY_GAP)) {
    for (const batch of inBatches(run, QUERY_WORDS)) {
      const captures = capturesIn(source, { from: batch[0]!.from, to: batch.at(-1)!.to });
      for (const word of batch) {
        const around = captures.filter((capture) => contains(capture, word));
        const kind = kindOfWord(source, reader, word, around);
        if (kind === 'identifier') identifiers.push(identifierAt(source, reader, word, around));
        else if (kind === 'mention') mentions.push(word);
      }
      yield;
    }
  }
  return { identifiers, mentions };
}

export function kebabCase(name: string): string {
  return name.replace(/\B(?=[A-Z])/g, '-').toLowerCase();
}

/** Adds the tags and attributes that spell the name in kebab case. `<button>` may be no use of `Button`, so is a mention. */
function withKebabCase(source: Source, name: string, found: Occurrences): Occurrences {
  const spelling = kebabCase(name);
  if (spelling === name || !useRulesOf(source).kebabCase) return found;
  const { text } = source;
  const more = wholeWords(text, spelling).flatMap((word): Identifier[] => {
    const around = capturesIn(source, word).filter((capture) => contains(capture, word));
    const opens = around.some(({ name, from }) => name === 'kebab' && from === word.from);
    if (text[word.to] === '-' || !(opens || isDirected(text, word, around))) return [];
    return [{ ...identifierAt(source, readSource(source), word, around), isKebab: true }];
  });
  return spelling.includes('-')
    ? { ...found, identifiers: ordered([...found.identifiers, ...more]) }
    : { ...found, mentions: ordered([...found.mentions, ...more]) };
}

/** Whether a word is what a directive names: `fade`, and no other word, in `transition:fade|local`. */
function isDirected(text: string, word: Span, around: readonly Captured[]): boolean {
  const follows = ({ name, from }: Captured): boolean =>
    name === 'directive' && text.indexOf(':', from) + 1 === word.from;
  return text[word.to] !== '-' && around.some(follows);
}

/** Whether a span, such as a module's name in a string, lies in an import. */
export function isInImport(source: Source, span: Span): boolean {
  return capturesIn(source, span).some((capture) => capture.name === 'import' && contains(capture, span));
}

function capturesIn(source: Source, { from, to }: Span): Captured[] {
  const { tree } = source;
  const query = tree && useRulesOf(source).query;
  if (!query) return [];
  const range = { startPosition: source.pointAt(from), endPosition: source.pointAt(to) };
  const plain = ({ name, node }: QueryCapture): Captured => ({ name, ...spanOf(node) });
  return query.matches(tree.rootNode, range).flatMap(({ captures }) => captures.map(plain));
}

/** `other` is a keyword, or a part of a longer name such as `$save` or `save-all`. */
function kindOfWord(
  source: Source,
  reader: LexemeReader,
  word: Span,
  around: readonly Captured[],
): 'identifier' | 'mention' | 'other' {
  const { text, tree } = source;
  const rules = useRulesOf(source);
  const name = text.slice(word.from, word.to);
  const spellsName = (written: string): boolean =>
    written === name || written.replace(rules.sigil, '') === name;
  const isCaptured = (capture: string): boolean => around.some((each) => each.name === capture);
  const leaf = tree?.rootNode.descendantForIndex(word.from, word.to);
  const lexeme = reader.at(word.from)!;
  const isCode = lexeme.kind === 'word' && !lexeme.prose;
  if (leaf && rules.identifiers.has(leaf.type) && spellsName(text.slice(leaf.startIndex, leaf.endIndex))) {
    // Recovering from an error, the parser may read the inside of a string as code.
    if (isCode || !isInError(leaf)) return 'identifier';
  }
  if (isDirected(text, word, around)) return 'identifier';
  if (isCaptured('identifier') || (isCaptured('format') && matchesAt(rules.formatted, text, word.from)))
    return isInLongerName(source, word) ? 'other' : 'identifier';
  if (isCaptured('mention')) return 'mention';
  if (!isCode) return 'mention';
  if (!spellsName(lexeme.text)) return 'other';
  return leaf && isKeyword(leaf, rules.tokenLists) ? 'other' : 'identifier';
}

/** Where a name may hold hyphens, `save-all` is no use of `save`. */
function isInLongerName(source: Source, { from, to }: Span): boolean {
  const { text } = source;
  const { name } = useRulesOf(source);
  const startsOne = text[to] === '-' && name.test(text.slice(from, to + 2));
  return startsOne || (text[from - 1] === '-' && name.test(text.slice(from - 2, to)));
}

function isInError({ parent }: Node): boolean {
  return parent?.isError ?? false;
}

function isKeyword(leaf: Node, tokenLists: Names): boolean {
  return !leaf.isNamed && !isInError(leaf) && !tokenLists.has(leaf.parent?.type ?? '');
}

function identifierAt(
  source: Source,
  reader: LexemeReader,
  word: Span,
  around: readonly Captured[],
): Identifier {
  // A capture names a word when it ends there, so that `a.b.save` may be captured whole.
  const isNamed = (capture: string): boolean =>
    around.some(({ name, to }) => name === capture && to === word.to);
  const attribute = around.find(({ name }) => name === 'shorthand-attribute');
  const shorthand = attribute ?? around.find(({ name }) => name === 'shorthand');
  const attributeName = around.find(({ name }) => name === 'directive') ?? word;
  const roleOf = (): Role => {
    if (around.some(({ name }) => name === 'import')) return 'import';
    if (isNamed('declaration') || declarationNamedAt(source, word)) return 'declaration';
    return isNamed('call') || source.text[word.to] === '(' ? 'call' : 'reference';
  };
  return {
    ...word,
    role: roleOf(),
    member: !shorthand && (isNamed('member') || isQualified(reader, word)),
    shorthand: shorthand && { from: shorthand.from, to: shorthand.to },
    attribute: attribute && source.text.slice(attributeName.from, attributeName.to),
  };
}

export function isQualified(reader: LexemeReader, { from }: Span): boolean {
  const before = reader.previousCode(from);
  return (
    before !== undefined && (reader.language.lexicon.calls?.members.split(' ').includes(before.text) ?? false)
  );
}

/** The outline's declaration whose name ends with this word. */
export function declarationNamedAt(source: Source, word: Span): Declaration | undefined {
  return declarationsAt(source, word.from).findLast(
    ({ name, kind, nameAt, extends: extended }) =>
      !extended &&
      !isTest({ kind }) &&
      nameAt <= word.from &&
      name.endsWith(source.text.slice(nameAt, word.to)),
  );
}

/** Whether a declaration's name is an identifier. A test's title, a quoted key and an operator are none. */
export function hasIdentifier(source: Source, { nameAt }: Declaration, name: string): boolean {
  return occurrencesOf(source, name).identifiers.some(
    (identifier) =>
      identifier.role === 'declaration' && declarationNamedAt(source, identifier)?.nameAt === nameAt,
  );
}
