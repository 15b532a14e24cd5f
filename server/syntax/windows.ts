// A query of a long text, run on one window of it at a time, so that other requests can be let in between.
import type { Point } from 'web-tree-sitter';
import type { Source } from './source.ts';

export interface Window {
  readonly startPosition: Point;
  readonly endPosition: Point;
}

/** All that `find` gives for windows of `size` characters. A match that reaches into several is found in each. */
export function* findInWindows<T>(
  source: Source,
  size: number,
  find: (window: Window) => readonly T[],
): Generator<void, T[]> {
  const { length } = source.text;
  const found: T[] = [];
  for (let from = 0; from < length; from += size) {
    const endPosition = source.pointAt(Math.min(from + size, length));
    for (const one of find({ startPosition: source.pointAt(from), endPosition })) found.push(one);
    yield;
  }
  return found;
}
