// Whether a folder passes an access list on to the files made in it. Node reads no ACLs, but on Linux a default ACL
// takes the place of the umask, and so it shows in the mode of a nameless file that no other program can see.
import fs from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { BoundedMap } from '../text/bounded-map.ts';
import { isSystemError } from './files.ts';

const O_TMPFILE = 0o20000000 | fs.constants.O_DIRECTORY;
const GROUP_AND_OTHERS = 0o077;
const REMEMBERED_MS = 10_000;

const known = new BoundedMap<string, { has: boolean; time: number }>(2000);

export function hasDefaultAcl(folder: string): boolean {
  // Only the main thread may set the umask.
  if (process.platform !== 'linux' || !isMainThread) return false;
  const time = performance.now();
  if (time - (known.get(folder)?.time ?? -Infinity) > REMEMBERED_MS)
    known.set(folder, { has: ignoresUmask(folder), time });
  return known.get(folder)!.has;
}

function ignoresUmask(folder: string): boolean {
  const umask = process.umask(GROUP_AND_OTHERS);
  let fd: number | undefined;
  try {
    fd = fs.openSync(folder, O_TMPFILE | fs.constants.O_WRONLY, GROUP_AND_OTHERS);
    return (fs.fstatSync(fd).mode & GROUP_AND_OTHERS) !== 0;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  } finally {
    process.umask(umask);
    if (fd !== undefined) fs.close(fd, () => {});
  }
}
