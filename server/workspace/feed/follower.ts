// Turns the watcher's hints and the documents' announcements into the change feed, and answers `stet/changes`.
import { dirname, resolve } from 'node:path';
import { isSystemError, lstatOf, namesIn, realPath } from '../../disk/files.ts';
import type { Sighting } from '../../disk/watcher.ts';
import { Refusal } from '../../operations/refusal.ts';
import { briefDiff, touchedSymbols } from '../../operations/view.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ChangesResult, FeedChange } from '../../protocol/results.ts';
import { diffLines } from '../../text/diff.ts';
import { shownPath, type Client } from '../access.ts';
import { entryOf } from '../documents/document.ts';
import type { Announcement, State } from '../documents/store.ts';
import { Feed, type Listener } from './feed.ts';
import { unlessDamaged, type Transaction } from '../history/transactions.ts';
import { pacer, withTimeout, type Job } from '../jobs.ts';
import type { Workspace } from '../workspace.ts';

/** Hints wait this long, so that the steps of one save are seen as one change. */
const GATHER_MS = 12;
/** The whole workspace stays watched this long after the last follower's call. */
const FOLLOW_MS = 10 * 60_000;
/** How long the first call waits for the watcher to start. */
const START_MS = 500;
const MAX_WAIT_MS = 5 * 60_000;
const DIFF_BUDGET = 2000;
/** The watcher has reported a change by the time it is this old. */
const SIGHTING_MS = 2000;
const MAX_UNTOLD = 10_000;
/** How long a look waits for another process to record its commit. */
const COMMIT_MS = 1000;

export class FeedFollower {
  private readonly feed = new Feed();
  private following: { since: number; started: Promise<void>; lease: NodeJS.Timeout } | undefined;
  /** Files to look at, each as the watcher first saw it. */
  private hinted = new Map<string, Sighting>();
  /** The versions of files that were loaded so soon after a change that the watcher has yet to report it. */
  private readonly untold = new Map<string, string | null>();
  private timer: NodeJS.Timeout | undefined;
  private looking: Promise<void> = Promise.resolve();

  constructor(private readonly workspace: Workspace) {}

  hint(real: string, sighting: Sighting = 'unsure'): void {
    if ((this.hinted.get(real) ?? 'unsure') === 'unsure') this.hinted.set(real, sighting);
    this.timer ??= setTimeout(() => void this.look(), GATHER_MS).unref();
  }

  /** Looks again at every watched document of a folder. */
  gap(folder: string): void {
    for (const real of this.workspace.documents.watched()) if (dirname(real) === folder) this.hint(real);
  }

  /** A document that is loaded after a change shows no difference when the watcher's hint comes. */
  opened(real: string, { stats, disk }: State): void {
    this.untold.delete(real);
    if (!this.following) return;
    if (stats && stats.ctimeMs < Math.max(this.following.since, Date.now() - SIGHTING_MS)) return;
    this.untold.set(real, disk?.content.version ?? null);
    if (this.untold.size > MAX_UNTOLD) this.untold.delete(this.untold.keys().next().value!);
  }

  announce({ real, before, after, author, transaction, changes }: Announcement): void {
    if (!this.following) return;
    this.tellOpened(real, before && this.hinted.get(real));
    const { root, archive } = this.workspace;
    const path = shownPath(root, real);
    const version = after?.content.version ?? null;
    const made = author === undefined ? this.madeBy(real, before?.content.version, version) : undefined;
    const change: FeedChange = {
      path,
      kind: !after ? 'deleted' : before ? 'changed' : 'created',
      version,
      author: author ?? made?.author ?? 'outside',
      transaction: transaction ?? made?.id,
    };
    const [from, to] = [before ?? after!, after ?? before!];
    if (!from.content.binary && !to.content.binary) {
      const [old, fresh] = [
        before ? from.source : from.source.withText(''),
        after ? to.source : to.source.withText(''),
      ];
      const differing = (before && after && changes) || diffLines(old.text, fresh.text);
      change.diff = briefDiff(old, fresh, differing, DIFF_BUDGET);
      change.symbols = touchedSymbols(old, fresh, differing);
      if (after && !transaction) archive.remember(entryOf(after), before && entryOf(before));
    }
    this.feed.add(change, real);
  }

  /** Gives the function that ends the subscription. */
  subscribe(client: Client, listener: (change: FeedChange, cursor: string) => void): () => void {
    void this.follow();
    return this.feed.listen((change, real, cursor) => client.mayRead(real) && listener(change, cursor));
  }

