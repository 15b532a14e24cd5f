// Many small file operations, done so that other requests get their turn.
import { letOthersIn, SLICE_MS } from '../text/turns.ts';

/** Enough to keep the thread pool busy, and few enough that another request's work does not queue for long. */
const AT_ONCE = 8;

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

/** Runs several at a time. It rejects only when none is running any more. */
export async function sideBySide<T>(
  items: readonly T[],
  action: (item: T) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < items.length) await action(items[next++]!);
  };
  const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
