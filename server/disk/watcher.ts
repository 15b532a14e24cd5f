// Reports that files may have changed. No answer depends on it: every request checks its files itself.
import { basename, dirname, join, resolve } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { errorCode, isScratch, lstatOf } from './files.ts';
import { Ignores } from './ignores.ts';

/**
 * `added` and `changed` come from the whole-tree watch, and `changed` covers a removal too.
 * `unsure` is a raw event of the system, which may name any entry, even an ignored one.
 */
export type WatchEvent = 'added' | 'changed' | 'unsure';

export interface WatchListener {
  event(path: string, event: WatchEvent): void;
  /** Events in this folder may have been missed. */
  missed(folder: string): void;
  stoppedWatchingAll(): void;
}

const RETRY_MS = 1000;

/** Watches folders, not files, because editors save by rename. */
export class Watcher {
  /** Set once the system has refused a watch. */
  trouble: string | undefined;
  private readonly folders = new Map<string, { users: number; watcher: FSWatcher | undefined }>();
  private whole: { users: number; since: number; watcher: FSWatcher; ready: Promise<void> } | undefined;
  private listener: WatchListener | undefined;
  private readonly timer = setInterval(() => this.retry(), RETRY_MS).unref();

  constructor(private readonly root: string) {}

  /** When the whole-tree watch began, while there is one. */
  get watchingAllSince(): number | undefined {
    return this.whole?.since;
  }

  /** Settles once the whole-tree watch, if there is one, has been through every folder. */
  get watchingAll(): Promise<void> {
    return this.whole?.ready ?? Promise.resolve();
  }

  /** Sets the one listener, which turns events into changes. */
  listen(listener: WatchListener): void {
    this.listener = listener;
  }

  /** Watches one folder until as many `release` calls have come. It starts on a timer, so that no request waits for it. */
  hold(folder: string): void {
    const held = this.folders.get(folder) ?? { users: 0, watcher: undefined };
    this.folders.set(folder, held);
    if (held.users++ === 0) setTimeout(() => this.start(folder), 10).unref();
  }

  release(folder: string): void {
    const held = this.folders.get(folder);
    if (!held || --held.users > 0) return;
    this.folders.delete(folder);
    void held.watcher?.close();
  }

  /** Watches all that `.gitignore` leaves in, until every holder has called the function that this gives. */
  holdAll(): () => void {
    const whole = (this.whole ??= { users: 0, ...this.watchAll() });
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
    for (const { watcher } of this.folders.values()) void watcher?.close();
    this.folders.clear();
  }

  /** Files that change while the watch starts are reported once it is ready. */
  private watchAll(): { since: number; watcher: FSWatcher; ready: Promise<void> } {
    const since = Date.now();
    const early = new Map<string, WatchEvent>();
    let starting = true;
    let ignores = new Ignores(this.root, this.root);
    const whole = this.open(this.root, {
      ignored: (given, stats) => {
        const path = resolve(given);
        if (path === this.root || !stats) return path !== this.root && isScratch(basename(path));
        if (ignores.leavesOut(dirname(path), basename(path), stats.isDirectory())) return true;
        if (starting && stats.isFile() && stats.ctimeMs >= since)
          early.set(path, stats.birthtimeMs >= since ? 'added' : 'changed');
        return false;
      },
    });
    whole.on('all', (event, path) => {
      if (basename(path) === '.gitignore') ignores = new Ignores(this.root, this.root);
      if (event === 'add' || event === 'change' || event === 'unlink')
        this.listener?.event(resolve(path), event === 'add' ? 'added' : 'changed');
    });
    // chokidar drops a change that comes right after another, or that keeps the file's time.
    whole.on('raw', (_event, name, details) => {
      const { watchedPath } = details as { watchedPath?: string };
      if (name && watchedPath && !isScratch(basename(name)))
        this.listener?.event(resolve(watchedPath, name), 'unsure');
    });
    const ready = new Promise<void>((done) =>
      whole.once('ready', () => {
        starting = false;
        for (const [path, event] of early) this.listener?.event(path, event);
        done();
      }),
    );
    return { since, watcher: whole, ready };
  }

  private stopWatchingAll(): void {
    void this.whole?.watcher.close();
    this.whole = undefined;
    this.listener?.stoppedWatchingAll();
  }

  private start(folder: string): void {
    const held = this.folders.get(folder);
    if (!held || held.watcher) return;
    // The folder's raw events name the file, and that is all that the listener needs. So chokidar is told to
    // ignore the entries, and spends no time or memory on tracking them.
    const watcher = this.open(folder, { depth: 0, ignored: (path) => resolve(path) !== folder });
    held.watcher = watcher;
    watcher.on('ready', () => this.listener?.missed(folder));
    watcher.on('raw', (_event, name) => {
      if (name && isScratch(basename(name))) return;
      if (name && basename(name) !== basename(folder))
        return this.listener?.event(join(folder, basename(name)), 'unsure');
      // The folder itself was moved or removed, which ends its watch.
      void watcher.close();
      if (held.watcher === watcher) held.watcher = undefined;
      this.listener?.missed(folder);
    });
  }

  /** Watches folders that exist again, and polls in place of the watches that the system refused. */
  private retry(): void {
    for (const [folder, { watcher }] of this.folders) {
      if (!watcher && lstatOf(folder)) this.start(folder);
      else if (this.trouble) this.listener?.missed(folder);
    }
  }

  private open(path: string, options: Parameters<typeof watch>[1]): FSWatcher {
    const watcher = watch(path, {
      ...options,
      ignoreInitial: true,
      followSymlinks: false,
      atomic: false,
      ignorePermissionErrors: true,
    });
    return watcher.on('error', (error) => {
      this.trouble = `The system refused a file watch (${errorCode(error) ?? String(error)}). Reads and edits are unaffected, and loaded documents are polled, but the change feed may miss other files. On Linux, raise fs.inotify.max_user_watches.`;
    });
  }
}
