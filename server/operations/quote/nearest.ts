// The places most like a quote that matched nowhere. One pass over the file, then a close look at a few.
import type { Source } from '../../syntax/source.ts';
import { overlaps } from '../../text/changes.ts';
import { withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { piecesOf, similarityOf } from './likeness.ts';
import { likeliestWindows } from './n-grams.ts';
import type { Reading } from './quote.ts';
import { fold } from './typography.ts';

export interface NearMatch extends Span {
  readonly similarity: number;
}

/** Each end of a long quote is aligned by this many pieces. */
const END_PIECES = 120;

/** Best first. Each runs from its first non-blank character to its last. */
export function nearestPlaces(source: Source, reading: Reading, scope: Span): NearMatch[] {
  const { text } = source;
  const quote = fold(reading.oldText);
  const placeNear = (window: Span, within: Span): NearMatch => {
    const span = wholeLinesIfQuoted(source, reading, align(text, quote, window, within));
    return { ...span, similarity: similarityOf(quote, fold(text.slice(span.from, span.to))) };
  };
  const places = ranked(likeliestWindows(source, quote, scope).map((window) => placeNear(window, scope)));
  const [best] = places;
  if (!best) return [];
  // A second likely place right beside the best falls in the same window, so look on both sides.
  const above = placeNear(
    { from: best.from - quote.length, to: best.from },
    { from: scope.from, to: best.from },
  );
  const below = placeNear({ from: best.to, to: best.to + quote.length }, { from: best.to, to: scope.to });
  return ranked([...places, above, below]);
}

/** Of places that overlap, only the best. */
export function ranked(places: readonly NearMatch[]): NearMatch[] {
  const kept: NearMatch[] = [];
  for (const place of places.toSorted((a, b) => b.similarity - a.similarity || a.from - b.from)) {
    if (place.from < place.to && !kept.some((better) => overlaps(better, place))) kept.push(place);
  }
  return kept;
}

interface AlignedWord extends Span {
  readonly key: string;
  readonly startsLine: boolean;
}

function wordsOf(text: string, span: Span): AlignedWord[] {
  const words: AlignedWord[] = [];
  let { from } = span;
  let startsLine = from === 0;
  for (const piece of piecesOf(text.slice(from, span.to))) {
    if (piece.trim() !== '') {
      words.push({ from, to: from + piece.length, key: piece === "'" ? '"' : fold(piece), startsLine });
      startsLine = false;
    } else startsLine ||= piece === '\n';
    from += piece.length;
  }
  return words;
}

/** The span around a window that the quote turns into most cheaply. */
function align(text: string, quote: string, window: Span, scope: Span): Span {
  const keys = wordsOf(quote, { from: 0, to: quote.length }).map(({ key }) => key);
  const margin = Math.min(quote.length, 1500) + 80;
  const near = (from: number, to: number): AlignedWord[] =>
    wordsOf(text, { from: Math.max(scope.from, from - margin), to: Math.min(scope.to, to + margin) });
  if (keys.length <= 2 * END_PIECES) return bestAlignment(keys, near(window.from, window.to));
  const { from } = bestAlignment(keys.slice(0, END_PIECES), near(window.from, window.from + 500));
  const { to } = bestAlignment(keys.slice(-END_PIECES), near(window.to - 500, window.to));
  return { from, to: Math.max(from, to) };
}

const COST = { changed: 5, invented: 5, leftOut: 1, ragged: 7 };

/** Semi-global alignment: edit distance with both ends free. An end that does not match costs less at a line's edge. */
function bestAlignment(keys: readonly string[], words: readonly AlignedWord[]): Span {
  const count = words.length;
  const isEdge = (j: number): boolean => words[j]?.startsLine ?? true;
  const costs = Int32Array.from({ length: count + 1 }, (_, j) =>
    isEdge(j) || words[j]!.key === keys[0] ? 0 : COST.ragged,
  );
  const starts = Int32Array.from(costs, (_, j) => j);
  const nextCosts = new Int32Array(count + 1);
  const nextStarts = new Int32Array(count + 1);
  for (const key of keys) {
    nextCosts[0] = costs[0]! + COST.invented;
    nextStarts[0] = 0;
    for (let j = 1; j <= count; j++) {
      const paired = costs[j - 1]! + (words[j - 1]!.key === key ? 0 : COST.changed);
      const invented = costs[j]! + COST.invented;
      const leftOut = nextCosts[j - 1]! + COST.leftOut;
      const least = Math.min(paired, invented, leftOut);
      nextCosts[j] = least;
      if (least === paired) nextStarts[j] = starts[j - 1]!;
      else nextStarts[j] = least === invented ? starts[j]! : nextStarts[j - 1]!;
    }
    costs.set(nextCosts);
    starts.set(nextStarts);
  }
  let best = 0;
  let least = Infinity;
  for (let j = 1; j <= count; j++) {
    const cost = costs[j]! + (isEdge(j) || words[j - 1]!.key === keys.at(-1) ? 0 : COST.ragged);
    if (starts[j]! < j && (cost < least || (cost === least && starts[j] === starts[best]))) {
      best = j;
      least = cost;
    }
  }
  return best === 0 ? { from: 0, to: 0 } : { from: words[starts[best]!]!.from, to: words[best - 1]!.to };
}

function wholeLinesIfQuoted({ text, lines }: Source, { oldText, edges }: Reading, span: Span): Span {
  if (span.from === span.to) return span;
  const core = withoutBlanks(oldText);
  const whole = withoutBlanks(text, lines.around(span));
  const reach = Math.max(200, oldText.length);
  const starts = (edges !== undefined || core.from > 0) && span.from - whole.from < reach;
  const ends = oldText.includes('\n', core.to) && whole.to - span.to < reach;
  return { from: starts ? whole.from : span.from, to: ends ? whole.to : span.to };
}
