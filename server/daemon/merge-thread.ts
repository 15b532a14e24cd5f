// Merges the versions of a large file on a thread of its own, since a merge indexes every line and cannot pause.
import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { bytesOf } from '../disk/files.ts';
import { packageFile } from '../install/package.ts';
import { Grammars } from '../syntax/grammars.ts';
import { mergeVersions, type Merged, type MergeInput } from '../workspace/merge-bytes.ts';
import { withoutOptimising } from './engine.ts';

/** A merge may parse any language, so its thread loads the whole server. */
const START = "require(require('node:worker_threads').workerData.bundle).answerMerge()";

/** A buffer arrives on another thread as plain bytes. */
const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer =>
  Buffer.from(buffer, byteOffset, length);

export async function mergeOnThread(input: MergeInput): Promise<Merged> {
  const bundle = packageFile('dist/server.cjs');
  const worker = new Worker(START, { eval: true, execArgv: [], workerData: { bundle, input } });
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
  parentPort!.postMessage(await mergeVersions(grammars, input));
}
