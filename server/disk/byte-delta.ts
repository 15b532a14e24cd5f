// One run of bytes as its difference from another, found in a single pass.

/** A stretch of the base as `[from, size]`, or a number of the delta's own bytes. */
export type Part = readonly [from: number, size: number] | number;

export interface Delta {
  readonly parts: readonly Part[];
  readonly data: Buffer;
}

/** Equal stretches are measured in blocks of each size in turn, since one comparison costs more to start than to run. */
const BLOCKS = [256 * 1024, 4096];
/** So many equal bytes are taken to show where the two are in step again. */
const PROBE = 48;
/** Past this many, the rest is stored whole. */
const MAX_PARTS = 20_000;

export function deltaOf(base: Buffer, bytes: Buffer): Delta {
  const parts: Part[] = [];
  const own: Buffer[] = [];
  let from = 0;
  for (let at = 0; at < bytes.length;) {
    const same = sharedLength(base, from, bytes, at);
    if (same > 0) parts.push([from, same]);
    at += same;
    const next = (parts.length < MAX_PARTS && backInStep(base, from + same, bytes, at)) || {
      from: 0,
      at: bytes.length,
    };
    if (next.at > at) parts.push(next.at - at);
    own.push(bytes.subarray(at, next.at));
    ({ from, at } = next);
  }
  return { parts, data: Buffer.concat(own) };
}

/** The pieces of a delta's result, from those of its base. Nothing is copied. */
export function applyDelta(base: readonly Buffer[], { parts, data }: Delta): Buffer[] {
  const pieces: Buffer[] = [];
  let read = 0;
  let index = 0;
  let start = 0;
  for (const part of parts) {
    if (typeof part === 'number') {
      pieces.push(data.subarray(read, (read += part)));
      continue;
    }
    // The stretches of a base come in order, so one pass over its pieces serves them all.
    const end = part[0] + part[1];
    for (let piece; (piece = base[index]) && start < end; start += piece.length, index++) {
      if (start + piece.length > part[0])
        pieces.push(piece.subarray(Math.max(0, part[0] - start), end - start));
      if (start + piece.length > end) break;
    }
  }
  return pieces;
}

/** For how many bytes two buffers agree, from these offsets on. */
export function sharedLength(a: Buffer, aFrom: number, b: Buffer, bFrom: number): number {
  const most = Math.min(a.length - aFrom, b.length - bFrom);
  let size = 0;
  const isEqualFor = (block: number): boolean =>
    a.compare(b, bFrom + size, bFrom + size + block, aFrom + size, aFrom + size + block) === 0;
  for (const block of BLOCKS) while (size + block <= most && isEqualFor(block)) size += block;
  while (size < most && a[aFrom + size] === b[bFrom + size]) size++;
  return size;
}

/** Looks twice as far each time, in both, so that the cost goes with the size of the change. */
function backInStep(
  base: Buffer,
  from: number,
  bytes: Buffer,
  at: number,
): { from: number; at: number } | undefined {
  for (let skip = 16; at + skip + PROBE <= bytes.length; skip *= 2) {
    const probe = bytes.subarray(at + skip, at + skip + PROBE);
    const found = base.subarray(from, from + 64 * skip).indexOf(probe);
    if (found >= 0) return { from: from + found, at: at + skip };
  }
  return undefined;
}
