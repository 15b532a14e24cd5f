// What a language server has been told of the disk. Each request compares this with the disk itself, since a watch
// event may come too late for a request that follows a shell's write.
import { basename, dirname } from 'node:path';
import picomatch from 'picomatch';
import { bytesOf, pathBelow, stampOf, statOf } from '../../disk/files.ts';
import { unlessUnreadable } from '../../disk/readable.ts';
import type { DiskChange } from '../../servers/language-server.ts';
import { languageIdOf, type ServerRow } from '../../servers/rows.ts';
import { versionOf } from '../../text/content.ts';
import { pacer } from '../jobs.ts';

/** A file that is too young for a stamp has a version. */
interface Seen {
  readonly stamp: string | undefined;
  readonly version: string | undefined;
}

/** With more projects than this in one root, the server gets the root alone. */
const MAX_PROJECTS = 20;

export class DiskState {
  readonly isConfiguration: (real: string) => boolean;
  private seen = new Map<string, Seen>();

  constructor(private readonly row: ServerRow) {
    const names = [...row.markers, ...row.configuration];
    const matches = names.length > 0 ? picomatch(names, { dot: true }) : (): boolean => false;
    this.isConfiguration = (real) => matches(basename(real));
  }

  /** How the server's files among these differ from the last call. */
  async update(files: Iterable<string>): Promise<Map<string, DiskChange>> {
    const pace = pacer({});
    const changes = new Map<string, DiskChange>();
    const now = new Map<string, Seen>();
    for (const real of files) {
      if (!languageIdOf(this.row, real) && !this.isConfiguration(real)) continue;
      await pace();
      const earlier = this.seen.get(real);
      const seen = unlessUnreadable(() => look(real, earlier));
      if (!seen) continue;
      now.set(real, seen);
      if (!earlier) changes.set(real, 'created');
      else if (!isSame(earlier, seen)) changes.set(real, 'changed');
    }
    for (const real of this.seen.keys()) if (!now.has(real)) changes.set(real, 'deleted');
    this.seen = now;
    return changes;
  }
}

/** The outermost folders that hold one of a row's markers, or else the root. */
export function projectsOf(row: ServerRow, root: string, files: readonly string[]): string[] {
  const marked = [...new Set(files.filter((real) => row.markers.includes(basename(real))).map(dirname))];
  const outermost = marked.filter((folder) => !marked.some((other) => pathBelow(other, folder)));
  return outermost.length > 0 && outermost.length <= MAX_PROJECTS ? outermost : [root];
}

function look(real: string, earlier: Seen | undefined): Seen | undefined {
  const stats = statOf(real);
  if (!stats?.isFile()) return undefined;
  const stamp = stampOf(stats);
  const needsVersion = stamp === undefined || (earlier && earlier.stamp === undefined);
  const bytes = needsVersion ? bytesOf(real) : undefined;
  return { stamp, version: bytes && versionOf(bytes) };
}

function isSame(earlier: Seen, now: Seen): boolean {
  return earlier.stamp === undefined ? earlier.version === now.version : earlier.stamp === now.stamp;
}
