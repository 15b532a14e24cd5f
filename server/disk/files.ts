// Reading files and resolving paths. This folder knows bytes and paths, and nothing of edits.
import fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** File times can be as coarse as this, so equal metadata proves nothing about a file any younger. */
const SETTLE_MS = 2000;
const MAX_LINKS = 40;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Whether an error came from the system, as opposed to being a bug. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && /^(E[A-Z]+|UNKNOWN)$/.test(errorCode(error) ?? '');
}

/** Whether the system let `work` finish. */
export function succeeds(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export const statOf = (path: string): fs.Stats | undefined =>
  unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false }));
export const lstatOf = (path: string): fs.Stats | undefined =>
  unlessMissing(() => fs.lstatSync(path, { throwIfNoEntry: false }));
export const bytesOf = (path: string): Buffer | undefined => unlessMissing(() => fs.readFileSync(path));
export const namesIn = (folder: string): string[] => unlessMissing(() => fs.readdirSync(folder)) ?? [];
export const linkOf = (path: string): Buffer => fs.readlinkSync(path, 'buffer');

/** Runs `create`, and if it finds no `folder`, makes that as a private one and runs it again. */
export function inFolder<T>(folder: string, create: () => T): T {
  try {
    return create();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    return create();
  }
}

const readBuffer = Buffer.allocUnsafeSlow(128 * 1024);

/** Whether a file holds just these bytes. Every edit asks twice, so it reads into one buffer and allocates none. */
export function holds(path: string, bytes: Buffer): boolean {
  const fd = unlessMissing(() => fs.openSync(path, 'r'));
  if (fd === undefined) return false;
  try {
    let at = 0;
    for (let size; (size = fs.readSync(fd, readBuffer, 0, readBuffer.length, at)) > 0; at += size) {
      if (!readBuffer.subarray(0, size).equals(bytes.subarray(at, at + size))) return false;
    }
    return at === bytes.length;
  } finally {
    fs.closeSync(fd);
  }
}

/** Text that is equal for a file that has not changed, or nothing while the file is too young to tell. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: fs.Stats): string | undefined {
  return Date.now() - Math.max(mtimeMs, ctimeMs) > SETTLE_MS
    ? `${ino} ${size} ${mtimeMs} ${ctimeMs}`
    : undefined;
}

/** Where a path leads through every link, even when nothing is there yet. */
export function realPath(path: string, links = 0): string {
  const real = unlessMissing(() => fs.realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const entry = entryPath(path, links);
  if (links >= MAX_LINKS || !lstatOf(entry)?.isSymbolicLink()) return entry;
  return realPath(resolve(dirname(entry), linkOf(entry).toString()), links + 1);
}

/** The real path of a folder's entry, which may itself be a link. */
export function entryPath(path: string, links = 0): string {
  return join(realPath(dirname(path), links), basename(path));
}

/** The path from a folder to something at or below it, with `/`. Nothing for anything else. */
export function pathBelow(folder: string, path: string): string | undefined {
  // Both are normalised, so the common case needs no more than this, and a search asks it for every file.
  const plainly = path[folder.length] === sep && path.startsWith(folder);
  const below = plainly ? path.slice(folder.length + 1) : relative(folder, path);
  if (below === '..' || below.startsWith(`..${sep}`) || isAbsolute(below)) return undefined;
  return sep === '/' ? below : below.replaceAll(sep, '/');
}

/** In the root. See guest-lock.ts. */
export const GUEST_LOCK = '.stet-lock';

/** stet's own temporary files and Emacs's lock links, which are never documents. */
export function isScratch(name: string): boolean {
  return name.startsWith('.#') || name === GUEST_LOCK || /^\.stet-\w+-\d+\.(new|old)$/.test(name);
}
