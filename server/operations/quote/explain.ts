// Says why a quote matched nowhere, and what the next try needs.
import { field, joined, phrase, say, type Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { overlaps } from '../../text/changes.ts';
import { blanksBefore, opensLine } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { oneTokenOff, resultsOf, tookItsPlace } from './applied.ts';
import { lineRange } from '../listing.ts';
import { Refusal, type Candidate } from '../refusal.ts';
import { readingsOf } from './damage.ts';
import {
  absentName,
  outlineHint,
  declarationsMeant,
  declaresAnother,
  missesDeclaration,
  symbolFor,
  type NamedSpan,
} from './declaration.ts';
import { differenceOf } from './difference.ts';
import { likeliestPlace } from './likeliest.ts';
import { isNear, NEAR, similarityOf } from './likeness.ts';
import { nearestPlaces, ranked, type NearMatch } from './nearest.ts';
import type { Reading } from './quote.ts';
import { fold } from './typography.ts';

export interface QuoteMiss {
  /** What the quote is called in a message. */
  readonly subject: Message;
  readonly written: Reading;
  /** Absent unless the edit replaces the quote. */
  readonly newText?: string;
  readonly all?: boolean;
  readonly scope: Span;
}

/** Below this, a place shares little more with the quote than any code would. */
const RESEMBLES = 0.5;
const LONG_QUOTE_LINES = 4;
const MAX_RIVALS = 200;

export function explainMiss(source: Source, miss: QuoteMiss): Refusal {
  const { subject, scope } = miss;
  const { reading, places: nearest } = nearestReading(source, miss.written, scope);
  const { oldText } = reading;
  const newText = miss.newText === undefined ? undefined : reading.mend(miss.newText);
  const results = newText === undefined ? [] : resultsOf(source, reading, newText, scope);
  const at = results[0] && lineRange(source.lines.covering(results[0]));
  const rivals = rivalsOf(source, oldText, results, scope);
  const alike = ranked([...nearest, ...rivals]);
  if (at && rivals.length === 0 && isApplied(source, oldText, newText!, results, alike[0], miss.all)) {
    return new Refusal(
      'already-applied',
      say`${subject} is gone, and the new text already stands at ${at}.`,
      {
        advice: 'If the edit was made, go on. If old and new were swapped, swap them back.',
      },
    );
  }

  const places = alike.filter((place) => !missesDeclaration(source, oldText, place, scope));
  const similarity = places[0]?.similarity ?? 0;
  const long = oldText.trim().split('\n').length >= LONG_QUOTE_LINES;
  const named = similarity < NEAR ? declarationsMeant(source, oldText, scope) : [];
  const invented = named.length > 0;
  const symbol = long || invented ? symbolFor(source, oldText, scope) : undefined;
  const candidates = invented ? named.slice(0, 2).map(shown) : placesToShow(source, oldText, places, scope);
  const isUnlike = similarity < RESEMBLES;
  const advice = [
    results.length === 1 && `The new text stands at ${at}: was the edit made, or are old and new swapped?`,
    symbol &&
      say`To replace all of ${symbol} without quoting it, ${phrase('replaceSymbol', say`send {${field('symbol', symbol)}, ${field('newText')}: …}`, { symbol })}.`,
    !invented && similarity < NEAR && whatTheFileHas(source, oldText),
  ];
  const where = describeScope(source, scope);
  const problem = invented
    ? say`${subject} is not ${where}. It names ${named[0]!.name}, which reads otherwise.`
    : say`${subject} is not ${where}${isUnlike ? ', and nothing there is like it' : ''}.`;
  return new Refusal('not-found', problem, { candidates, advice: joined(advice, ' ') });
}

function whatTheFileHas(source: Source, oldText: string): string {
  const absent = absentName(source, oldText);
  const hint = outlineHint(source) ?? 'Read the file again, and quote it as it stands.';
  return absent ? `The quote declares ${absent}, a name that is nowhere in this file. ${hint}` : hint;
}

/** Other places that the quote is as near to as to its result. With one, the edit may not have been made. */
function rivalsOf(source: Source, oldText: string, results: readonly Span[], scope: Span): NearMatch[] {
  if (results.length === 0) return [];
  return oneTokenOff(source, oldText, scope)
    .slice(0, MAX_RIVALS)
    .filter((place) => !results.some((result) => overlaps(result, place)))
    .map((place) => ({
      ...place,
      similarity: similarityOf(oldText, source.text.slice(place.from, place.to)),
    }))
    .filter(({ similarity }) => similarity >= RESEMBLES);
}

function shown({ from, to, path }: NamedSpan): Candidate {
  return { from, to, label: path, shownOnly: true };
}

/** The places most like the quote. If none is near, the code that it most likely means is shown too. */
function placesToShow(
  source: Source,
  oldText: string,
  places: readonly NearMatch[],
  scope: Span,
): Candidate[] {
  const least = Math.max(RESEMBLES, (places[0]?.similarity ?? 0) - 0.15);
  const alike = places
    .filter(({ similarity }) => similarity >= least)
    .slice(0, 3)
    .map((place) => {
      const real = source.text.slice(place.from, place.to);
      const isFar = place.similarity < NEAR && !isNear(oldText, real);
      return {
        ...candidateOf(source, oldText, place),
        shownOnly: isFar || declaresAnother(source, oldText, real),
      };
    });
  const likeliest = alike.every(({ shownOnly }) => shownOnly) && likeliestPlace(source, oldText, scope);
  if (!likeliest) return alike;
  return [...alike.slice(0, 1).filter((place) => !overlaps(place, likeliest)), likeliest];
}

function describeScope({ text, lines }: Source, scope: Span): string {
  return scope.to - scope.from < text.length ? `in ${lineRange(lines.covering(scope))}` : 'in the file';
}

function isApplied(
  { text }: Source,
  oldText: string,
  newText: string,
  results: readonly Span[],
  best: NearMatch | undefined,
  all = false,
): boolean {
  const samePlace = best !== undefined && results.some((result) => overlaps(result, best));
  if (results.length > 1 && !all && !(samePlace && newText.trim().includes('\n'))) return false;
  return tookItsPlace(oldText, newText, best && text.slice(best.from, best.to), samePlace);
}

/** The reading of the quote that comes closest to the file, with the places that it comes close to. */
function nearestReading(
  source: Source,
  written: Reading,
  scope: Span,
): { reading: Reading; places: NearMatch[] } {
  const readings = readingsOf(source, written);
  return [...new Set([written, readings.at(-1)!])]
    .map((reading) => ({ reading, places: nearestPlaces(source, reading, scope) }))
    .reduce((a, b) => ((b.places[0]?.similarity ?? 0) > (a.places[0]?.similarity ?? 0) ? b : a));
}

/** The reading of the quote that comes closest to a place. */
export function readingFor(source: Source, written: Reading, { from, to }: Span): Reading {
  const real = fold(source.text.slice(from, to));
  return readingsOf(source, written)
    .map((reading) => ({ reading, score: similarityOf(fold(reading.oldText), real) }))
    .reduce((a, b) => (b.score > a.score ? b : a)).reading;
}

export function candidateOf({ text }: Source, oldText: string, { from, to }: Span): Candidate {
  const indented = /^[ \t\n]/.test(oldText) && opensLine(text, from);
  const real = text.slice(indented ? blanksBefore(text, from) : from, to);
  const similarity = Math.floor(similarityOf(fold(oldText), fold(real)) * 1000) / 1000;
  return { from, to, similarity, diff: differenceOf(oldText, real) };
}
