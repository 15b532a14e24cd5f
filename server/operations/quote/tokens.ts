// The tokens tier: the same program, however a formatter has laid it out and whatever its comments say.
import type { Dialect } from '../../syntax/dialect.ts';
import type { Source } from '../../syntax/source.ts';
import { tokensIn, type Token } from '../../syntax/tokens.ts';
import { deadline } from '../../text/deadline.ts';
import { blanksBefore, opensLine } from '../../text/indent.ts';
import { limits } from '../../text/limits.ts';
import { Lines, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import { levelsAgree, type IndentPair } from './depth.ts';
import { triviaAgrees } from './trivia.ts';
import { dialectOf, edgesAgree, type LineLink, type TierMatch, type Reading } from './quote.ts';
import { commentsOf, unitsOf, wordingOf, type Bracket, type Unit } from './units.ts';
import { rarest, windowsAround } from './windows.ts';

/** How much text before a match is read for the brackets around it, and how much longer than its quote it may be. */
const CONTEXT = 3000;
/** How many tokens in a row are looked for by their text, before any of the file is read as tokens. */
const PROBED = 10;

const DOCSTRING = `[rRuU]?["']{3}`;

const reachOf = (length: number): number => 4 * length + CONTEXT;

function unitsAround(source: Source, dialect: Dialect, span: Span): Unit[] {
  const { text, language } = source;
  // Only the whole of a text shows which of its fences open a block.
  const from =
    dialect.breaks === 'wrap' ? lastFenceOutside(text, span.from) : Math.max(0, span.from - CONTEXT);
  const tokens = tokensIn(source, { from, to: Math.min(text.length, span.to + CONTEXT) });
  return unitsOf(text, language, dialect, { tokens, from: Math.min(from, tokens[0]?.from ?? from) });
}

/** The start of the fenced block that holds an offset, or else of the offset's paragraph. */
function lastFenceOutside(text: string, offset: number): number {
  const fences = [...text.slice(0, offset).matchAll(/^[ \t]*(?:```|~~~)/gm)];
  return fences.length % 2 === 1 ? fences.at(-1)!.index : text.lastIndexOf('\n', offset - 1) + 1;
}

export function findByTokens(source: Source, reading: Reading, scope: Span): TierMatch[] {
  const dialect = dialectOf(source);
  const quote = dialect && unitsOf(reading.oldText, source.language, dialect);
  if (!quote || quote.length === 1) return [];
  const count = quote.length - 1;
  const tick = deadline(limits.patternMs, 'Comparing tokens');
  const places: TierMatch[] = [];
  for (const window of windowsFor(source, quote, scope)) {
    const file = unitsAround(source, dialect, window);
    for (let start = unitAt(file, window.from); start + count < file.length; start++) {
      if (file[start + count - 1]!.to > window.to || places.length > limits.matches) break;
      let same = 0;
      while (same < count && file[start + same]!.key === quote[same]!.key) same++;
      if (same > PROBED) tick();
      if (same < count) continue;
      const real = file.slice(start, start + count + 1);
      const place = innerTriviaAgrees(dialect, real, quote) && placeOf(source, dialect, reading, real, quote);
      if (place && edgesAgree(source.text, place, reading)) places.push(place);
    }
  }
  const faithful = places.filter(({ otherComments }) => !otherComments);
  return faithful.length > 0 ? faithful : places;
}

/** The stretches that hold a run of tokens around the quote's rarest word. */
function windowsFor(source: Source, quote: readonly Unit[], scope: Span): Span[] {
  const { text } = source;
  const { lexicon } = source.language;
  const isLiteral = ({ kind, key }: Unit): boolean => kind !== 'string' && /^[!#-&(-,.-~]+$/.test(key);
  const words = quote.filter((unit) => unit.kind === 'word' && isLiteral(unit)).map(({ key }) => key);
  const anchor = rarest(source, words, scope);
  if (!anchor) return [scope];
  if (anchor.hits.length === 0) return [];
  const at = quote.findIndex(({ key }) => key === anchor.literal);
  let first = at;
  let last = at;
  while (last - first < PROBED && isLiteral(quote[last + 1]!)) last++;
  while (last - first < PROBED && first > 0 && isLiteral(quote[first - 1]!)) first--;
  while (quote[first]!.kind !== 'word') first++;
  // What may open a comment ends the probe: only tokens can tell what follows it.
  const literal = (key: string): string => key.replace(/\W/g, '\\$&');
  const openers = [...lexicon.lineComments, ...lexicon.blockComments.map(([open]) => open), '#']
    .map(literal)
    .concat(DOCSTRING);
  const probe = quote
    .slice(first, last + 1)
    .map(({ key }) => literal(key))
    .reduceRight((rest, key) => `${key}[\\s,;\\\\\`]*(?:${openers.join('|')}|${rest})`);
  const hits = [...text.slice(scope.from, scope.to).matchAll(new RegExp(probe, 'g'))].map(
    ({ index }) => scope.from + index,
  );
  return windowsAround(hits, reachOf(quote.at(-1)!.to), scope);
}

/** The index of the first unit that starts at or after an offset. */
function unitAt(units: readonly Unit[], offset: number): number {
  const before = countWhile(units, ({ from }) => from < offset);
  return Math.min(before, units.length - 1);
}

function innerTriviaAgrees(dialect: Dialect, real: readonly Unit[], quote: readonly Unit[]): boolean {
  for (let i = 1; i < quote.length - 1; i++) {
    if (!triviaAgrees(dialect, { before: real[i - 1]!, after: real[i]! }, quote[i]!)) return false;
  }
  return true;
}

function placeOf(
  source: Source,
  dialect: Dialect,
  { oldText }: Reading,
  real: readonly Unit[],
  quote: readonly Unit[],
): TierMatch | undefined {
  const from = startOf(source, real[0]!, quote[0]!);
  const to = endOf(source, dialect, real.at(-2)!, real.at(-1)!, quote.at(-1)!);
  if (from === undefined || to === undefined) return undefined;
  if (source.language.indentMatters && !levelsAgree(levelsOf(source, oldText, real, quote))) return undefined;
  const inside = commentsOf(real)
    .filter((comment) => comment.to > from && comment.from < to)
    .map((comment) => ({ text: source.text.slice(Math.max(from, comment.from), Math.min(to, comment.to)) }));
  const otherComments = wordingOf(inside) !== wordingOf(commentsOf(quote));
  // If the file has the quote's first or last comment elsewhere, the quote may mean that other place.
  const misplaced = ({ text }: { text: string }): boolean =>
    !source.text.slice(from, to).includes(text.trim()) &&
    /\w/.test(text) &&
    source.text.includes(text.trim());
  if (otherComments && [...quote[0]!.comments, ...quote.at(-1)!.comments].some(misplaced)) return undefined;
  return { from, to, links: linksOf(new Lines(oldText), real, quote), otherComments };
}

/** The match takes in as many of the comments above it as the quote opens with. */
function startOf({ text }: Source, real: Unit, quoted: Unit): number | undefined {
  if (quoted.marks !== '') {
    return real.marks === quoted.marks && real.comments.length === 0
      ? text.lastIndexOf(real.marks[0]!, real.marksEnd - real.marks.length)
      : undefined;
  }
  if (quoted.comments.length === 0) return real.from;
  const own = real.comments.filter(({ from }) => from >= real.marksEnd);
  const above = own.filter(({ from }) => opensLine(text, from)).slice(-quoted.comments.length);
  const same = [...above.slice(0, 1), ...own.toReversed()]
    .map((comment) => partOf(comment, quoted.comments[0]!, 'tail'))
    .find(Boolean);
  return (same ?? above[0] ?? real).from;
}

/** The match takes in the separators that the quote ends with or could have, and its closing comments. */
function endOf({ text }: Source, dialect: Dialect, last: Unit, next: Unit, quoted: Unit): number | undefined {
  const closed = quoted.marks !== '' || quoted.breaks > 0;
  // The quote says nothing of the space after it, nor of a line break after its last separator.
  const ending = { ...quoted, spaced: next.spaced, breaks: next.key === '' ? 1 : next.breaks };
  const after = next.key === '' ? { ...next, breaks: 1 } : next;
  const agrees = triviaAgrees(dialect, { before: last, after }, ending);
  if (closed && !agrees) return undefined;
  const to = agrees && (closed || next.marks === ';') ? next.marksEnd : last.to;
  if (quoted.comments.length === 0) {
    const [comment] = next.comments;
    const trails = quoted.breaks > 0 && comment && !text.slice(to, comment.from).includes('\n');
    return trails ? Math.max(to, comment.to) : to;
  }
  if (!agrees) return undefined;
  const below = next.comments.slice(0, quoted.comments.length).slice(-1);
  const same = [...below, ...next.comments]
    .map((comment) => partOf(comment, quoted.comments.at(-1)!, 'head'))
    .find(Boolean);
  return Math.max(next.marksEnd, (same ?? below[0])?.to ?? 0);
}

/** The part of a comment that a quote holds: its first lines (`head`), its last (`tail`), or all. */
function partOf(comment: Token, quoted: Token, end: 'head' | 'tail'): Span | undefined {
  const count = quoted.text.trimEnd().split('\n').length;
  const lines = comment.text.split('\n');
  const text = (end === 'head' ? lines.slice(0, count) : lines.slice(-count)).join('\n').trim();
  if (wordingOf([{ text }]) !== wordingOf([{ text: quoted.text }])) return undefined;
  const from = end === 'head' ? comment.from : comment.from + comment.text.lastIndexOf(text);
  return { from, to: from + text.length };
}

/** The depths of the lines that start a statement. */
function levelsOf(
  { text, lines }: Source,
  oldText: string,
  real: readonly Unit[],
  quote: readonly Unit[],
): IndentPair[] {
  const quoted = new Lines(oldText);
  const indent = (within: string, at: number): string => within.slice(blanksBefore(within, at), at);
  return quote.slice(0, -1).flatMap((unit, i) => {
    const counterpart = real[i]!;
    if (i > 0 && (unit.breaks === 0 || counterpart.breaks === 0 || counterpart.bracket)) return [];
    const start = i > 0 ? counterpart.from : lines.start(lines.numberAt(counterpart.from));
    const own = i > 0 ? indent(text, start) : /^[ \t]*/.exec(text.slice(start, counterpart.from))![0];
    return [{ line: quoted.numberAt(unit.from) - 1, quoted: indent(oldText, unit.from), real: own }];
  });
}

/** Cuts the match wherever both sides start a line with the same token. */
function linksOf(lines: Lines, real: readonly Unit[], quote: readonly Unit[]): LineLink[] {
  const links: LineLink[] = [];
  let first = 0;
  for (let i = 1; i < quote.length; i++) {
    if (i < quote.length - 1 && (quote[i]!.breaks === 0 || real[i]!.breaks === 0)) continue;
    links.push({
      quoted: lines.covering({ from: quote[first]!.from, to: quote[i - 1]!.to }),
      real: { from: real[first]!.from, to: real[i - 1]!.to },
    });
    first = i;
  }
  return links;
}

/** Whether `written`, in place of a span of the file, is the program that `meant` would be there. */
export function sameProgram(source: Source, span: Span, written: string, meant: string): boolean {
  const dialect = dialectOf(source)!;
  const file = unitsAround(source, dialect, {
    ...span,
    from: Math.max(0, span.from - reachOf(span.to - span.from)),
  });
  const around = file[unitAt(file, span.from)]!.bracket;
  const next = file[unitAt(file, span.to)]!;
  const rest = source.text.slice(span.to, next.to);
  const read = (text: string): Unit[] => {
    const bracket: Bracket | undefined = around && { ...around };
    return unitsOf(text + rest, source.language, dialect, { bracket });
  };
  const real = read(written);
  const quote = read(meant);
  const ended = (unit: Unit): Unit => ({ ...unit, breaks: 1, spaced: true });
  return (
    real.length === quote.length &&
    real.every(({ key }, i) => key === quote[i]!.key) &&
    real[0]!.marks === quote[0]!.marks &&
    innerTriviaAgrees(dialect, real, quote) &&
    (real.length < 2 ||
      triviaAgrees(dialect, { before: real.at(-2)!, after: ended(real.at(-1)!) }, ended(quote.at(-1)!)))
  );
}
