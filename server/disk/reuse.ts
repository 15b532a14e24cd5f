// The files that every edit writes, such as its lock's, are used again or made ahead.
// On ext4, making a file soon after removing others, or emptying one, can take as long as a sync.
import fs from 'node:fs';
import { withFile } from './durable.ts';
import { inFolder, succeeds } from './files.ts';

/** Writes a private file from its start, and cuts off what is left of its old text. */
export function overwrite(path: string, text: string): void {
  withFile(path, fs.constants.O_WRONLY | fs.constants.O_CREAT, 0o600, (fd) => {
    fs.writeFileSync(fd, text);
    fs.ftruncateSync(fd, Buffer.byteLength(text));
  });
}

/** Moves a folder's spare file to `path`, dated now. False if there is none: another process may just have taken it. */
export function takeSpare(folder: string, path: string): boolean {
  return succeeds(() => {
    fs.utimesSync(spareOf(folder), new Date(), new Date());
    fs.renameSync(spareOf(folder), path);
  });
}

/** A client is often woken on the core that answered it, and so waits until this thread rests. */
const ANSWER_MS = 2;

/** The folders whose empty spare file has been used up. */
const lacking = new Set<string>();

/** Opens a new private file of a folder for writing. It is one that `makeSparesSoon` made ahead, if there is one. */
export function openNew(folder: string, path: string, flags = 0): number {
  const { O_WRONLY, O_CREAT, O_TRUNC } = fs.constants;
  const making = succeeds(() => fs.renameSync(spareOf(folder), path)) ? 0 : O_CREAT | O_TRUNC;
  lacking.add(folder);
  return inFolder(folder, () => fs.openSync(path, O_WRONLY | making | flags, 0o600));
}

/** Makes the files for the next `openNew`, once an edit's client has its answer. */
export function makeSparesSoon(): void {
  if (lacking.size === 0) return;
  setTimeout(() => {
    for (const folder of lacking) succeeds(() => fs.closeSync(fs.openSync(spareOf(folder), 'wx', 0o600)));
    lacking.clear();
  }, ANSWER_MS).unref();
}

/** Makes `path` from a folder's spare file, with this text. The caller keeps other processes from that spare. */
export function writeInSpare(folder: string, path: string, text: string): void {
  overwrite(spareOf(folder), text);
  fs.renameSync(spareOf(folder), path);
}

/** Takes a file out of its folder and keeps it as the spare. False if it is still there. */
export function keepAsSpare(folder: string, path: string): boolean {
  return succeeds(() => fs.renameSync(path, spareOf(folder)));
}

function spareOf(folder: string): string {
  return `${folder}.spare`;
}
