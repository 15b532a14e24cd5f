// How many files a commit keeps open, so that a low `ulimit -n` leaves enough for a rollback and for other clients.
import { textOf } from './readable.ts';

/** About what a daemon has open with a few clients. */
const RESERVED = 48;

/**
 * For each of: the files that are synced together, those that a commit replaces, and those that earlier ones replaced.
 * A fourth share is for the ones that are still being closed.
 */
export const OPEN_AT_ONCE = Math.max(1, Math.min(128, Math.floor((openFileLimit() - RESERVED) / 4)));

/** Node raises the soft limit to the hard one, and tells neither. Only Linux has a file that does. */
function openFileLimit(): number {
  const [, limit = Infinity] = /^Max open files +(\d+)/m.exec(textOf('/proc/self/limits') ?? '') ?? [];
  return Number(limit);
}
