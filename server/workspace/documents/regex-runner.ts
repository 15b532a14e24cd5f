// Runs a client's regular expression. One that takes more than a moment moves to a thread of its own,
// so that it stalls nobody else, and is stopped there at the limit.
import { once } from 'node:events';
import { createContext, Script } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { errorCode } from '../../disk/files.ts';
import type { RegexHit } from '../../operations/target.ts';
import { OutOfTime } from '../../text/deadline.ts';
import { limits } from '../../text/limits.ts';
import { withTimeout } from '../jobs.ts';

const MOMENT_MS = 15;

/** As source text, because it runs in a script and in a worker. It stops one past the limit on matches. */
const SEARCH = `(({ regex, text }) => {
  const hits = [];
  for (const hit of text.matchAll(regex)) {
    hits.push({ from: hit.index, to: hit.index + hit[0].length, groups: hit.slice(1), named: hit.groups });
    if (hits.length > ${limits.matches}) break;
  }
  return hits;
})`;

let inline: { script: Script; context: { input?: object } } | undefined;

export async function runRegex(regex: RegExp, text: string): Promise<RegexHit[]> {
  inline ??= { script: new Script(`${SEARCH}(input)`), context: createContext({}) };
  try {
    inline.context.input = { regex, text };
    return [...(inline.script.runInContext(inline.context, { timeout: MOMENT_MS }) as RegexHit[])];
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      throw new OutOfTime(`The regex could not run (${(error as Error).message})`);
  } finally {
    inline.context.input = undefined;
  }
  const code = `const { parentPort, workerData } = require('node:worker_threads'); parentPort.postMessage(${SEARCH}(workerData));`;
  const worker = new Worker(code, { eval: true, execArgv: [], workerData: { regex, text } });
  const message = once(worker, 'message').catch(() => undefined);
  // On a busy machine a thread takes seconds to start, and that is not the regex's time.
  await once(worker, 'online').catch(() => undefined);
  const answer = await withTimeout(limits.regexMs, message);
  void worker.terminate();
  if (!answer) throw new OutOfTime(`The regex took over ${limits.regexMs} ms`);
  return answer[0] as RegexHit[];
}
