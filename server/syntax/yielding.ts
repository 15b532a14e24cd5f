// Lets synchronous code wait for a long parse without holding up other clients. Operations ask a source for its
// tree as if that were free. Under `yielding`, a parse that turns out long stops them, runs in slices or on another
// thread, and they start again with its result at hand. Anywhere else it runs at once, and gives the same result.
import { inBatches } from '../text/lists.ts';
import { finishInSlices, msSinceLastSlice, runFor, SLICE_MS } from '../text/turns.ts';

/** Work that needs more long parses than this does the rest at once, since each start repeats what came before. */
const MAX_STARTS = 24;
/** So many items of a list take a millisecond or two. */
const PART = 1000;

/** One long computation on one text, shared by all who need it meanwhile. */
interface Task {
  /** What is computed: a format's parser, or a language's lexer. */
  readonly kind: object;
  readonly text: string;
  readonly done: Promise<void>;
  readonly free: (() => void) | undefined;
  result?: { readonly value: unknown };
  users: number;
}

/** One start of some work. */
interface Start {
  awaited?: Task;
}

class Stopped extends Error {}

const tasks = new Set<Task>();
let current: Start | undefined;
let lastBusy = 0;

/** Runs `work`, perhaps several times, so it must change nothing until it has all that it needs. */
export async function yielding<T>(work: () => T): Promise<Awaited<T>> {
  const used: Task[] = [];
  try {
    for (;;) {
      const start: Start = {};
      try {
        const result = await during(used.length < MAX_STARTS ? start : undefined, work);
        // Work that caught the stop has a wrong result.
        if (!start.awaited) return result;
      } catch (error) {
        if (!start.awaited) throw error;
      }
      used.push(start.awaited);
      await start.awaited.done;
    }
  } finally {
    used.forEach(leave);
  }
}

function during<T>(start: Start | undefined, work: () => T): T {
  const outer = current;
  current = start;
  try {
    return work();
  } finally {
    current = outer;
  }
}

function leave(task: Task): void {
  lastBusy = performance.now();
  if (--task.users > 0) return;
  tasks.delete(task);
  task.free?.();
}

/** Whether the caller runs under `yielding`, and so may call `waitFor`. */
export function mayWait(): boolean {
  return current !== undefined;
}

/** The result that an earlier start waited for. If someone else is computing it, this waits for theirs. */
export function finished<T>(kind: object, text: string): { readonly value: T } | undefined {
  // The latest counts: one is begun again when the result of the last has become unusable.
  const task = [...tasks].findLast((one) => one.kind === kind && one.text === text);
  if (task && !task.result && current) stopFor(task);
  return task?.result as { value: T } | undefined;
}

/** Stops the work until `compute` is done. `free` is called when nobody needs its result any more. */
export function waitFor<T>(
  kind: object,
  text: string,
  compute: () => Promise<T>,
  free?: (value: T) => void,
): never {
  if (current!.awaited) throw new Stopped();
  const task: Task = {
    kind,
    text,
    users: 0,
    done: during(undefined, compute).then((value) => void (task.result = { value })),
    free: () => task.result && free?.(task.result.value as T),
  };
  tasks.add(task);
  return stopFor(task);
}

function stopFor(task: Task): never {
  if (!current!.awaited) task.users++;
  current!.awaited ??= task;
  throw new Stopped();
}

/** The result of some steps, with other requests let in between them if they are many. */
export function inSlices<T>(kind: object, text: string, begin: () => Iterator<void, T>): T {
  const known = finished<T>(kind, text);
  if (known) return known.value;
  const steps = begin();
  const first = runFor(current ? 3 * SLICE_MS : Infinity, steps);
  if (first.done) return first.value;
  return waitFor(kind, text, () => finishInSlices(steps));
}

/** Joins what `each` makes of a list's parts, with other requests let in between them if it is long. */
export function inParts<T, R>(
  kind: object,
  text: string,
  items: readonly T[],
  each: (part: readonly T[]) => readonly R[],
): readonly R[] {
  if (items.length <= PART) return each(items);
  return inSlices(kind, text, function* () {
    const results: R[] = [];
    for (const part of inBatches(items, PART)) {
      results.push(...each(part));
      yield;
    }
    return results;
  });
}

/** How long it is since any work waited for a long parse, or ran in slices. */
export function msSinceLongWork(): number {
  return tasks.size > 0 ? 0 : Math.min(performance.now() - lastBusy, msSinceLastSlice());
}
