// Writes that have reached the disk when they return.
import fs from 'node:fs';
import { promisify } from 'node:util';
import { errorCode, isSystemError } from './files.ts';

export interface Permissions {
  readonly mode: number;
  readonly uid?: number;
  readonly gid?: number;
}

export function withFile<T>(path: string, flags: string | number, mode: number, use: (fd: number) => T): T {
  const fd = fs.openSync(path, flags, mode);
  try {
    return use(fd);
  } catch (error) {
    throw withPath(error, path);
  } finally {
    fs.closeSync(fd);
  }
}

/** A call on a descriptor names no path, and which disk is full is all that a person needs to know. */
function withPath(error: unknown, path: string): unknown {
  if (isSystemError(error) && error.path === undefined) error.message += ` '${path}'`;
  return error;
}

function writeAll(fd: number, bytes: Buffer): void {
  for (let at = 0; at < bytes.length;) at += fs.writeSync(fd, bytes, at, bytes.length - at, at);
}

/** Writes a file that must not exist yet. It takes the owner that is asked for where that is allowed. */
export function writeNew(path: string, bytes: Buffer, like?: Permissions): void {
  withFile(path, 'wx', like ? 0o600 : 0o666, (fd) => {
    writeAll(fd, bytes);
    if (like) givePermissions(fd, like);
    fs.fsyncSync(fd);
  });
}

const fsync = promisify(fs.fsync);

export type WriteNew = typeof writeNew;

/**
 * Runs `work` with a `writeNew` that leaves the syncs to other threads, and waits for them all. They start only after
 * the last write: they then share the disk's flushes, and their folder is written once. That takes a third of the time.
 */
export async function syncingTogether(work: (write: WriteNew) => Promise<void>): Promise<void> {
  const open = new Map<number, string>();
  try {
    await work((path, bytes, like) => {
      const fd = fs.openSync(path, 'wx', like ? 0o600 : 0o666);
      open.set(fd, path);
      try {
        writeAll(fd, bytes);
        if (like) givePermissions(fd, like);
      } catch (error) {
        throw withPath(error, path);
      }
    });
    const syncs = [...open].map(([fd, path]) => fsync(fd).catch((error: unknown) => withPath(error, path)));
    const failure = (await Promise.all(syncs)).find((outcome) => outcome !== undefined);
    if (failure) throw failure as Error;
  } finally {
    for (const fd of open.keys()) fs.closeSync(fd);
  }
}

export function givePermissions(fd: number, { mode, uid, gid }: Permissions): void {
  if (uid !== undefined) {
    unlessForbidden(
      () => fs.fchownSync(fd, uid, gid!),
      () => unlessForbidden(() => fs.fchownSync(fd, -1, gid!)),
    );
  }
  unlessForbidden(() => fs.fchmodSync(fd, mode & 0o7777));
}

/** Writes from the start without emptying the file first, so a torn write is new bytes followed by old. */
export function writeInPlace(path: string, bytes: Buffer): void {
  withFile(path, 'r+', 0, (fd) => {
    writeAll(fd, bytes);
    fs.ftruncateSync(fd, bytes.length);
    fs.fsyncSync(fd);
  });
}

/** Makes a folder's renames durable, by `fsync`. Windows, and some file systems, cannot. */
export function syncFolder(folder: string): void {
  if (process.platform !== 'win32') unlessForbidden(() => withFile(folder, 'r', 0, fs.fsyncSync));
}

export const rename = (from: string, to: string): void => retryWhileBusy(() => fs.renameSync(from, to));
export const unlink = (path: string): void => retryWhileBusy(() => fs.unlinkSync(path));

/** Windows refuses to rename or remove a file for a moment while a scanner or an indexer has it open. */
function retryWhileBusy(action: () => void): void {
  for (let wait = 5; ; wait *= 2) {
    try {
      return action();
    } catch (error) {
      if (
        process.platform !== 'win32' ||
        wait > 700 ||
        !['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '')
      )
        throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    }
  }
}

/** Runs `instead` where this user or this file system cannot do `action`. */
export function unlessForbidden(action: () => void, instead?: () => void): void {
  try {
    action();
  } catch (error) {
    if (
      !['EPERM', 'EACCES', 'EINVAL', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EXDEV', 'EMLINK', 'EISDIR'].includes(
        errorCode(error) ?? '',
      )
    )
      throw error;
    instead?.();
  }
}
