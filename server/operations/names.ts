import { distance } from 'fastest-levenshtein';

/** How alike two names are, from 0 to 1, letter case aside. One that holds the other counts as near. */
export function nameSimilarity(a: string, b: string): number {
  const x = a.toLowerCase();
  const y = b.toLowerCase();
  const near = 1 - distance(x, y) / Math.max(x.length, y.length, 1);
  const holds = Math.min(x.length, y.length) > 2 && (x.includes(y) || y.includes(x));
  return holds ? Math.max(near, 0.6 + near / 4) : near;
}

/** The few items whose names are most like `wanted`, best first. */
export function nearestNames<T>(wanted: string, items: readonly T[], nameOf: (item: T) => string): T[] {
  const score = (item: T): number => nameSimilarity(wanted.slice(0, 200), nameOf(item).slice(0, 200));
  return bestScoring(items, score);
}

/** The other name that `wanted` is most likely a typo of: one with at most a third of the letters changed. */
export function nearestSpelling(wanted: string, names: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bound = Math.floor(wanted.length / 3) + 1;
  for (const name of names) {
    if (name === wanted || Math.abs(name.length - wanted.length) >= bound) continue;
    const edits = distance(wanted.toLowerCase(), name.toLowerCase());
    if (edits >= bound) continue;
    best = name;
    bound = edits;
  }
  return best;
}

/** The few items that score highest, best first. */
export function bestScoring<T>(
  items: readonly T[],
  scoreOf: (item: T) => number,
  least = 0.4,
  most = 3,
): T[] {
  return items
    .map((item) => ({ item, score: scoreOf(item) }))
    .filter(({ score }) => score >= least)
    .sort((a, b) => b.score - a.score)
    .slice(0, most)
    .map(({ item }) => item);
}
