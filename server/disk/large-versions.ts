// Large contents by version, one file each: a line of JSON, then data. A file's first version is a snapshot, and each
// later one a delta. They have a budget of their own, so that a big file never costs the small ones their undo.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createInflateRaw, deflateRaw, inflateRawSync } from 'node:zlib';
import { BoundedMap } from '../text/bounded-map.ts';
import { versionInSteps, versionOf } from '../text/content.ts';
import { concatInSteps } from '../text/large.ts';
import { addTo } from '../text/lists.ts';
import { finishInSlices, runFor } from '../text/turns.ts';
import { applyDelta, deltaOf, type Delta, type Part } from './byte-delta.ts';
import type { Entry } from './commit.ts';
import { bytesOf, namesIn, statOf } from './files.ts';
import { DAY_MS, type Retention } from './log.ts';
import { headOf } from './readable.ts';
import { openNew, overwrite } from './reuse.ts';

const FORMAT = 2;
const MAX_DEPTH = 500;
/** A snapshot is written as it is, and compressed this long after, on another thread. */
const COMPRESS_MS = 1000;
/** So many deltas are stored between two prunings. */
const PRUNE_EVERY = 200;
const HEADER_BYTES = 120;
const CHUNKS = { chunkSize: 1 << 20 };

interface Header {
  readonly format: number;
  /** The version that its chain of deltas starts from. A snapshot names itself. */
  readonly snapshot: string;
  readonly depth: number;
  readonly base?: string;
  readonly parts?: readonly Part[];
  readonly deflated?: boolean;
}

interface VersionFile {
  readonly header: Header;
  readonly data: Buffer;
}

/** A version's own header, and the deltas that lead to it from a snapshot, the last one first. */
interface Chain {
  readonly header: Header;
  readonly deltas: readonly Delta[];
  readonly snapshot: VersionFile;
}

export interface Stored {
  readonly content: Entry;
  /** What it was made from. */
  readonly base?: Entry;
  /** Its file. With no `base`, it is stored as a delta from the last version that was stored of that file. */
  readonly path?: string;
}

export class LargeVersions {
  /** The versions that this process has written or checked. A delta is stored only against one of these. */
  private readonly verified = new BoundedMap<string, Header>(2000);
  private sincePruning = 0;

  constructor(
    private readonly folder: string,
    private readonly retention: Retention,
  ) {}

  store(stored: Stored): void {
    if (!this.needsSnapshot(stored)) return;
    const { bytes, version } = stored.content;
    this.write(version, snapshotHeader(version), bytes);
    this.noteSnapshot(stored);
  }

  /** As `store`, with other requests let in meanwhile. A snapshot is written on another thread. */
  async storeInTurns(stored: Stored): Promise<void> {
    if (await this.isStored(stored.content.version)) return;
    if (!this.needsSnapshot({ ...stored, base: await this.baseOf(stored) })) return;
    const { bytes, version } = stored.content;
    const header = snapshotHeader(version);
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    await fs.promises.rename(await this.writeAside(header, bytes), join(this.folder, version));
    this.verified.set(version, header);
    this.noteSnapshot(stored);
  }

  /** The bytes of a version, if they are stored and still hash to it. */
  load(version: string): Buffer | undefined {
    const chain = this.chainOf(version);
    const snapshot = chain && piecesOf(chain.snapshot);
    return snapshot && runFor(Infinity, this.rebuild(version, chain, snapshot)).value!;
  }

  /** As `load`, with other requests let in meanwhile. */
  async loadInTurns(version: string): Promise<Buffer | undefined> {
    const chain = this.chainOf(version);
    const snapshot = chain && (await piecesInTurns(chain.snapshot));
    return snapshot && finishInSlices(this.rebuild(version, chain, snapshot));
  }

  private chainOf(version: string): Chain | undefined {
    const deltas: Delta[] = [];
    let file = this.read(version);
    const header = file?.header;
    for (; file?.header.base && deltas.length <= MAX_DEPTH; file = this.read(file.header.base))
      deltas.push({ parts: file.header.parts ?? [], data: file.data });
    return file && { header: header!, deltas, snapshot: file };
  }

  private *rebuild(
    version: string,
    { header, deltas }: Chain,
    snapshot: Buffer[],
  ): Generator<void, Buffer | undefined> {
    const bytes = yield* concatInSteps(deltas.reduceRight(applyDelta, snapshot));
    if ((yield* versionInSteps(bytes)) !== version) return undefined;
    this.verified.set(version, { ...header, parts: undefined });
    return bytes;
  }

  /** The file that names the last version that was stored of a path. */
  private pointerOf(path: string): string {
    return join(this.folder, `${versionOf(Buffer.from(path))}.last`);
  }

  private lastVersionOf(path: string | undefined): string | undefined {
    return path === undefined ? undefined : bytesOf(this.pointerOf(path))?.toString();
  }

  private lastOf(path: string | undefined): Entry | undefined {
    const version = this.lastVersionOf(path);
    const bytes = version === undefined ? undefined : this.load(version);
    return bytes && { bytes, version: version! };
  }

  /** `headerOf`, with other requests let in if the version has to be checked. */
  private async isStored(version: string): Promise<boolean> {
    const isSound = this.verified.has(version) || (await this.loadInTurns(version)) !== undefined;
    return isSound && this.headerOf(version) !== undefined;
  }

