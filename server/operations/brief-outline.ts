// A file's outline on one line, for a refusal that has no candidate to offer.
import type { Source } from '../syntax/source.ts';
import type { Span } from '../text/lines.ts';
import { clip, estimateTokens } from './listing.ts';

/** Where a symbol was not found, names are the answer. After a missed quote they are a hint, and get less room. */
const STYLES = {
  answer: {
    entry: (path: string, line: number): string => `${clip(path, 80)} (${line})`,
    cost: (entry: string): number => estimateTokens(entry) + 1,
    budget: 250,
    beforeRest: ' and',
  },
  hint: {
    entry: (path: string, line: number): string => `${clip(path, 60)} ${line}`,
    cost: (entry: string): number => entry.length + 2,
    budget: 420,
    beforeRest: ', and',
  },
};

/** The items' paths with their first lines, in the order given, for as long as the budget lasts. */
export function briefOutline<T extends Span>(
  { lines }: Source,
  items: readonly T[],
  pathOf: (item: T) => string,
  style: keyof typeof STYLES,
): string {
  const { entry, cost, budget, beforeRest } = STYLES[style];
  const shown: string[] = [];
  let left = budget;
  for (const item of items) {
    const text = entry(pathOf(item), lines.numberAt(item.from));
    left -= cost(text);
    if (left < 0) return `${shown.join(', ')}${beforeRest} ${items.length - shown.length} more`;
    shown.push(text);
  }
  return shown.join(', ');
}
