// Finds other programs' changes: it checks each file that the watcher names, so that the store announces it.
import { dirname } from 'node:path';
import { isSystemError, lstatOf, realPath } from '../../disk/files.ts';
import type { WatchEvent } from '../../disk/tree-watch.ts';
import type { Watcher } from '../../disk/watcher.ts';
import { Refusal } from '../../operations/refusal.ts';
import { pacer, withTimeout } from '../jobs.ts';
import type { Announcer } from './announcer.ts';
import type { Documents } from './store.ts';

/** Watch events are gathered this long, so that the steps of one save are seen as one change. */
const DEBOUNCE_MS = 12;
/** How long a check waits for another process to record its commit. */
const COMMIT_MS = 1000;

export class ChangeDetector {
  private readonly announcer: Announcer;
  private timer: NodeJS.Timeout | undefined;
  private checking: Promise<void> = Promise.resolve();

  constructor(
    private readonly documents: Documents,
    private readonly watcher: Watcher,
    private readonly writes: { afterCommits(): Promise<void> },
  ) {
    this.announcer = documents.announcer;
    watcher.listen({
      event: (real, event) => this.enqueue(real, event),
      missed: (folder) => {
        for (const real of documents.watched()) if (dirname(real) === folder) this.enqueue(real, 'unsure');
      },
      stoppedWatchingAll: () => this.announcer.forgetLoads(),
    });
  }

  /** Checks the files of the events that have come, and waits until the listeners have heard of their changes. */
  async flush(): Promise<void> {
    await this.checkPending();
    await this.announcer.settled();
  }

  /** As `flush`, and checks every watched document too, since its event may be yet to come. */
  checkWatched(): Promise<void> {
    for (const real of this.documents.watched()) this.enqueue(real, 'unsure');
    return this.flush();
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private get isWatchingAll(): boolean {
    return this.watcher.watchingAllSince !== undefined;
  }

  /** The first definite event for a file is kept: one that is added and then written is still new. */
  private enqueue(real: string, event: WatchEvent): void {
    const { pendingEvents } = this.announcer;
    if ((pendingEvents.get(real) ?? 'unsure') === 'unsure') pendingEvents.set(real, event);
    this.timer ??= setTimeout(() => void this.checkPending(), DEBOUNCE_MS).unref();
  }

  private checkPending(): Promise<void> {
    const events = [...this.announcer.pendingEvents];
    this.announcer.pendingEvents.clear();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.checking = this.checking.then(() => this.checkAll(events));
    return this.checking;
  }

  private async checkAll(events: readonly [string, WatchEvent][]): Promise<void> {
    const pace = pacer({});
    // Another stet process renames its files before it records who asked for that.
    if (this.isWatchingAll && events.length > 0) await withTimeout(COMMIT_MS, this.writes.afterCommits());
    for (const [real, event] of events) {
      await pace();
      try {
        if (this.documents.has(real)) await this.checkLoaded(real, event);
        else if (this.isWatchingAll && event !== 'unsure') await this.checkUnloaded(real, event);
      } catch (error) {
        if (!isSystemError(error)) console.error(error);
      }
    }
  }

  private async checkLoaded(real: string, event: WatchEvent): Promise<void> {
    const { documents, announcer } = this;
    if (event !== 'unsure') announcer.announceLoadedEarly(real, event);
    // A link put in the place of the file, or of a folder above it, may lead anywhere.
    const unreadable = realPath(real) !== real || (await documents.refreshInTurns(real)) instanceof Refusal;
    if (unreadable && documents.forget(real))
      announcer.announceVersion(real, lstatOf(real)?.isDirectory() === false ? 'changed' : 'deleted', null);
  }

  private async checkUnloaded(real: string, event: 'added' | 'changed'): Promise<void> {
    const { documents, announcer } = this;
    if (lstatOf(real)?.isFile() === false) return;
    if (realPath(real) !== real) {
      if (event === 'changed') announcer.announceVersion(real, 'deleted', null);
      return;
    }
    const state = await documents.load(real, 'scan');
    announcer.forgetLoad(real);
    if (state instanceof Refusal)
      return announcer.announceVersion(real, event === 'added' ? 'created' : 'changed', null);
    const after = state.document;
    if (event === 'added') {
      // A file that came and went between two checks is no change.
      if (after) announcer.announce({ real, after });
    } else if (after) announcer.announceVersion(real, 'changed', after.content.version);
    else announcer.announceVersion(real, 'deleted', null);
  }
}
