// The thread that parses long data files: `dist/data-thread.cjs`. `data-threads.ts` starts it.
import { serialize } from 'node:v8';
import { parentPort } from 'node:worker_threads';
import type { DataFormat } from '../syntax/data/node.ts';
import { pack } from '../syntax/data/packed.ts';
import { parseData } from '../syntax/data/tree.ts';

parentPort!.on('message', ({ format, text }: { format: DataFormat; text: string }) => {
  const { summary, batches } = pack(parseData(format, text));
  // As bytes, since a message is cloned whole on arrival, and the receiver wants one batch at a time.
  parentPort!.postMessage({ summary, batches: batches.map((batch) => serialize(batch)) });
});
