// Watches every folder that git would look into, and tells new files from changed ones. It goes through the tree a
// few milliseconds at a time, where chokidar holds the thread for a second at a stretch on 30,000 files.
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isScratch, isSystemError, lstatOf } from './files.ts';
import { Ignores } from './ignores.ts';
import { unlessUnreadable } from './readable.ts';

/**
 * `added` and `changed` come from the whole-tree watch, and `changed` covers a removal too.
 * `unsure` is a raw event of the system, which may name any entry, even an ignored one.
 */
export type WatchEvent = 'added' | 'changed' | 'unsure';

/** Watches one folder. `onEvent` gets an entry's name, if the system gives one. Nothing if it cannot be watched. */
export type WatchFolder = (
  folder: string,
  onEvent: (name: string | null) => void,
) => fs.FSWatcher | undefined;

const SLICE_MS = 4;

interface Folder {
  readonly watcher: fs.FSWatcher | undefined;
  /** A folder that is removed and made again needs a new watch. */
  readonly identity: string;
  /** What each entry was when it was last looked at: a file's stamp, or a folder. */
  readonly entries: Map<string, string | Folder>;
}

/** A file that is found at the start is no change. One in a folder that appears later is. */
type Finding = 'start' | 'later';

export class TreeWatch {
  readonly since = Date.now();
  /** Settles once every folder is watched. */
  readonly ready: Promise<void>;
  private readonly folders = new Map<string, Folder>();
  /** The paths to look at. Each says whether what is found there was there at the start. */
  private readonly due = new Map<string, Finding>();
  private looking: Promise<void> | undefined;
  private ignores: Ignores;
  private closed = false;

  constructor(
    private readonly root: string,
    private readonly watch: WatchFolder,
    private readonly emit: (path: string, event: WatchEvent) => void,
  ) {
    this.ignores = new Ignores(root, root);
    this.ready = this.lookSoon(root, 'start');
  }

  /** No watch tells of a root that was removed and made again. */
  checkRoot(): void {
    void this.lookSoon(this.root, 'later');
  }

  close(): void {
    this.closed = true;
    this.due.clear();
    for (const { watcher } of this.folders.values()) watcher?.close();
    this.folders.clear();
  }

  /** Settles when nothing is due any more. */
  private lookSoon(path: string, finding: Finding): Promise<void> {
    if (!this.due.has(path)) this.due.set(path, finding);
    return (this.looking ??= this.lookAtAll());
  }

  private async lookAtAll(): Promise<void> {
    while (this.due.size > 0) {
      await nextTurn();
      const end = performance.now() + SLICE_MS;
      for (const [path, finding] of this.due) {
        this.due.delete(path);
        try {
          this.look(path, finding);
        } catch (error) {
          if (!isSystemError(error)) console.error(error);
        }
        if (performance.now() > end) break;
      }
    }
    this.looking = undefined;
  }

  private look(path: string, finding: Finding): void {
    if (path === this.root) return this.lookAtRoot(finding);
    const name = basename(path);
    const entries = this.folders.get(dirname(path))?.entries;
    if (!entries) return;
    const known = entries.get(name);
    const stats = lstatOf(path);
    const isFolder = stats?.isDirectory() ?? false;
    const stamp = stats && watchStampOf(stats);
    if (stamp === (typeof known === 'object' ? known.identity : known)) return;
    if (typeof known === 'object' || (known && (!stats || isFolder))) this.remove(path, known);
    entries.delete(name);
    if (!stats || this.ignores.leavesOut(dirname(path), name, isFolder)) return;
    entries.set(name, isFolder ? this.enter(path, stamp!, finding) : stamp!);
    if (!isFolder) this.report(path, stats, typeof known === 'string', finding);
  }

  private lookAtRoot(finding: Finding): void {
    const known = this.folders.get(this.root);
    const stats = lstatOf(this.root);
    const identity = stats && watchStampOf(stats);
    if (identity === known?.identity) return;
    if (known) this.remove(this.root, known);
    if (identity) this.enter(this.root, identity, finding);
  }

  private report(path: string, stats: fs.Stats, known: boolean, finding: Finding): void {
    if (known) this.emit(path, 'changed');
    else if (finding === 'later') this.emit(path, 'added');
    else if (stats.ctimeMs >= this.since)
      this.emit(path, stats.birthtimeMs >= this.since ? 'added' : 'changed');
  }

  /** The watch comes before the listing, so that no entry falls between the two. */
  private enter(path: string, identity: string, finding: Finding): Folder {
    const watcher = this.watch(path, (name) => this.notice(path, name));
    const folder = { watcher, identity, entries: new Map() };
    this.folders.set(path, folder);
    this.list(path, finding);
    return folder;
  }

  private list(folder: string, finding: Finding): void {
    for (const name of unlessUnreadable(() => fs.readdirSync(folder)) ?? [])
      void this.lookSoon(join(folder, name), finding);
  }

  private notice(folder: string, name: string | null): void {
    if (this.closed || (name && isScratch(name))) return;
    if (name === '.gitignore') this.ignores = new Ignores(this.root, this.root);
    if (name) {
      this.emit(join(folder, name), 'unsure');
      return void this.lookSoon(join(folder, name), 'later');
    }
    for (const known of this.folders.get(folder)?.entries.keys() ?? [])
      void this.lookSoon(join(folder, known), 'later');
    this.list(folder, 'later');
  }

  private remove(path: string, entry: string | Folder): void {
    if (typeof entry === 'string') return this.emit(path, 'changed');
    entry.watcher?.close();
    this.folders.delete(path);
    for (const [name, inner] of entry.entries) this.remove(join(path, name), inner);
  }
}

/**
 * A new mode or a new hard link is no change to a file, and a new entry is none to its folder. A folder's inode
 * number is soon used again, so its birth time tells it from an earlier one.
 */
function watchStampOf(stats: fs.Stats): string {
  const { ino, size, mtimeMs, birthtimeMs } = stats;
  return stats.isDirectory() ? `${ino} ${birthtimeMs}` : `${ino} ${size} ${mtimeMs}`;
}
