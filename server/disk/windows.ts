// Where Windows differs: open files, reserved names, and the paths of its Unix shells.
import fs from 'node:fs';
import { errorCode } from './files.ts';

export const isWindows = process.platform === 'win32';

/** libuv's UV_FS_O_EXLOCK, which Node passes on but does not name. It opens a file that nobody else has open. */
const EXCLUSIVE = 0x10000000;

/** Whether a program has the file open, so that Windows would rename nothing over it. */
export function isHeldOpen(path: string): boolean {
  if (!isWindows) return false;
  try {
    fs.closeSync(fs.openSync(path, fs.constants.O_RDONLY | EXCLUSIVE));
    return false;
  } catch (error) {
    return errorCode(error) === 'EBUSY';
  }
}

/** Node can make `aux.ts` and `x.txt.`, but most programs then cannot open or delete them. `a:b` is a stream of `a`. */
export function isReservedName(name: string): boolean {
  return /^(con|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)|[. ]$|[<>:"|?*]/i.test(name);
}

/** Git Bash writes `C:/src` as `/c/src`, and Cygwin as `/cygdrive/c/src`. */
export function fromUnixShell(path: string): string {
  return path.replace(/^(?:\/cygdrive)?\/([a-z])\//i, '$1:/');
}
