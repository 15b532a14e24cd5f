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
const TAIL_BYTES = 256;

/** One file of a log. */
export class Volume<H> {
  readonly lines = new Map<string, Line<H>>();
  /** How many bytes have been read. */
  size = 0;
  private seen: fs.Stats | undefined;
  /** The last of those bytes. A file that is deleted and made again may get its old inode back. */
  private tail = Buffer.alloc(0);
  /** What this process has appended since then. If the file has grown by just that, it need not be read. */
  private appended: Buffer | undefined;

  constructor(readonly path: string) {}

  get number(): number {
    return parseInt(this.path.slice(-'00000000.log'.length));
  }

  /** Reads what has been appended, by any process. */
  catchUp(stats = statOf(this.path)): this {
    if (!stats?.isFile() || !this.isSameFile(stats)) {
      this.lines.clear();
      this.size = 0;
      this.tail = Buffer.alloc(0);
      this.appended = undefined;
    }
    this.seen = stats;
    const added = stats?.isFile() ? stats.size - this.size : 0;
    if (added > 0) this.index(this.appended?.length === added ? this.appended : this.read(this.size, added));
    this.appended = undefined;
    return this;
  }

  append(bytes: Buffer): void {
    fs.appendFileSync(this.path, bytes, { mode: 0o600 });
    this.appended = bytes;
  }

  data({ at, size }: Line<H>): Buffer {
    return Buffer.from(this.read(at, size).toString('latin1'), 'base64');
  }

  private isSameFile({ ino, size, mtimeMs }: fs.Stats): boolean {
    const { seen, tail } = this;
    if (ino !== seen?.ino || size < this.size) return false;
    const isExpected = this.appended
      ? size === this.size + this.appended.length
      : size === seen.size && mtimeMs === seen.mtimeMs;
    return isExpected || this.read(this.size - tail.length, tail.length).equals(tail);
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
    if (from > 0) this.tail = Buffer.from(bytes.subarray(Math.max(0, from - TAIL_BYTES), from));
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
  /** Oldest first. */
  private volumes: readonly Volume<H>[] = [];
  /** The path that the file after the last of those would have. */
  private nextPath = '';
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
      const stats = statOf(volume.path);
      if (!stats) continue;
      if (Date.now() - stats.mtimeMs > days * DAY_MS) return;
      yield volume.catchUp(stats);
    }
  }

  find(key: string, days?: number): Line<H> | undefined {
    for (const { lines } of this.newestFirst(days)) if (lines.has(key)) return lines.get(key);
    return undefined;
  }

  /** The file to append to now. Lines that depend on one another go in one file. */
  current(): Volume<H> {
    const last = this.list().at(-1);
    const stats = last && statOf(last.path);
    last?.catchUp(stats);
    const open =
      stats?.isFile() &&
      stats.size < this.retention.bytes / 16 &&
      last!.lines.size < VOLUME_LINES &&
      Date.now() - (stats.birthtimeMs || stats.mtimeMs) < DAY_MS;
    if (!open || Date.now() - this.pruned > DAY_MS) this.prune();
    if (open) return last!;
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return new Volume(this.pathAfter(last));
  }

  append(volume: Volume<H>, entries: readonly { key: string; header: H; data?: Buffer }[]): void {
    // The opening newline sets these lines apart from one that a crash left unfinished.
    const lines = entries.map(
      ({ key, header, data }) =>
        `\n${JSON.stringify({ format: LOG_FORMAT, key, ...header })}\t${data?.toString('base64') ?? ''}`,
    );
    if (lines.length > 0) volume.append(Buffer.from(`${lines.join('')}\n`));
  }

  /** Files are added in order, so the folder is not read while the last known one has none after it. */
  private list(): readonly Volume<H>[] {
    const last = this.volumes.at(-1);
    const isKnown = last
      ? fs.existsSync(last.path) && !fs.existsSync(this.nextPath)
      : !fs.existsSync(this.folder);
    return isKnown ? this.volumes : this.listAfresh();
  }

  private listAfresh(): readonly Volume<H>[] {
    const known = new Map(this.volumes.map((volume) => [volume.path, volume]));
    this.volumes = namesIn(this.folder)
      .filter((name) => /^\d{8}\.log$/.test(name))
      .sort()
      .map((name) => join(this.folder, name))
      .map((path) => known.get(path) ?? new Volume(path));
    this.nextPath = this.pathAfter(this.volumes.at(-1));
    return this.volumes;
  }

  private pathAfter(last: Volume<H> | undefined): string {
    return join(this.folder, `${String((last?.number ?? 0) + 1).padStart(8, '0')}.log`);
  }

  private prune(): void {
    this.pruned = Date.now();
    let bytes = 0;
    for (const [i, volume] of this.listAfresh().toReversed().entries()) {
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
