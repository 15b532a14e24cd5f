// Narrows a search to the stretches of a file around a literal that every match must hold.
import type { Source } from '../../syntax/source.ts';
import { inSlices } from '../../syntax/yielding.ts';
import type { Span } from '../../text/lines.ts';
import { STEP_BYTES } from '../../text/turns.ts';

/** How many of a quote's literals are counted, the longest first. */
const COUNTED = 16;

interface Anchor {
  readonly literal: string;
  readonly hits: readonly number[];
}

/** The literal that stands least often in a scope, and where. Nothing, if there are none to choose from. */
export function rarest(source: Source, literals: readonly string[], scope: Span): Anchor | undefined {
  const counted = [...new Set(literals)].sort((a, b) => b.length - a.length).slice(0, COUNTED);
  return inSlices(source, `rarest ${scope.from} ${scope.to} ${counted.join(' ')}`, function* () {
    let best: Anchor | undefined;
    for (const literal of counted) {
      const most = best?.hits.length ?? Infinity;
      const hits = yield* hitsOf(source.text, literal, scope, most);
      if (hits.length < most) best = { literal, hits };
      if (hits.length <= 1) break;
    }
    return best;
  });
}

/** Where a literal stands in a scope, up to `most` times. */
function* hitsOf(text: string, literal: string, scope: Span, most: number): Generator<void, number[]> {
  const hits: number[] = [];
  for (let from = scope.from; from < scope.to && hits.length < most; from += STEP_BYTES) {
    const part = text.slice(from, Math.min(scope.to, from + STEP_BYTES + literal.length - 1));
    for (let at = part.indexOf(literal); at >= 0 && hits.length < most; at = part.indexOf(literal, at + 1))
      hits.push(from + at);
    yield;
  }
  return hits;
}

/** The stretches within `margin` of any hit, in order and apart. */
export function windowsAround(hits: readonly number[], margin: number, scope: Span): Span[] {
  const windows: Span[] = [];
  for (const hit of hits) {
    const from = Math.max(scope.from, hit - margin);
    const joined = from <= (windows.at(-1)?.to ?? -1) ? windows.pop() : undefined;
    windows.push({ from: joined?.from ?? from, to: Math.min(scope.to, hit + margin) });
  }
  return windows;
}
