// The lock of a process that may not write its root's state folder, as in an agent's sandbox. The workspace is the
// one place that it can write and the daemon can read, so its file is there for as long as an edit takes.
import { mkdirSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GUEST_LOCK, succeeds } from './files.ts';
import type { LockPlace } from './lock.ts';

/** The inner name keeps git from listing the files. */
export function guestFolder(root: string): string {
  return join(root, GUEST_LOCK, '.git');
}

/** `usual` is the lock folder that it may not write. Nothing if it may not write the root either. */
export function guestPlace(root: string, usual: string): LockPlace | undefined {
  const folder = guestFolder(root);
  // Removing fails while another guest has its file there.
  const onLeft = (): void => [folder, dirname(folder)].forEach((path) => succeeds(() => rmdirSync(path)));
  if (!succeeds(() => mkdirSync(dirname(folder), { recursive: true }))) return undefined;
  onLeft();
  return { folder, peer: usual, onLeft };
}