  async answer(
    client: Client,
    { cursor, waitMs = 0 }: Params<'stet/changes'>,
    job: Job,
  ): Promise<ChangesResult> {
    const { documents, buffers, watcher } = this.workspace;
    // What happened before the first cursor is no change since it.
    if (!this.following) for (const real of documents.watched()) this.hint(real);
    await this.look();
    await withTimeout(START_MS, this.follow());
    await buffers.flush(buffers.files(), false);
    for (const real of documents.watched()) this.hint(real);
    await this.look();
    let result = this.feed.since(cursor ?? this.feed.cursor, client);
    if (result.changes.length === 0 && !result.reset && waitMs > 0) {
      await this.next(client, Math.min(waitMs, MAX_WAIT_MS), job);
      result = this.feed.since(result.cursor, client);
    }
    return watcher.trouble ? { ...result, notes: [watcher.trouble] } : result;
  }

  close(): void {
    clearTimeout(this.timer);
    clearTimeout(this.following?.lease);
  }

  private async next(client: Client, ms: number, { signal }: Job): Promise<void> {
    let wake = (): void => {};
    const heard: Listener = (_change, real) => client.mayRead(real) && wake();
    const stop = this.feed.listen(heard);
    signal?.addEventListener('abort', () => wake());
    await withTimeout(signal?.aborted ? 0 : ms, new Promise<void>((resolve) => (wake = resolve)));
    stop();
    signal?.throwIfAborted();
  }

  private follow(): Promise<void> {
    const { watcher } = this.workspace;
    const lapse = (): void => {
      if (this.feed.isHeard) return void this.following!.lease.refresh();
      this.following = undefined;
      watcher.stopFollowing();
      this.untold.clear();
      this.feed.restart();
    };
    this.following ??= {
      since: Date.now(),
      started: watcher.followAll(),
      lease: setTimeout(lapse, FOLLOW_MS).unref(),
    };
    this.following.lease.refresh();
    return this.following.started;
  }

  private look(): Promise<void> {
    const hinted = this.hinted;
    clearTimeout(this.timer);
    [this.hinted, this.timer] = [new Map(), undefined];
    return (this.looking = this.looking.then(async () => {
      const pace = pacer({});
      if (this.following && hinted.size > 0) await this.afterCommits();
      for (const [real, sighting] of hinted) {
        await pace();
        await this.lookAt(real, sighting).catch(
          (error: unknown) => isSystemError(error) || console.error(error),
        );
      }
      this.workspace.documents.sweep();
    }));
  }

  /** Another process renames its files before it records who asked for that. */
  private async afterCommits(): Promise<void> {
    const { workspace } = this;
    if (unlessDamaged(() => namesIn(workspace.journalFolder), []).length > 0)
      await withTimeout(COMMIT_MS, workspace.exclusively([], async () => {}).catch(console.error));
  }

  private async lookAt(real: string, sighting: Sighting): Promise<void> {
    const { documents } = this.workspace;
    if (documents.has(real)) {
      if (sighting !== 'unsure') this.tellOpened(real, sighting);
      // A link put in the place of the file, or of a folder above it, may lead anywhere.
      const linked = realPath(real) !== real;
      if ((linked || documents.refresh(real) instanceof Refusal) && documents.forget(real))
        this.tell(real, lstatOf(real)?.isDirectory() === false ? 'changed' : 'deleted', null);
      return;
    }
    if (!this.following || sighting === 'unsure' || !(lstatOf(real)?.isFile() ?? true)) return;
    if (realPath(real) !== real) return sighting === 'known' ? this.tell(real, 'deleted', null) : undefined;
    const added = sighting === 'added';
    const state = await documents.load(real, true);
    this.untold.delete(real);
    const after = state instanceof Refusal ? undefined : state.document;
    if (added && after) return this.announce({ real, before: undefined, after });
    const gone = !(state instanceof Refusal) && !after;
    if (!(added && gone))
      this.tell(real, gone ? 'deleted' : added ? 'created' : 'changed', after?.content.version ?? null);
  }

  private tellOpened(real: string, sighting: Sighting | undefined): void {
    const version = this.untold.get(real);
    this.untold.delete(real);
    if (version) this.tell(real, sighting === 'added' ? 'created' : 'changed', version);
    else if (version === null && sighting === 'known') this.tell(real, 'deleted', null);
  }

  /** Adds a change whose old text is not known. */
  private tell(real: string, kind: FeedChange['kind'], version: string | null): void {
    if (!this.following) return;
    const made = this.madeBy(real, undefined, version);
    const path = shownPath(this.workspace.root, real);
    this.feed.add({ path, kind, version, author: made?.author ?? 'outside', transaction: made?.id }, real);
  }

  /** The history knows of what another stet process did, and of what was done by another name of a hard link. */
  private madeBy(real: string, before: string | undefined, after: string | null): Transaction | undefined {
    const { root, history } = this.workspace;
    const own = shownPath(root, real);
    const stats = unlessDamaged(() => lstatOf(real), undefined);
    const isFile = (path: string): boolean =>
      path === own || (!!stats && stats.nlink > 1 && lstatOf(resolve(root, path))?.ino === stats.ino);
    return unlessDamaged(() => history.latestThatMade(isFile, before, after), undefined);
  }
}
