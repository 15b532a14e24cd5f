// What one client has been shown of each file.
import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

interface Sight {
  version: string;
  /** A version since which there are changes that were too long to show, and the parts shown after them. */
  gap?: { since: string; shown: Set<string> };
  /** From this line on, others have moved the lines since the client last listed any. */
  movedFrom?: number;
}

/** Whether a difference leaves changes out. */
export function isCut(diff: string | undefined): boolean {
  return diff === undefined || /^\[.*not (shown|stored).*\]$/m.test(diff);
}

function firstMoved(diff: string | undefined): number {
  if (isCut(diff)) return 0;
  const hunks = [...diff!.matchAll(/^@@ -(\d+),(\d+) \+\d+,(\d+) @@/gm)];
  return Number(hunks.find(([, , old, fresh]) => old !== fresh)?.[1] ?? Infinity);
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

export class Memory {
  /** By real path, so that every spelling of a path is one file. */
  private readonly sights = new Map<string, Sight>();

  constructor(private readonly root: string) {}

  /** The files that it knows, the one seen last first. */
  get paths(): string[] {
    return [...this.sights.keys()].reverse();
  }

  versionOf(path: string): string | undefined {
    return this.sightOf(path)?.version;
  }

  /** The `seen` of an edit to these files, or to any. */
  seen(paths: readonly string[] | undefined): Record<string, string> {
    const keys = paths ? [...new Set(paths)].map((path) => this.keyOf(path)) : this.paths;
    return Object.fromEntries(
      keys.filter((key) => this.sights.has(key)).map((key) => [key, this.sights.get(key)!.version]),
    );
  }

  /** The client has all of a version before it. */
  sawWhole(path: string, version: string): void {
    this.put(path, { version });
  }

  /** The client knows how the file came to this version: it is new to it, or it made the change itself. */
  advance(path: string, version: string): void {
    this.put(path, { ...this.sightOf(path), version });
  }

  /** The client was told of others' changes, by a difference that may be cut short or missing. */
  told(path: string, version: string, diff: string | undefined): void {
    const sight = this.sightOf(path);
    const gap = sight &&
      isCut(diff) && { since: sight.gap?.since ?? sight.version, shown: new Set<string>() };
    const movedFrom = Math.min(sight?.movedFrom ?? Infinity, firstMoved(diff));
    this.put(path, { version, gap: gap || sight?.gap, movedFrom });
  }

  forget(path: string): void {
    this.sights.delete(this.keyOf(path));
  }

  /** The client has a symbol or section before it as it now stands. */
  sawPart(path: string, name: string): void {
    this.sightOf(path)?.gap?.shown.add(name);
  }

  /** The version that the client may still know a symbol or section by, when that is not the last it saw. */
  lagOf(path: string, name: string): string | undefined {
    const gap = this.sightOf(path)?.gap;
    return gap?.shown.has(name) ? undefined : gap?.since;
  }

  /** The client has lines before it with their present numbers. */
  sawNumbers(path: string): void {
    delete this.sightOf(path)?.movedFrom;
  }

  /** Whether a line number could as well be from before others' changes as from after them. */
  isNumberInDoubt(path: string, line: number): boolean {
    return line > (this.sightOf(path)?.movedFrom ?? Infinity);
  }

  private keyOf(path: string): string {
    return realPath(resolve(this.root, path));
  }

  private sightOf(path: string): Sight | undefined {
    return this.sights.get(this.keyOf(path));
  }

  private put(path: string, sight: Sight): void {
    const key = this.keyOf(path);
    this.sights.delete(key);
    this.sights.set(key, sight);
  }
}
