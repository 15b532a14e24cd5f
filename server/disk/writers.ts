// Finds a program that is in the middle of writing a file, as a shell is during `slow-command > file`.
// A rename would leave it writing to a file that nobody can open. Only Linux tells, and only of visible processes.
import fs from 'node:fs';
import { unlessUnreadable } from './readable.ts';

export interface Writer {
  readonly path: string;
  readonly pid: number;
}

const O_ACCESS_MODES = 3;
/** A redirect is standard output or error. Looking at every descriptor of every process costs ten times as much. */
const REDIRECTS = ['1', '2'];

/** A process that has one of these files open for writing. One that only appends is left out: see appends.ts. */
export function findWriter(files: readonly { path: string; isEmpty: boolean }[]): Writer | undefined {
  if (files.length === 0) return undefined;
  const byPath = new Map(files.map((file) => [file.path, file]));
  const thorough = files.some(({ isEmpty }) => isEmpty);
  for (const pid of pids()) {
    const descriptors = thorough ? unlessUnreadable(() => fs.readdirSync(`/proc/${pid}/fd`)) : REDIRECTS;
    for (const fd of descriptors ?? []) {
      const link = `/proc/${pid}/fd/${fd}`;
      // Most fail, and `existsSync` fails without the cost of an exception.
      const file = fs.existsSync(link) && byPath.get(unlessUnreadable(() => fs.readlinkSync(link)) ?? '');
      if (file && overwrites(`/proc/${pid}/fdinfo/${fd}`)) return { path: file.path, pid: Number(pid) };
    }
  }
  return undefined;
}

/** The inodes that some process has as its standard output or error, as `DEVICE INODE`. */
export function redirectedInodes(): Set<string> {
  const links = pids().flatMap((pid) => REDIRECTS.map((fd) => `/proc/${pid}/fd/${fd}`));
  const found = links
    .filter((link) => fs.existsSync(link))
    .map((link) => unlessUnreadable(() => fs.statSync(link)));
  return new Set(found.map((stats) => `${stats?.dev} ${stats?.ino}`));
}

function pids(): string[] {
  const names = process.platform === 'linux' ? unlessUnreadable(() => fs.readdirSync('/proc')) : undefined;
  return names?.filter((name) => /^\d+$/.test(name)) ?? [];
}

function overwrites(info: string): boolean {
  const flags = parseInt(
    /^flags:\s*(\d+)/m.exec(unlessUnreadable(() => fs.readFileSync(info, 'latin1')) ?? '')?.[1] ?? '0',
    8,
  );
  return (flags & O_ACCESS_MODES) !== 0 && (flags & fs.constants.O_APPEND) === 0;
}
