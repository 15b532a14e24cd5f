// Many small file operations, done so that other requests get their turn.
import { letOthersIn, SLICE_MS } from '../text/turns.ts';

/** Calls `action` on this thread for each item, and yields to the event loop every few milliseconds. */
export async function inTurns<T>(
  items: readonly T[],
  action: (item: T, index: number) => void,
): Promise<void> {
  let since = performance.now();
  for (const [index, item] of items.entries()) {
    action(item, index);
    if (performance.now() - since < SLICE_MS) continue;
    await letOthersIn();
    since = performance.now();
  }
}
