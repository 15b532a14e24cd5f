// The thread that parses long data files: `dist/data-thread.cjs`. `data-threads.ts` starts it.
import { serialize } from 'node:v8';
import { parentPort } from 'node:worker_threads';
import type { DataFormat } from '../syntax/data/node.ts';
import { pack } from '../syntax/data/packed.ts';
import { parseData } from '../syntax/data/tree.ts';

let pieces: string[] = [];

// A text comes in pieces, and then its format.
parentPort!.on('message', (message: string | { format: DataFormat }) => {
  if (typeof message === 'string') return void pieces.push(message);
  const text = pieces.join('');
  pieces = [];
  const { summary, batches } = pack(parseData(message.format, text));
  // As bytes, since a message is cloned whole on arrival, and the receiver wants one batch at a time.
  const bytes = batches.map((batch) => new Uint8Array(serialize(batch)));
  parentPort!.postMessage(
    { summary, batches: bytes },
    bytes.map(({ buffer }) => buffer),
  );
});
