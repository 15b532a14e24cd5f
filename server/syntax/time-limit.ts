// The Markdown and data parsers cannot be asked to stop, so they run under the timeout of `node:vm`.
import { createContext, Script, type Context } from 'node:vm';
import { OutOfTime } from '../text/deadline.ts';
import { limits } from '../text/limits.ts';

/** No parser is slow on this many characters, and a watchdog would cost more than the parse. */
const HARMLESS = 2000;

let runner: { script: Script; context: Context } | undefined;

/**
 * Runs the steps of one parse, each over `size` characters. It throws `OutOfTime` past `limits.parseMs` in all.
 * The time between steps belongs to other requests, and does not count.
 */
export type Timed = <T>(size: number, step: () => T) => T;

export function timeLimit(ms: number = limits.parseMs, work = 'Parsing'): Timed {
  const late = (): Error => new OutOfTime(`${work} took over ${ms} ms`);
  let left = ms;
  return (size, step) => {
    if (left <= 0) throw late();
    const start = performance.now();
    try {
      return size <= HARMLESS ? step() : watched(step, Math.ceil(left), late);
    } finally {
      left -= performance.now() - start;
    }
  };
}

function watched<T>(step: () => T, timeout: number, late: () => Error): T {
  const { script, context } = (runner ??= { script: new Script('step()'), context: createContext() });
  context.step = step;
  try {
    return script.runInContext(context, { timeout });
  } catch (error) {
    throw (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? late() : error;
  } finally {
    context.step = undefined;
  }
}

/** Whether a text whose parse timed out has since become enough shorter to try again. */
export function worthRetrying(failedLength: number, text: string): boolean {
  return text.length <= HARMLESS || text.length < failedLength - HARMLESS;
}
