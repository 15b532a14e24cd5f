// What one client has been shown of each file.
import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { DiffFacts } from '../../../protocol/results.ts';

interface SeenFile {
  version: string;
  /** Set when a difference was cut: the version before it, and the symbols or sections shown in full since. */
  unshown?: { since: string; shown: Set<string> };
  /** From this line on, others have moved the lines since the client last listed any. */
  movedFrom?: number;
}

/** Stands for a difference that the client was not shown at all. */
export const NOT_SHOWN: DiffFacts = { cut: true };

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

export class SeenVersions {
  /** By real path, so that every spelling of a path is one file. */
  private readonly files = new Map<string, SeenFile>();

  constructor(private readonly root: string) {}

  /** The files that it knows, the one seen last first. */
  get paths(): string[] {
    return [...this.files.keys()].reverse();
  }

  versionOf(path: string): string | undefined {
    return this.fileAt(path)?.version;
  }

  /** The `seen` of an edit to these files, or to any. */
  seen(paths: readonly string[] | undefined): Record<string, string> {
    const keys = paths ? [...new Set(paths)].map((path) => this.keyOf(path)) : this.paths;
    return Object.fromEntries(
      keys.filter((key) => this.files.has(key)).map((key) => [key, this.files.get(key)!.version]),
    );
  }

  /** The client was shown all of this version. */
  sawWhole(path: string, version: string): void {
    this.put(path, { version });
  }

  /** The client knows how the file came to this version: it is new to it, or it made the change itself. */
  advance(path: string, version: string): void {
    this.put(path, { ...this.fileAt(path), version });
  }

  /** The client was told of others' changes, by a difference that may be cut short or missing. */
  sawDiff(path: string, version: string, diff: DiffFacts): void {
    const file = this.fileAt(path);
    const unshown =
      file && diff.cut
        ? { since: file.unshown?.since ?? file.version, shown: new Set<string>() }
        : file?.unshown;
    // Any line may have moved in the part that was cut.
    const moved = diff.cut ? 0 : (diff.movedFrom ?? Infinity);
    this.put(path, { version, unshown, movedFrom: Math.min(file?.movedFrom ?? Infinity, moved) });
  }

  forget(path: string): void {
    this.files.delete(this.keyOf(path));
  }

  /** The client was shown a symbol or section as it now stands. */
  sawPart(path: string, name: string): void {
    this.fileAt(path)?.unshown?.shown.add(name);
  }

  /** The version before a cut difference, unless the client has been shown this symbol or section since. */
  versionBeforeCut(path: string, name: string): string | undefined {
    const unshown = this.fileAt(path)?.unshown;
    return unshown?.shown.has(name) ? undefined : unshown?.since;
  }

  /** The client was shown lines with their present numbers. */
  sawNumbers(path: string): void {
    delete this.fileAt(path)?.movedFrom;
  }

  /** Whether a line number could as well be from before others' changes as from after them. */
  isNumberInDoubt(path: string, line: number): boolean {
    return line > (this.fileAt(path)?.movedFrom ?? Infinity);
  }

  private keyOf(path: string): string {
    return realPath(resolve(this.root, path));
  }

  private fileAt(path: string): SeenFile | undefined {
    return this.files.get(this.keyOf(path));
  }

  private put(path: string, file: SeenFile): void {
    const key = this.keyOf(path);
    this.files.delete(key);
    this.files.set(key, file);
  }
}
