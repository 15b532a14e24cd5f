// Merges the versions of a large file on a thread of its own, since a merge indexes every line and cannot pause.
import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { bytesOf } from '../disk/files.ts';
import { packageFile } from '../install/package.ts';
import { Grammars } from '../syntax/grammars.ts';
import { concatInSteps } from '../text/large.ts';
import { finishInSlices } from '../text/turns.ts';
import { mergeVersions, type Merged, type MergeInput } from '../workspace/merge-bytes.ts';
import { withoutOptimising } from './engine.ts';

/** A merge may parse any language, so its thread loads the whole server. */
const START = "require(require('node:worker_threads').workerData.bundle).answerMerge()";

/** A buffer arrives on another thread as plain bytes. */
const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer =>
  Buffer.from(buffer, byteOffset, length);

const memoryOf = ({ buffer }: Uint8Array): ArrayBuffer => buffer as ArrayBuffer;

export async function mergeOnThread(input: MergeInput): Promise<Merged> {
  const bundle = packageFile('dist/server.cjs');
  // Copies are handed over, since the thread would clone all three in one go.
  const base = await finishInSlices(concatInSteps([input.base]));
  const ours = await finishInSlices(concatInSteps([input.ours]));
  const theirs = await finishInSlices(concatInSteps([input.theirs]));
  const worker = new Worker(START, {
    eval: true,
    execArgv: [],
    workerData: { bundle, input: { ...input, base, ours, theirs } },
    transferList: [base, ours, theirs].map(memoryOf),
  });
  try {
    const [merged] = (await once(worker, 'message')) as [Merged];
    return 'conflict' in merged ? merged : asBuffer(merged);
  } finally {
    void worker.terminate();
  }
}

/** The thread's side. */
export async function answerMerge(): Promise<void> {
  const { base, ours, theirs, ...rest } = (workerData as { input: MergeInput }).input;
  const grammars = new Grammars((path) => bytesOf(packageFile(path)), withoutOptimising);
  const input = { ...rest, base: asBuffer(base), ours: asBuffer(ours), theirs: asBuffer(theirs) };
  const merged = await mergeVersions(grammars, input);
  if ('conflict' in merged) return parentPort!.postMessage(merged);
  const bytes = new Uint8Array(merged);
  parentPort!.postMessage(bytes, [memoryOf(bytes)]);
}
