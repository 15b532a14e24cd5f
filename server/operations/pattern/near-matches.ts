// Counts the places that a pattern nearly matches, and says how to include them.
import { field, filePath, say, type Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import type { Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { clip } from '../listing.ts';
import type { PassedOver } from '../passed-over.ts';
import { Refusal } from '../refusal.ts';
import { ELLIPSIS } from './fragment.ts';
import { compilePattern, type Pattern } from './pattern.ts';
import { search, type Found } from './search.ts';

const PATTERN_WIDTH = 80;
/** What may stand between a called name and its brackets, and the same as a pattern. */
const BEFORE_ARGUMENTS = [
  { mark: '<', spelling: `<${ELLIPSIS}>`, what: 'with type arguments' },
  { mark: '::<', spelling: `::<${ELLIPSIS}>`, what: 'with type arguments' },
  { mark: '?.(', spelling: '?.', what: 'with ?.' },
];

interface NearMatch {
  readonly at: number;
  /** What is counted, in the singular, and the words after it. */
  readonly noun: string;
  readonly what: string;
  readonly way: Message;
}

export function countNearMatches(
  source: Source,
  pattern: Pattern,
  scope: Span,
  found: Found,
  passedOver: PassedOver,
): void {
  const near = [
    ...found.members.map((at) => memberCall(source, pattern, at)),
    ...found.cuts.map((at) => ({
      at,
      noun: 'place',
      what: 'where the tokens are part of a longer operand',
      way: say`Add the rest of the operand, or use ${field('oldText')}`,
    })),
    ...decoratedCalls(source, pattern, scope),
    ...shorterLists(source, pattern, scope, found),
  ];
  for (const { at, noun, what, way } of near) {
    const place = say`${filePath(source.path)}:${source.lines.numberAt(at)}`;
    passedOver.add(
      JSON.stringify([what, way]),
      (count) => say`Passed over ${counted(count, noun)} ${what}, such as ${place}. ${way}.`,
    );
  }
}

function use(pattern: string): Message {
  return say`To match such, use ${field('pattern', clip(pattern.trim(), PATTERN_WIDTH))}`;
}

function memberCall(source: Source, { fragment }: Pattern, at: number): NearMatch {
  const mark = readSource(source)
    .previousCode(at)!
    .text.replace(/^[?&](?=\.$)/, '');
  return { at, noun: 'call', what: 'of a member', way: use(mark + fragment.text.trim()) };
}

function decoratedCalls(source: Source, { call, parts, fragment }: Pattern, scope: Span): NearMatch[] {
  if (call === undefined) return [];
  const name = parts[call - 1]!;
  const marks = marksAfter(source.text, name.text);
  return BEFORE_ARGUMENTS.flatMap(({ mark, spelling, what }) => {
    if (!marks.has(mark)) return [];
    const text = fragment.text.slice(0, name.to) + spelling + fragment.text.slice(name.to);
    const other = compilePattern(text, source.language);
    if (other instanceof Refusal) return [];
    const reader = readSource(source);
    // A declaration has type parameters too, but a body or a return type follows it.
    const isCall = ({ to }: Span): boolean => !/^(?:[{:]|->)$/.test(reader.nextCode(to)?.text ?? '');
    return search(source, other, scope)
      .matches.filter(isCall)
      .map(({ from }) => ({ at: from, noun: 'call', what, way: use(text) }));
  });
}

function marksAfter(text: string, name: string): Set<string> {
  const marks = new Set<string>();
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
    for (const { mark } of BEFORE_ARGUMENTS) if (text.startsWith(mark, at + name.length)) marks.add(mark);
  return marks;
}

/** `f(…, x)` needs an item before `x`, and so passes over `f(x)`. */
function shorterLists(source: Source, pattern: Pattern, scope: Span, found: Found): NearMatch[] {
  const { parts, wildcards } = pattern;
  const isBesideItem = (index: number, side: number): boolean =>
    parts[index + side]?.text === ',' &&
    parts[index + 2 * side]?.wild === false &&
    /^[([{,)\]}]$/.test(parts[index - side]?.text ?? '');
  const listed = wildcards.filter((index) => isBesideItem(index, 1) || isBesideItem(index, -1));
  if (listed.every((index) => pattern.optional?.has(index))) return [];
  const where = Object.fromEntries(listed.map((index) => [wildcards.indexOf(index) + 1, { optional: true }]));
  const starts = new Set(found.matches.map(({ from }) => from));
  return search(source, { ...pattern, optional: new Set(listed) }, scope)
    .matches.filter(({ from }) => !starts.has(from))
    .map(({ from }) => ({
      at: from,
      noun: 'list',
      what: 'with no item for a …',
      way: say`To match such, add ${field('where', where)}`,
    }));
}

/** Advice for a pattern that finds nothing, and has the wildcard of another tool. */
export function wildcardHint(pattern: string): string | undefined {
  const foreign = /\$\$\$\w*|:\[\[?\w+\]?\]|\.\.\.(?![\w$([{])|(?<![\w$])\$[A-Z_][A-Z\d_]*\b/.exec(
    pattern,
  )?.[0];
  return (
    foreign &&
    `\`${foreign}\` is matched as code. The wildcard is the one character ${ELLIPSIS} (U+2026), outside quotes.`
  );
}
