// Letting other requests in during long work.
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Reading, hashing or copying this much is a long step. */
export const LARGE_BYTES = 4 * 1024 * 1024;
/** A small request is read, run and answered within this many turns of the event loop. */
const TURNS_OF_A_REQUEST = 5;
const LONG_STEP_MS = 12;

/**
 * Yields after a step that began at `since`, or that is known to be long. After a long one, such as a copy of a large
 * file, a waiting request gets all its turns, or it would wait out the next two steps as well.
 */
export async function letOthersIn(since = -Infinity): Promise<void> {
  const turns = performance.now() - since > LONG_STEP_MS ? TURNS_OF_A_REQUEST : 1;
  for (let turn = 0; turn < turns; turn++) await nextTurn();
}