  /** What `needsSnapshot` would take for the base of a delta. */
  private async baseOf({ base, path }: Stored): Promise<Entry | undefined> {
    if (base && (await this.isStored(base.version))) return base;
    const version = this.lastVersionOf(path);
    const bytes = version === undefined ? undefined : await this.loadInTurns(version);
    return bytes && { bytes, version: version! };
  }

  /** Of a version that can be loaded, which this marks as recently used. */
  private headerOf(version: string): Header | undefined {
    const path = join(this.folder, version);
    if (!statOf(path) || (!this.verified.has(version) && !this.load(version))) return undefined;
    fs.utimesSync(path, new Date(), new Date());
    return this.verified.get(version);
  }

  private storeDelta({ bytes, version }: Entry, base: Entry): boolean {
    const { snapshot, depth } = this.verified.get(base.version)!;
    const { parts, data } = deltaOf(base.bytes, bytes);
    if (depth >= MAX_DEPTH || data.length > bytes.length / 2) return false;
    this.write(version, { format: FORMAT, snapshot, depth: depth + 1, base: base.version, parts }, data);
    return true;
  }

  /** False if the version is stored already, or has now been stored as a delta. */
  private needsSnapshot(stored: Stored): boolean {
    const { content, base, path } = stored;
    if (this.headerOf(content.version)) return false;
    const earlier = base && this.headerOf(base.version) ? base : this.lastOf(path);
    if (!earlier || !this.storeDelta(content, earlier)) return true;
    this.noteStored(stored);
    return false;
  }

  private noteStored({ content, path }: Stored): void {
    if (path !== undefined) overwrite(this.pointerOf(path), content.version);
    if (this.sincePruning++ % PRUNE_EVERY === 0) this.prune();
  }

  private noteSnapshot(stored: Stored): void {
    this.sincePruning = 0;
    this.noteStored(stored);
    setTimeout(() => void this.compress(stored.content).catch(() => {}), COMPRESS_MS).unref();
  }

  private async compress({ bytes, version }: Entry): Promise<void> {
    const path = join(this.folder, version);
    const data = await promisify(deflateRaw)(bytes, { level: 1, ...CHUNKS });
    const temporary = await this.writeAside({ ...snapshotHeader(version), deflated: true }, data);
    if (statOf(path)) await fs.promises.rename(temporary, path);
    else await fs.promises.unlink(temporary);
  }

  /** Writes a snapshot under a name of its own, which this gives, so that nobody reads half of it. */
  private async writeAside(header: Header, data: Buffer): Promise<string> {
    const temporary = join(this.folder, `${header.snapshot}.${randomUUID()}`);
    try {
      await fs.promises.writeFile(temporary, [`${JSON.stringify(header)}\n`, data], { mode: 0o600 });
    } catch (error) {
      fs.rmSync(temporary, { force: true });
      throw error;
    }
    return temporary;
  }

  private write(version: string, header: Header, data: Buffer): void {
    const fd = openNew(this.folder, join(this.folder, version));
    try {
      for (const piece of [`${JSON.stringify(header)}\n`, data]) fs.writeFileSync(fd, piece);
    } finally {
      fs.closeSync(fd);
    }
    this.verified.set(version, { ...header, parts: undefined });
  }

  /** A damaged file, or one of a later format, reads as none. */
  private read(version: string): VersionFile | undefined {
    const bytes = /^[a-z\d]{10}$/.test(version) ? bytesOf(join(this.folder, version)) : undefined;
    if (!bytes) return undefined;
    try {
      const end = bytes.indexOf(10);
      const header = JSON.parse(bytes.toString('utf8', 0, end)) as Header;
      return header.format === FORMAT ? { header, data: bytes.subarray(end + 1) } : undefined;
    } catch {
      return undefined;
    }
  }

  /** A snapshot goes together with its deltas, the least recently used first. */
  private prune(): void {
    const chains = new Map<string, { path: string; size: number; time: number }[]>();
    for (const name of namesIn(this.folder)) {
      const path = join(this.folder, name);
      const stats = statOf(path);
      if (stats?.isFile())
        addTo(chains, snapshotOf(path) ?? name, { path, size: stats.size, time: stats.mtimeMs });
    }
    const dated = [...chains.values()].map((files) => ({
      files,
      time: Math.max(...files.map(({ time }) => time)),
    }));
    let bytes = 0;
    for (const { files, time } of dated.sort((a, b) => b.time - a.time)) {
      const isOver = bytes > this.retention.bytes || Date.now() - time > this.retention.days * DAY_MS;
      for (const { path, size } of files) {
        bytes += size;
        if (isOver) fs.rmSync(path, { force: true });
      }
    }
  }
}

/** A snapshot's bytes, or nothing if it is damaged. */
function piecesOf({ header, data }: VersionFile): Buffer[] | undefined {
  try {
    return [header.deflated ? inflateRawSync(data, CHUNKS) : data];
  } catch {
    return undefined;
  }
}

async function piecesInTurns({ header, data }: VersionFile): Promise<Buffer[] | undefined> {
  if (!header.deflated) return [data];
  const inflating = createInflateRaw(CHUNKS).end(data);
  return (inflating.toArray() as Promise<Buffer[]>).catch(() => undefined);
}

function snapshotHeader(version: string): Header {
  return { format: FORMAT, snapshot: version, depth: 0 };
}

function snapshotOf(path: string): string | undefined {
  return /"snapshot":"(\w+)"/.exec(headOf(path, HEADER_BYTES)?.toString('latin1') ?? '')?.[1];
}
