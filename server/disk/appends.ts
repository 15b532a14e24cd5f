// A program that opened a file before a rename replaced it goes on writing to the replaced one.
// What it appends there is carried over, as if it had come just after the rename.
import fs from 'node:fs';
import { versionOf } from '../text/content.ts';
import { OPEN_AT_ONCE } from './descriptors.ts';
import { succeeds } from './files.ts';
import { redirectedInodes } from './writers.ts';

/** A replaced file is polled this often, so many times. */
const POLL_MS = 100;
const POLLS = 10;
/** For an empty file, which is what `slow-command > file` leaves until it prints. */
const POLLS_IF_EMPTY = 600;

interface Followed {
  readonly fd: number;
  readonly path: string;
  /** What the file held when it was last polled. */
  size: number;
  version: string;
  pollsLeft: number;
  /** False for a file that stet itself wrote a moment ago. */
  readonly mayBeRedirected: boolean;
}

const followed = new Set<Followed>();
let timer: NodeJS.Timeout | undefined;

export function startsWith(bytes: Buffer | undefined, start: Buffer): boolean {
  return !!bytes?.subarray(0, start.length).equals(start);
}

/** For a short while, passes on to `path` what is appended to an open file after `known`. It closes the file. */
export function followAppends(fd: number, known: { bytes: Buffer; version: string }, path: string): void {
  const size = known.bytes.length;
  const pollsLeft = size === 0 ? POLLS_IF_EMPTY : POLLS;
  const mayBeRedirected = ![...followed].some((other) => other.path === path);
  const file = { fd, path, size, version: known.version, pollsLeft, mayBeRedirected };
  followed.add(file);
  poll(file);
  if (followed.size > OPEN_AT_ONCE) poll(followed.values().next().value!, true);
  timer ??= setInterval(pollAll, POLL_MS).unref();
}

function pollAll(): void {
  let redirected: Set<string> | undefined;
  for (const file of followed) {
    // A shell's `>> file` stays open for as long as its command runs.
    if (--file.pollsLeft === 0 && file.mayBeRedirected)
      succeeds(() => {
        const { dev, ino } = fs.fstatSync(file.fd);
        if ((redirected ??= redirectedInodes()).has(`${dev} ${ino}`)) file.pollsLeft = POLLS;
      });
    poll(file, file.pollsLeft === 0);
  }
  if (followed.size > 0) return;
  clearInterval(timer);
  timer = undefined;
}

function poll(file: Followed, last = false): void {
  // The commit is over by now, so a failure has nobody to go to.
  succeeds(() => copyAppended(file));
  if (!last) return;
  followed.delete(file);
  // The last close frees the file's blocks, which takes as long as a sync.
  fs.close(file.fd, () => {});
}

function copyAppended(file: Followed): void {
  const { size } = fs.fstatSync(file.fd);
  if (size <= file.size) return;
  const buffer = Buffer.allocUnsafe(size);
  const bytes = buffer.subarray(0, fs.readSync(file.fd, buffer, 0, size, 0));
  if (versionOf(bytes.subarray(0, file.size)) !== file.version) return;
  const { O_WRONLY, O_APPEND, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  const fd = fs.openSync(file.path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK);
  try {
    fs.writeFileSync(fd, bytes.subarray(file.size));
    file.size = bytes.length;
    file.version = versionOf(bytes);
  } finally {
    fs.closeSync(fd);
  }
}
