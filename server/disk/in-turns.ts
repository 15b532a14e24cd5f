// Many small file operations, done so that other requests get their turn.
import { letOthersIn, SLICE_MS } from '../text/turns.ts';

/** Enough to keep the thread pool busy, and few enough that another request's work does not queue for long. */
const AT_ONCE = 64;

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

/** Runs several at a time, and starts none after a failure. It rejects only when none is running any more. */
export async function sideBySide<T>(
  items: readonly T[],
  action: (item: T, index: number) => Promise<unknown>,
): Promise<void> {
  const left = items.entries();
  let failure: { error: unknown } | undefined;
  let since = performance.now();
  const work = async (): Promise<void> => {
    for (const [index, item] of left) {
      await action(item, index).catch((error: unknown) => (failure ??= { error }));
      if (failure) return;
      // An action need not wait for another thread.
      if (performance.now() - since < SLICE_MS) continue;
      await letOthersIn();
      since = performance.now();
    }
  };
  await Promise.all(Array.from({ length: Math.min(AT_ONCE, items.length) }, work));
  if (failure) throw failure.error;
}
