// An edit never builds on a file that another program has only half written.
import { setTimeout as sleep } from 'node:timers/promises';
import { findWriter, type Writer } from '../../disk/writers.ts';
import { Refusal } from '../../operations/refusal.ts';
import { BoundedMap } from '../../text/bounded-map.ts';
import type { Document } from '../document.ts';
import type { Job } from '../jobs.ts';
import type { Draft } from './drafts.ts';

const WAIT_MS = 5000;
const POLL_MS = 50;
/** A file with text in it that has not been written for this long is taken to be whole. */
const QUIET_MS = 60_000;

/** The version that this process last gave each file. Nobody else has that one open, so a warm edit need not look. */
const written = new BoundedMap<string, string | undefined>(10_000);

export function noteWritten(files: Iterable<readonly [Draft, Document | undefined]>): void {
  for (const [{ place }, document] of files) written.set(place.real, document?.content.version);
}

/** Nothing if no file is being written. `finished` after a wait for the writer: the edit must be planned again. */
export async function awaitWriters(
  drafts: readonly Draft[],
  job: Job,
): Promise<'finished' | Refusal | undefined> {
  const files = drafts.filter(mayBeHalfWritten).map(({ place, before }) => ({
    path: place.real,
    isEmpty: before.stats!.size === 0,
  }));
  let writer = findWriter(files);
  if (!writer) return undefined;
  for (const end = Date.now() + WAIT_MS; writer; writer = findWriter(files)) {
    if (Date.now() > end) return stillWriting(writer, drafts);
    await sleep(POLL_MS);
    job.signal?.throwIfAborted();
  }
  return 'finished';
}

function mayBeHalfWritten({ isChanged, place, before: { stats, disk } }: Draft): boolean {
  if (!isChanged || !stats?.isFile()) return false;
  if (stats.size === 0) return true;
  return Date.now() - stats.mtimeMs < QUIET_MS && written.get(place.real) !== disk?.content.version;
}

function stillWriting({ path, pid }: Writer, drafts: readonly Draft[]): Refusal {
  return new Refusal(
    'timeout',
    `Process ${pid} is still writing the file, and an edit would lose what it has yet to write.`,
    {
      path: drafts.find(({ place }) => place.real === path)!.place.path,
      advice: 'Send the edit again once it has finished.',
    },
  );
}
