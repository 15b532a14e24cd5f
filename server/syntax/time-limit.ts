// The Markdown and data parsers cannot be asked to stop, so they run under the timeout of `node:vm`.
import { createContext, Script, type Context } from 'node:vm';
import { OutOfTime } from '../text/deadline.ts';
import { limits } from '../text/limits.ts';

/** No parser is slow on this many characters, and a watchdog would cost more than the parse. */
const HARMLESS = 2000;

let runner: { script: Script; context: Context } | undefined;

/** Runs the steps of one parse, each over `size` characters. It throws `OutOfTime` past `limits.parseMs` in all. */
export type Timed = <T>(size: number, step: () => T) => T;

export function timeLimit(): Timed {
  const end = performance.now() + limits.parseMs;
  const late = (): Error => new OutOfTime(`Parsing took over ${limits.parseMs} ms`);
  return (size, step) => {
    const timeout = Math.ceil(end - performance.now());
    if (timeout <= 0) throw late();
    if (size <= HARMLESS) return step();
    const { script, context } = (runner ??= { script: new Script('step()'), context: createContext() });
    context.step = step;
    try {
      return script.runInContext(context, { timeout });
    } catch (error) {
      throw (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? late() : error;
    } finally {
      context.step = undefined;
    }
  };
}

/** Whether a text whose parse timed out has since become enough shorter to try again. */
export function worthRetrying(failedLength: number, text: string): boolean {
  return text.length <= HARMLESS || text.length < failedLength - HARMLESS;
}
