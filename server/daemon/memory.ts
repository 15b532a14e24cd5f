// Gives memory back to the system once heavy work is over. Neither wasm nor an idle V8 does that by itself.
import { msSinceLongWork } from '../syntax/yielding.ts';
import type { Parts } from '../workspace/parts.ts';
import { collectGarbage } from './engine.ts';

const MB = 1024 * 1024;
/** A daemon that is smaller than this keeps all that it has parsed. */
const COMFORTABLE = 320 * MB;
/** A smaller wasm memory is not worth the trees that are lost with it. */
const PARSER_BYTES = 64 * MB;
/** What is left after a trim is in use, so the next one waits until this much has been added. */
const GROWTH = 64 * MB;
const QUIET_MS = 3000;
const CHECK_MS = 1000;

export function keepMemorySmall({ documents, grammars }: Pick<Parts, 'documents' | 'grammars'>): void {
  let floor = 0;
  let quietChecks = 0;
  const check = async (): Promise<void> => {
    const size = process.memoryUsage.rss();
    floor = Math.min(floor, size);
    quietChecks = size > Math.max(COMFORTABLE, floor + GROWTH) ? quietChecks + 1 : 0;
    if (quietChecks * CHECK_MS < QUIET_MS || msSinceLongWork() < QUIET_MS || documents.isInTransaction)
      return;
    quietChecks = 0;
    documents.dropLargeAnalyses();
    if (grammars.parsers.bytes > PARSER_BYTES) await grammars.parsers.replaceRuntime();
    collectGarbage();
    floor = process.memoryUsage.rss();
  };
  setInterval(() => void check(), CHECK_MS).unref();
}
