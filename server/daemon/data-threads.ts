// Has long data files parsed on other threads, as their parsers cannot pause. A thread that ends gives back all the
// memory that it took, and one that runs out of it fails alone.
import { once } from 'node:events';
import { deserialize } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { errorCode } from '../disk/files.ts';
import { packageFile } from '../install/package.ts';
import type { DataFormat, Parsed } from '../syntax/data/node.ts';
import { unpack, type Batch, type Summary } from '../syntax/data/packed.ts';
import { unparsed } from '../syntax/data/tree.ts';
import { finishInSlices, STEP_BYTES } from '../text/turns.ts';

/** An edit parses its file twice, and more edits tend to follow, so a thread waits this long for another text. */
const IDLE_MS = 3000;
const HEAP_MB = 2048;

let idle: { worker: Worker; timer: NodeJS.Timeout } | undefined;

export async function parseOnThread(format: DataFormat, text: string): Promise<Parsed> {
  const worker = takeWorker();
  try {
    const [message] = await Promise.all([
      once(worker, 'message'),
      finishInSlices(send(worker, format, text)),
    ]);
    const [answer] = message as [{ summary: Summary; batches: Uint8Array[] }];
    keepWorker(worker);
    return await finishInSlices(unpack(answer.summary, deserialized(answer.batches)));
  } catch (error) {
    if (errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY') return unparsed('too-large', text);
    throw error;
  }
}

function* send(worker: Worker, format: DataFormat, text: string): Generator<void, void> {
  for (let at = 0; at < text.length; at += STEP_BYTES)
    yield worker.postMessage(text.slice(at, at + STEP_BYTES));
  worker.postMessage({ format });
}

function* deserialized(batches: readonly Uint8Array[]): Generator<Batch> {
  for (const bytes of batches) yield deserialize(bytes) as Batch;
}

/** Each parse has a thread to itself, so that a short one never queues behind a long one. */
function takeWorker(): Worker {
  const worker =
    idle?.worker ??
    new Worker(packageFile('dist/data-thread.cjs'), {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
  clearTimeout(idle?.timer);
  idle = undefined;
  worker.ref();
  return worker;
}

function keepWorker(worker: Worker): void {
  if (idle) return void worker.terminate();
  worker.unref();
  const end = (): void => {
    idle = undefined;
    void worker.terminate();
  };
  idle = { worker, timer: setTimeout(end, IDLE_MS).unref() };
}
