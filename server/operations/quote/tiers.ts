// Tries the tiers in order. The first with any match decides.
import type { Tier } from '../../protocol/results.ts';
import type { Source } from '../../syntax/source.ts';
import { opensLine } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { readingsOf } from './damage.ts';
import { findExact } from './exact.ts';
import { endsLine, widen, type Fit, type TierMatch, type Reading } from './quote.ts';
import { findByTokens } from './tokens.ts';
import { findByTypography, straightened, withoutLookalikes } from './typography.ts';
import { findByWhitespace } from './whitespace.ts';

export const tiers: readonly Tier[] = ['exact', 'whitespace', 'typography', 'tokens'];

/** `last` is the most forgiving tier to try. */
export function findFits(source: Source, written: Reading, scope: Span, last: Tier = 'tokens'): Fit[] {
  const exact = findExact(source, written, scope);
  if (exact.length > 0) return exact.map(({ from, to }) => ({ from, to, tier: 'exact', reading: written }));

  const spaced = findByWhitespace(source, written, scope);
  if (spaced.length > 0 || last === 'whitespace') return fitsOf(source, spaced, 'whitespace', written);

  const readings = readingsOf(source, written);
  for (const reading of readings) {
    const places = findByTypography(source, reading, scope);
    if (places.length > 0) return fitsOf(source, places, 'typography', reading);
  }
  for (const reading of last === 'tokens' ? readings : []) {
    const plain = straightened(reading);
    for (const tried of plain.oldText === reading.oldText ? [reading] : [reading, plain]) {
      const places = findByTokens(source, tried, scope);
      if (places.length > 0) return fitsOf(source, places, 'tokens', reading);
    }
  }
  return [];
}

function fitsOf(source: Source, places: readonly TierMatch[], tier: Tier, reading: Reading): Fit[] {
  const { text } = source;
  // A quote of several lines means whole lines, if it fits any.
  const whole = places.filter(({ from, to }) => opensLine(text, from) && endsLine(text, to));
  const meant = whole.length > 0 && reading.oldText.trim().includes('\n') ? whole : places;
  return meant.map((place) => ({
    ...place,
    ...widen(text, place, reading.oldText),
    tier,
    reading: tier === 'whitespace' ? reading : withoutLookalikes(source, reading, place),
  }));
}
