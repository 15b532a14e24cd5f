// Reads that go on past a file which the system will not give, as a walk or a search must.
import fs from 'node:fs';
import { bytesOf, isSystemError, statOf } from './files.ts';

export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

/** Nothing for what is no plain file, since a pipe would never end, or is over `most` bytes. */
export function textOf(path: string, encoding: BufferEncoding = 'utf8', most = Infinity): string | undefined {
  return unlessUnreadable(() => {
    const stats = statOf(path);
    return stats?.isFile() && stats.size <= most ? bytesOf(path)?.toString(encoding) : undefined;
  });
}

/** The first bytes of a file. */
export function headOf(path: string, length: number): Buffer | undefined {
  return unlessUnreadable(() => {
    const head = Buffer.alloc(length);
    const fd = fs.openSync(path, 'r');
    try {
      return head.subarray(0, fs.readSync(fd, head));
    } finally {
      fs.closeSync(fd);
    }
  });
}

/** What `action` gives, or `otherwise` when stet's own stored files are unreadable or do not parse. */
export function unlessDamaged<T>(action: () => T, otherwise: T): T {
  try {
    return action();
  } catch (error) {
    if (isSystemError(error) || error instanceof SyntaxError) return otherwise;
    throw error;
  }
}
