// Contents by version, as lines of a log. A content is stored as its difference from an earlier one
// in the same file of the log, where there is one. Large ones are kept apart.
import { join } from 'node:path';
import { versionOf } from '../text/content.ts';
import { LARGE_BYTES, letOthersIn } from '../text/turns.ts';
import { sharedLength } from './byte-delta.ts';
import { isSystemError } from './files.ts';
import { LargeVersions, type Stored } from './large-versions.ts';
import type { Line, Log, Volume } from './log.ts';
import { unlessDamaged } from './readable.ts';

/** With a `base`, the content is that one's first `head` bytes, the line's data, and its last `tail` bytes. */
export interface VersionHeader {
  readonly base?: string;
  readonly head?: number;
  readonly tail?: number;
  readonly depth?: number;
}

/** A content of this size is kept apart from the log. */
const APART_BYTES = 128 * 1024;
const MAX_DEPTH = 200;
const BLOCK = 4096;

/** The contents that this process has written or checked. A difference is stored only against one of these. */
const verified = new WeakMap<Volume<VersionHeader>, Set<string>>();

const keyOf = (version: string): string => `version ${version}`;

export class Versions {
  private readonly large: LargeVersions;

  constructor(private readonly log: Log<VersionHeader>) {
    this.large = new LargeVersions(join(log.folder, 'large'), log.retention);
  }

  /** Stores each content that is not stored yet. */
  store(contents: readonly Stored[]): void {
    const isLarge = ({ content }: Stored): boolean => content.bytes.length >= APART_BYTES;
    const small = contents.filter((stored) => !isLarge(stored));
    if (small.length > 0) storeInLog(this.log, this.log.current(), small);
    for (const stored of contents.filter(isLarge)) this.large.store(stored);
  }

  /** Stores those that would hold up other requests in `store`, which follows, and reports any failure. */
  async storeAhead(contents: readonly Stored[]): Promise<void> {
    for (const stored of contents) {
      if (stored.content.bytes.length < LARGE_BYTES) continue;
      await this.large.storeInTurns(stored).catch(() => {});
      await letOthersIn();
    }
  }

  /** The bytes of a version, if they are stored and still hash to it. */
  load(version: string): Buffer | undefined {
    return this.large.load(version) ?? loadFromLog(this.log, version);
  }

  /** As `load`, with other requests let in meanwhile. Nothing, too, if the files cannot be read. */
  async loadInTurns(version: string): Promise<Buffer | undefined> {
    const large = await this.large.loadInTurns(version).catch((error: unknown) => {
      if (!isSystemError(error)) throw error;
    });
    return large ?? unlessDamaged(() => loadFromLog(this.log, version), undefined);
  }
}

function storeInLog(
  log: Log<VersionHeader>,
  volume: Volume<VersionHeader>,
  contents: readonly Stored[],
): void {
  const added = new Map<string, { key: string; header: VersionHeader; data: Buffer }>();
  const trusted = verified.get(volume) ?? verified.set(volume, new Set()).get(volume)!;
  const headerOf = (version: string): VersionHeader | undefined => {
    const stored = volume.lines.get(keyOf(version));
    if (stored && !trusted.has(version) && rebuild(volume, version)) trusted.add(version);
    return (added.get(version) ?? (trusted.has(version) ? stored : undefined))?.header;
  };
  for (const { content, base } of contents) {
    const { bytes, version } = content;
    if (headerOf(version)) continue;
    const known = base && headerOf(base.version);
    const depth = (known?.depth ?? 0) + 1;
    if (!known || depth > MAX_DEPTH) added.set(version, { key: keyOf(version), header: {}, data: bytes });
    else {
      const [head, tail] = sharedEnds(base.bytes, bytes);
      added.set(version, {
        key: keyOf(version),
        header: { base: base.version, head, tail, depth },
        data: bytes.subarray(head, bytes.length - tail),
      });
    }
  }
  log.append(volume, [...added.values()]);
  for (const version of added.keys()) trusted.add(version);
}

function loadFromLog(log: Log<VersionHeader>, version: string): Buffer | undefined {
  for (const volume of log.newestFirst()) {
    const bytes = rebuild(volume, version);
    if (bytes) return bytes;
  }
  return undefined;
}

function rebuild(volume: Volume<VersionHeader>, version: string): Buffer | undefined {
  const chain: Line<VersionHeader>[] = [];
  for (let line = volume.lines.get(keyOf(version)); line && chain.length <= 2 * MAX_DEPTH;) {
    chain.push(line);
    line = volume.lines.get(keyOf(line.header.base ?? ''));
  }
  if (chain.length === 0) return undefined;
  let pieces: Buffer[] = [];
  for (const line of chain.toReversed()) {
    const { head = 0, tail = 0 } = line.header;
    pieces = [
      ...take(pieces, head, 'start'),
      volume.data(line),
      ...take(pieces.toReversed(), tail, 'end').toReversed(),
    ];
  }
  const bytes = Buffer.concat(pieces);
  return versionOf(bytes) === version ? bytes : undefined;
}

function take(pieces: readonly Buffer[], size: number, side: 'start' | 'end'): Buffer[] {
  const taken: Buffer[] = [];
  for (let i = 0, left = size; left > 0 && i < pieces.length; left -= pieces[i++]!.length) {
    taken.push(side === 'start' ? pieces[i]!.subarray(0, left) : pieces[i]!.subarray(-left));
  }
  return taken;
}

function sharedEnds(a: Buffer, b: Buffer): [head: number, tail: number] {
  const most = Math.min(a.length, b.length);
  const head = sharedLength(a, 0, b, 0);
  let tail = 0;
  while (
    head + tail + BLOCK <= most &&
    a.compare(b, b.length - tail - BLOCK, b.length - tail, a.length - tail - BLOCK, a.length - tail) === 0
  )
    tail += BLOCK;
  while (head + tail < most && a[a.length - tail - 1] === b[b.length - tail - 1]) tail++;
  return [head, tail];
}
