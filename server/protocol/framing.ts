// LSP's base protocol: JSON behind a Content-Length header. The command line's path to a running
// daemon must load next to nothing, and the daemon must survive any bytes, so both use this.

export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
const MAX_HEADER_BYTES = 4096;

export function frame(message: object): Buffer {
  const body = JSON.stringify(message);
  // A stray byte of a file is a lone surrogate inside stet, which many JSON parsers reject.
  const sound = /\\ud[c-f]/.test(body)
    ? JSON.stringify(message, (_key, value: unknown) =>
        typeof value === 'string' ? value.toWellFormed() : value,
      )
    : body;
  return Buffer.from(`Content-Length: ${Buffer.byteLength(sound)}\r\n\r\n${sound}`);
}

export interface FrameListener {
  body(body: Buffer): void;
  /** A message over the limit is skipped. `start` is its first bytes. */
  oversized(start: Buffer, size: number): void;
  /** The stream is not LSP, and nothing after this can be read. */
  broken(problem: string): void;
}

/** Gives a function to feed with a stream's chunks. */
export function readFrames(listener: FrameListener, limit = MAX_MESSAGE_BYTES): (chunk: Buffer) => void {
  let header: Buffer = Buffer.alloc(0);
  let chunks: Buffer[] = [];
  let size = -1;
  let left = 0;
  let broken = false;
  return (chunk) => {
    for (let rest = chunk; rest.length > 0 && !broken;) {
      if (size < 0) {
        header = header.length > 0 ? Buffer.concat([header, rest]) : rest;
        const end = header.indexOf('\r\n\r\n');
        if (end < 0 && header.length <= MAX_HEADER_BYTES) return;
        const length = /^content-length: *(\d+) *$/im.exec(
          header.toString('latin1', 0, Math.max(end, 0)),
        )?.[1];
        broken = length === undefined;
        if (broken) return listener.broken('A message must start with a Content-Length header.');
        left = size = Number(length);
        rest = header.subarray(end + 4);
        header = Buffer.alloc(0);
      }
      const part = rest.subarray(0, left);
      rest = rest.subarray(part.length);
      left -= part.length;
      if (part.length > 0 && (size <= limit || chunks.length === 0)) chunks.push(part);
      if (left > 0) return;
      const body = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
      const whole = size;
      chunks = [];
      size = -1;
      if (whole <= limit) listener.body(body);
      else listener.oversized(body, whole);
    }
  };
}
