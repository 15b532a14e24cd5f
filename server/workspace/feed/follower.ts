// Keeps the change feed while a client follows it: holds the whole-tree watch, and records the store's changes.
import type { Watcher } from '../../disk/watcher.ts';
import type { FeedChange } from '../../protocol/results.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { Client } from '../access.ts';
import { entryOf } from '../document.ts';
import type { DocumentChange } from '../documents/change.ts';
import type { Documents } from '../documents/store.ts';
import type { ShownVersions } from '../history/shown.ts';
import type { History } from '../history/transactions.ts';
import { pacer, withTimeout, type Job } from '../jobs.ts';
import { describeChange } from './describe.ts';
import type { Feed } from './feed.ts';

/** The whole workspace stays watched this long after the last follower's call. */
const LEASE_MS = 10 * 60_000;

interface FollowerParts {
  readonly root: string;
  readonly feed: Feed;
  readonly documents: Pick<Documents, 'onDidChange'>;
  readonly watcher: Pick<Watcher, 'holdAll' | 'watchingAll'>;
  readonly history: History;
  readonly shown: ShownVersions;
}

export class FeedFollower {
  private lease: { timer: NodeJS.Timeout; release(): void } | undefined;

  /** Changes are described one after another, with other requests let in between. */
  private recording = Promise.resolve();
  private readonly pace = pacer({});

  constructor(private readonly parts: FollowerParts) {}

  get isFollowing(): boolean {
    return this.lease !== undefined;
  }

  /** Starts or renews the lease. Settles once the whole tree is watched. */
  follow(): Promise<void> {
    const { documents, watcher } = this.parts;
    if (!this.lease) {
      const stopListening = documents.onDidChange((change) => this.enqueue(change));
      const stopWatching = watcher.holdAll();
      this.lease = {
        timer: setTimeout(() => this.expire(), LEASE_MS).unref(),
        release() {
          stopListening();
          stopWatching();
        },
      };
    }
    this.lease.timer.refresh();
    return watcher.watchingAll;
  }

  /** Settles when the feed has every change that was announced so far. */
  recorded(): Promise<void> {
    return this.recording;
  }

  /** Gives the function that ends the subscription. */
  subscribe(client: Client, listener: (change: FeedChange, cursor: string) => void): () => void {
    void this.follow();
    return this.parts.feed.listen((change, real, cursor) => client.mayRead(real) && listener(change, cursor));
  }

  /** Waits up to `ms` for a change that the client may see. */
  async nextChange(client: Client, ms: number, { signal }: Job): Promise<void> {
    let wake = (): void => {};
    const stop = this.parts.feed.listen((_change, real) => client.mayRead(real) && wake());
    signal?.addEventListener('abort', () => wake());
    await withTimeout(signal?.aborted ? 0 : ms, new Promise<void>((resolve) => (wake = resolve)));
    stop();
    signal?.throwIfAborted();
  }

  close(): void {
    clearTimeout(this.lease?.timer);
  }

  private expire(): void {
    const { feed } = this.parts;
    if (feed.hasListeners) return void this.lease!.timer.refresh();
    this.lease!.release();
    this.lease = undefined;
    feed.restart();
  }

  private enqueue(change: DocumentChange): void {
    this.recording = this.recording.then(() => this.record(change)).catch(console.error);
  }

  private async record(change: DocumentChange): Promise<void> {
    const { feed, shown } = this.parts;
    const { real, before, after, transaction } = change;
    const described = await yielding(() => describeChange(this.parts, change));
    // A follower may send this version back in `since` or `rebase`. The history has those of transactions.
    if (after && described.diff !== undefined && !transaction)
      shown.remember(entryOf(after), before && entryOf(before));
    feed.add(described, real);
    await this.pace();
  }
}
