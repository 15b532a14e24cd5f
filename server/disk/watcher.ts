// Reports that files may have changed. No answer depends on it: every request checks its files itself.
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { errorCode, isScratch, lstatOf } from './files.ts';
import { unlessUnreadable } from './readable.ts';
import { TreeWatch, type WatchEvent } from './tree-watch.ts';

export interface WatchListener {
  event(path: string, event: WatchEvent): void;
  /** Events in this folder may have been missed. */
  missed(folder: string): void;
  stoppedWatchingAll(): void;
}

const RETRY_MS = 1000;
const MANY_USERS = 3;
/** A folder that is gone, or that may not be read, is no trouble with watching. */
const HARMLESS = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'];

/** Watches folders, not files, because editors save by rename. */
export class Watcher {
  /** Set once the system has refused a watch. */
  trouble: string | undefined;
  private readonly folders = new Map<string, { users: number; watcher: fs.FSWatcher | undefined }>();
  private whole: { users: number; tree: TreeWatch } | undefined;
  private listener: WatchListener | undefined;
  private readonly timer = setInterval(() => this.retry(), RETRY_MS).unref();

  constructor(private readonly root: string) {}

  /** When the whole-tree watch began, while there is one. */
  get watchingAllSince(): number | undefined {
    return this.whole?.tree.since;
  }

  /** Settles once the whole-tree watch, if there is one, has been through every folder. */
  get watchingAll(): Promise<void> {
    return this.whole?.tree.ready ?? Promise.resolve();
  }

  /** Sets the one listener, which turns events into changes. */
  listen(listener: WatchListener): void {
    this.listener = listener;
  }

  /** Watches one folder until as many `release` calls have come. It starts on a timer, so that no small request waits for it. */
  hold(folder: string): void {
    const held = this.folders.get(folder) ?? { users: 0, watcher: undefined };
    this.folders.set(folder, held);
    if (held.users++ === 0) setTimeout(() => this.start(folder), 10).unref();
    // Each file that is loaded before the start has to be checked again.
    else if (held.users === MANY_USERS) this.start(folder);
  }

  release(folder: string): void {
    const held = this.folders.get(folder);
    if (!held || --held.users > 0) return;
    this.folders.delete(folder);
    held.watcher?.close();
  }

  /** Watches all that `.gitignore` leaves in, until every holder has called the function that this gives. */
  holdAll(): () => void {
    const whole = (this.whole ??= { users: 0, tree: this.watchAll() });
    whole.users++;
    let released = false;
    return () => {
      if (released) return;
      released = true;
      if (--whole.users === 0) this.stopWatchingAll();
    };
  }

  close(): void {
    clearInterval(this.timer);
    this.stopWatchingAll();
    for (const { watcher } of this.folders.values()) watcher?.close();
    this.folders.clear();
  }

  private watchAll(): TreeWatch {
    return new TreeWatch(
      this.root,
      (folder, onEvent) => this.open(folder, onEvent),
      (path, event) => this.listener?.event(path, event),
    );
  }

  private stopWatchingAll(): void {
    this.whole?.tree.close();
    this.whole = undefined;
    this.listener?.stoppedWatchingAll();
  }

  private start(folder: string): void {
    const held = this.folders.get(folder);
    if (!held || held.watcher) return;
    held.watcher = this.open(folder, (name) => {
      if (name && isScratch(name)) return;
      if (name && basename(name) !== basename(folder))
        return this.listener?.event(join(folder, basename(name)), 'unsure');
      // The folder itself was moved or removed, which ends its watch.
      held.watcher?.close();
      held.watcher = undefined;
      this.listener?.missed(folder);
    });
    this.listener?.missed(folder);
  }

  /** Watches folders that exist again. Where the system refuses the watch, trying again polls the folder. */
  private retry(): void {
    // It runs from a timer, where an exception would end a program that has stet in its own process.
    unlessUnreadable(() => this.whole?.tree.checkRoot());
    for (const [folder, { watcher }] of this.folders)
      if (!watcher && unlessUnreadable(() => lstatOf(folder))) this.start(folder);
  }

  private open(folder: string, onEvent: (name: string | null) => void): fs.FSWatcher | undefined {
    try {
      // Windows reports the removal of a watched folder as an error.
      // A server inside a script's process must not keep that alive.
      return fs
        .watch(folder, { persistent: false }, (_event, name) => onEvent(name))
        .on('error', () => onEvent(null));
    } catch (error) {
      const code = errorCode(error) ?? String(error);
      if (!HARMLESS.includes(code))
        this.trouble = `The system refused a file watch (${code}). Reads and edits are unaffected, and loaded documents are polled, but the change feed may miss other files. On Linux, raise fs.inotify.max_user_watches.`;
      return undefined;
    }
  }
}
