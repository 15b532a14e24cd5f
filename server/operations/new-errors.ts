// Tells the errors that an edit added from those that it only moved.
import { mapOffset, touches, type ChangeSet } from '../text/changes.ts';
import type { Span } from '../text/lines.ts';
import { addTo } from '../text/lists.ts';

export interface CheckedError extends Span {
  readonly code: string;
  readonly message: string;
  /** The text of its first line. */
  readonly line: string;
}

/** One file's errors on both sides of an edit. `changes` lead from the old text to the new. */
export interface ErrorsOfFile<E extends CheckedError> {
  readonly before: readonly E[];
  readonly after: readonly E[];
  readonly changes: ChangeSet;
}

/** `from` and `to` are in the new text. */
interface Placed<E> extends Span {
  readonly error: E;
  readonly file: number;
}

interface Pairing {
  key(placed: Placed<CheckedError>): string;
  fits?(old: Span, now: Span): boolean;
}

/** A message may name another place, as in "other declaration at a.go:12:3", and that may move too. */
const gist = ({ code, message }: CheckedError): string => `${code} ${message.replace(/:\d+(:\d+)?\b/g, '')}`;

/** The ways in which an error before the edit may be one after it, the surest first. */
const pairings: readonly Pairing[] = [
  { key: ({ error, file }) => `${file} ${gist(error)}`, fits: touches },
  // Its line was moved, perhaps to another file.
  { key: ({ error }) => `${gist(error)}\n${error.line.trim()}` },
  // A name in its message was renamed. A server may give all its errors one code, so the rest must be the same.
  { key: ({ error, file }) => `${file} ${gist(error).replace(/(['"`]).*?\1/g, '')}`, fits: touches },
];

export function compareErrors<E extends CheckedError>(
  files: readonly ErrorsOfFile<E>[],
): { added: E[]; fixed: number } {
  let old = files.flatMap(({ before, changes }, file) =>
    before.map((error): Placed<E> => ({ error, file, ...widened(changes, error) })),
  );
  let fresh = files.flatMap(({ after }, file) =>
    after.map((error): Placed<E> => ({ error, file, from: error.from, to: error.to })),
  );
  for (const { key, fits } of pairings) {
    const byKey = new Map<string, Placed<E>[]>();
    for (const placed of old) addTo(byKey, key(placed), placed);
    fresh = fresh.filter((placed) => {
      const alike = byKey.get(key(placed)) ?? [];
      const index = alike.findIndex((each) => fits?.(each, placed) ?? true);
      if (index >= 0) alike.splice(index, 1);
      return index < 0;
    });
    old = [...byKey.values()].flat();
  }
  return { added: fresh.map(({ error }) => error), fixed: old.length };
}

/** Where a span lies after some changes, with all that replaced a part of it. */
function widened(changes: ChangeSet, { from, to }: Span): Span {
  const holder = changes.find((change) => change.from < from && from < change.to);
  return { from: mapOffset(changes, holder?.from ?? from), to: mapOffset(changes, to) };
}
