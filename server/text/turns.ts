// Letting other requests in during long work.
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Reading, hashing or copying this much is a long step. */
export const LARGE_BYTES = 4 * 1024 * 1024;
/** So much of a large text is hashed, copied or indexed in one step. */
export const STEP_BYTES = 512 * 1024;
/** How long work runs before it lets other requests in. */
export const SLICE_MS = 4;
/** A small request is read, run and answered within this many turns of the event loop. */
const TURNS_OF_A_REQUEST = 5;

let lastSlice = 0;

/** Gives a waiting request all its turns. With fewer, it would wait out the next slices as well. */
export async function letOthersIn(): Promise<void> {
  for (let turn = 0; turn < TURNS_OF_A_REQUEST; turn++) await nextTurn();
}

/** Runs steps to their end, or for about `ms`. */
export function runFor<T>(ms: number, steps: Iterator<void, T>): IteratorResult<void, T> {
  for (const end = performance.now() + ms; ;) {
    const step = steps.next();
    if (step.done || performance.now() > end) return step;
  }
}

/** Runs steps to their end, and lets other requests in every few milliseconds. */
export async function finishInSlices<T>(steps: Iterator<void, T>): Promise<T> {
  for (;;) {
    await letOthersIn();
    const step = runFor(SLICE_MS, steps);
    lastSlice = performance.now();
    if (step.done) return step.value;
  }
}

export function msSinceLastSlice(): number {
  return performance.now() - lastSlice;
}

/** The items in turn, with other requests let in every few milliseconds. */
export async function* paced<T>(items: Iterable<T>): AsyncGenerator<T> {
  let end = performance.now() + SLICE_MS;
  for (const item of items) {
    yield item;
    if (performance.now() < end) continue;
    await letOthersIn();
    end = performance.now() + SLICE_MS;
  }
}
