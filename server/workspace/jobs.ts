// Waiting, yielding and queueing, for work that must not hold up other clients.
import { letOthersIn, SLICE_MS } from '../text/turns.ts';

/** A promise's value, or nothing if it takes over `ms`. */
export async function withTimeout<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await Promise.race([
      promise,
      new Promise<undefined>((late) => (timer = setTimeout(() => late(undefined), ms))),
    ]);
  } finally {
    clearTimeout(timer);
  }
}

/** How a long request learns that it is cancelled, and says how far it is. */
export interface Job {
  readonly signal?: AbortSignal;
  progress?(filesSearched: number): void;
}

/**
 * A function for a long loop to await at each step: it yields to the event loop every few milliseconds.
 * It throws once the job is cancelled.
 */
export function pacer(job: Job): () => Promise<void> | undefined {
  let steps = 0;
  let yieldedAt = performance.now();
  return () => {
    steps++;
    if (performance.now() - yieldedAt < SLICE_MS) return undefined;
    job.progress?.(steps);
    return letOthersIn().then(() => {
      job.signal?.throwIfAborted();
      yieldedAt = performance.now();
    });
  };
}

/** Runs work that shares a key in order, and other work concurrently. */
export class Queues {
  private readonly tails = new Map<string, Promise<unknown>>();

  async run<T>(keys: readonly string[], work: () => Promise<T>): Promise<T> {
    // Work joins all its queues at one instant, so there can be no deadlock.
    const result = Promise.allSettled(keys.map((key) => this.tails.get(key))).then(work);
    for (const key of keys) this.tails.set(key, result);
    try {
      return await result;
    } finally {
      for (const key of keys) if (this.tails.get(key) === result) this.tails.delete(key);
    }
  }
}
