// Passes each change to the store's listeners, once, and in order for each file.
import type { Stats } from 'node:fs';
import type { WatchEvent } from '../../disk/tree-watch.ts';
import type { Watcher } from '../../disk/watcher.ts';
import { changeOf, type ChangeListener, type DocumentChange, type Replacement } from './change.ts';
import { TruncationFilter } from './truncation.ts';

/** The watcher has reported a change by the time it is this old. */
const WATCH_LATENCY_MS = 2000;
const MAX_LOADED_EARLY = 10_000;

export class Announcer {
  /** The watch events that are still to be checked, one for each file. The detector fills and drains it. */
  readonly pendingEvents = new Map<string, WatchEvent>();
  /**
   * The versions of files that were first loaded between a change and its watch event. When the event comes,
   * such a document already equals its file, so a comparison would miss the change.
   */
  private readonly loadedEarly = new Map<string, string | null>();
  private readonly listeners = new Set<ChangeListener>();
  private readonly truncations: TruncationFilter;

  constructor(
    private readonly watcher: Pick<Watcher, 'watchingAllSince'>,
    recheck: (real: string) => void,
  ) {
    this.truncations = new TruncationFilter((change) => this.emit(change), recheck);
  }

  listen(listener: ChangeListener): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  announce(replacement: Replacement): void {
    const { real, before } = replacement;
    this.announceLoadedEarly(real, before && this.pendingEvents.get(real));
    this.truncations.push(changeOf(replacement));
  }

  /** Announces a change to a file whose old text is not known. */
  announceVersion(real: string, kind: DocumentChange['kind'], version: string | null): void {
    this.truncations.push({ real, kind, version });
  }

  /** Notes the first load of a file, in case a watch event for it is still on its way. */
  noteLoad(real: string, stats: Stats | undefined, version: string | null): void {
    this.forgetLoad(real);
    const since = this.watcher.watchingAllSince;
    if (since === undefined) return;
    if (stats && stats.ctimeMs < Math.max(since, Date.now() - WATCH_LATENCY_MS)) return;
    this.loadedEarly.set(real, version);
    if (this.loadedEarly.size > MAX_LOADED_EARLY) this.forgetLoad(this.loadedEarly.keys().next().value!);
  }

  forgetLoad(real: string): void {
    this.loadedEarly.delete(real);
  }

  /** Announces the change that came just before a file's first load, if there was one. */
  announceLoadedEarly(real: string, event: WatchEvent | undefined): void {
    const version = this.loadedEarly.get(real);
    this.forgetLoad(real);
    if (version) this.announceVersion(real, event === 'added' ? 'created' : 'changed', version);
    else if (version === null && event === 'changed') this.announceVersion(real, 'deleted', null);
  }

  /** Drops what was noted under a whole-tree watch that has ended. */
  forgetLoads(): void {
    this.loadedEarly.clear();
  }

  /** Settles when every change found so far has reached the listeners. */
  settled(): Promise<void> {
    return this.truncations.settled();
  }

  close(): void {
    this.truncations.close();
  }

  private emit(change: DocumentChange): void {
    for (const listener of this.listeners) {
      try {
        listener(change);
      } catch (error) {
        // The change has happened. A listener's bug must not fail its commit, or keep it from the others.
        console.error(error);
      }
    }
  }
}
