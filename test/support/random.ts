/** A repeatable stream of random numbers. `next` gives one from 0 up to, and without, 1. */
export function seeded(seed: number) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit: number) => Math.floor(next() * limit);
  return { next, below, pick: <T>(items: readonly T[]): T => items[below(items.length)] };
}

/** How many trials a property gets. `npm run test:unit` makes the first tenth of those that `npm test` makes. */
export function trialCount(full: number): number {
  return process.env.STET_MODE === 'quick' ? Math.ceil(full / 10) : full;
}
