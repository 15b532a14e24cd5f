// `stet/changes`.
import type { Params } from '../../protocol/requests.ts';
import type { ChangesResult } from '../../protocol/results.ts';
import type { Client } from '../access.ts';
import { withTimeout, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';

/** How long the first call waits for the watcher to start. */
const START_MS = 500;
const MAX_WAIT_MS = 5 * 60_000;

export async function changes(
  {
    feed,
    follower,
    detector,
    buffers,
    watcher,
  }: Pick<Parts, 'feed' | 'follower' | 'detector' | 'buffers' | 'watcher'>,
  client: Client,
  { cursor, waitMs = 0 }: Params<'stet/changes'>,
  job: Job,
): Promise<ChangesResult> {
  // Changes from before the first cursor are found now, while the feed does not record them.
  await (follower.isFollowing ? detector.flush() : detector.checkWatched());
  await withTimeout(START_MS, follower.follow());
  await buffers.flush(buffers.files(), false);
  await detector.checkWatched();
  await follower.recorded();
  let result = feed.since(cursor ?? feed.cursor, client);
  if (result.changes.length === 0 && !result.reset && waitMs > 0) {
    await follower.nextChange(client, Math.min(waitMs, MAX_WAIT_MS), job);
    await follower.recorded();
    result = feed.since(result.cursor, client);
  }
  return watcher.trouble ? { ...result, notes: [watcher.trouble] } : result;
}
