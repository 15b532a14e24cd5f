// An append-only store that several processes share, kept within a size and an age.
// It is a folder of numbered files. Each line is a JSON header, a tab, and base64 data. Lines are
// independent, so a damaged one costs only itself, and the oldest file is dropped whole.
import fs from 'node:fs';
import { join } from 'node:path';
import { namesIn, statOf } from './files.ts';

const LOG_FORMAT = 1;

export interface Retention {
  readonly bytes: number;
  readonly days: number;
  /** How many files. */
  readonly volumes?: number;
}

/** A header, with where its line's data lies. */
export interface Line<H> {
  readonly header: H;
  readonly volume: Volume<H>;
  readonly at: number;
  readonly size: number;
}

export const DAY_MS = 86_400_000;
const VOLUMES = 32;
/** Headers stay in memory, so a file holds only so many. */
const VOLUME_LINES = 3000;

/** One file of a log. */
export class Volume<H> {
  readonly lines = new Map<string, Line<H>>();
  /** How many bytes have been read. */
  size = 0;
  private inode: number | undefined;

  constructor(readonly path: string) {}

  /** Reads what has been appended, by any process. */
  catchUp(): this {
    const stats = statOf(this.path);
    if (!stats?.isFile() || stats.ino !== this.inode || stats.size < this.size) {
      this.lines.clear();
      this.size = 0;
      this.inode = stats?.ino;
    }
    if (stats?.isFile() && stats.size > this.size) this.index(this.read(this.size, stats.size - this.size));
    return this;
  }

  data({ at, size }: Line<H>): Buffer {
    return Buffer.from(this.read(at, size).toString('latin1'), 'base64');
  }

  private index(bytes: Buffer): void {
    let from = 0;
    for (let end = bytes.indexOf(10); end >= 0; from = end + 1, end = bytes.indexOf(10, from)) {
      const tab = bytes.subarray(from, end).indexOf(9) + from;
      if (tab <= from) continue;
      try {
        const { format, key, ...header } = JSON.parse(bytes.toString('utf8', from, tab)) as {
          format: number;
          key: string;
        };
        if (format === LOG_FORMAT)
          this.lines.set(key, {
            header: header as H,
            volume: this,
            at: this.size + tab + 1,
            size: end - tab - 1,
          });
      } catch {
        // A damaged line is skipped.
      }
    }
    this.size += from;
  }

  private read(at: number, size: number): Buffer {
    const bytes = Buffer.allocUnsafe(size);
    const fd = fs.openSync(this.path, 'r');
    try {
      return bytes.subarray(0, fs.readSync(fd, bytes, 0, size, at));
    } finally {
      fs.closeSync(fd);
    }
  }
}

export class Log<H extends object> {
  private volumes = new Map<string, Volume<H>>();
  private pruned = 0;

  constructor(
    readonly folder: string,
    readonly retention: Retention,
    /** Is given each file that is about to be dropped for want of room. */
    private readonly beforeDropping?: (volume: Volume<H>) => void,
  ) {}

  /** The files, newest first, each read only when it is reached. */
  *newestFirst(days = this.retention.days): Generator<Volume<H>> {
    for (const volume of this.list().toReversed()) {
      if (Date.now() - (statOf(volume.path)?.mtimeMs ?? 0) > days * DAY_MS) return;
      yield volume.catchUp();
    }
  }

  find(key: string, days?: number): Line<H> | undefined {
    for (const { lines } of this.newestFirst(days)) if (lines.has(key)) return lines.get(key);
    return undefined;
  }

  /** The file to append to now. Lines that depend on one another go in one file. */
  current(): Volume<H> {
    const last = this.list().at(-1)?.catchUp();
    const stats = last && statOf(last.path);
    const open =
      stats?.isFile() &&
      stats.size < this.retention.bytes / 16 &&
      last!.lines.size < VOLUME_LINES &&
      Date.now() - (stats.birthtimeMs || stats.mtimeMs) < DAY_MS;
    if (!open || Date.now() - this.pruned > DAY_MS) this.prune();
    if (open) return last!;
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const number = last ? parseInt(last.path.slice(-12)) + 1 : 1;
    return new Volume(join(this.folder, `${String(number).padStart(8, '0')}.log`));
  }

  append(volume: Volume<H>, entries: readonly { key: string; header: H; data?: Buffer }[]): void {
    // The opening newline sets these lines apart from one that a crash left unfinished.
    const lines = entries.map(
      ({ key, header, data }) =>
        `\n${JSON.stringify({ format: LOG_FORMAT, key, ...header })}\t${data?.toString('base64') ?? ''}`,
    );
    if (lines.length > 0) fs.appendFileSync(volume.path, `${lines.join('')}\n`, { mode: 0o600 });
  }

  private list(): Volume<H>[] {
    // Every edit looks into a log that mostly has no folder, and an exception costs more than this check.
    const names = (this.volumes.size > 0 || fs.existsSync(this.folder) ? namesIn(this.folder) : [])
      .filter((name) => /^\d{8}\.log$/.test(name))
      .sort();
    this.volumes = new Map(
      names.map((name) => [name, this.volumes.get(name) ?? new Volume(join(this.folder, name))]),
    );
    return [...this.volumes.values()];
  }

  private prune(): void {
    this.pruned = Date.now();
    let bytes = 0;
    for (const [i, volume] of this.list().toReversed().entries()) {
      const { path } = volume;
      const stats = statOf(path);
      bytes += stats?.size ?? 0;
      const old = Date.now() - (stats?.mtimeMs ?? 0) > this.retention.days * DAY_MS;
      const isOver = i >= (this.retention.volumes ?? VOLUMES) || (i > 0 && bytes > this.retention.bytes);
      if (isOver && !old) this.beforeDropping?.(volume.catchUp());
      if (isOver || old) fs.rmSync(path, { force: true, recursive: true });
    }
  }
}
