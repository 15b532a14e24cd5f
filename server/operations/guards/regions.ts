// The parts of a text that changes touch, on both sides of them.
import type { Source } from '../../syntax/source.ts';
import type { Problem } from '../../syntax/items.ts';
import { growth, type Change, type ChangeSet } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';

export interface ChangedRegion {
  readonly old: Span;
  readonly new: Span;
}

/** The changes, each widened to a span of the old text, and merged where those meet. */
export function widened(
  changes: ChangeSet,
  widen: (change: Change, covered: number) => Span,
): ChangedRegion[] {
  const regions: ChangedRegion[] = [];
  let shift = 0;
  for (const change of changes) {
    const wide = widen(change, regions.at(-1)?.old.to ?? 0);
    let { from, to } = wide;
    let newFrom = from + shift;
    while (regions.length > 0 && regions.at(-1)!.old.to >= from) {
      const last = regions.pop()!;
      to = Math.max(to, last.old.to);
      newFrom = last.new.from - Math.max(0, last.old.from - from);
      from = Math.min(from, last.old.from);
    }
    shift += growth(change);
    regions.push({ old: { from, to }, new: { from: newFrom, to: to + shift } });
  }
  return regions;
}

export function changedLines({ lines }: Source, changes: ChangeSet): ChangedRegion[] {
  return widened(changes, ({ from, to }) => ({
    from: lines.start(lines.numberAt(from)),
    to: lines.end(lines.numberAt(to)),
  }));
}

/** The problems of the new text that do not stand where one of the old text did. Both lists are in order. */
export function notCarriedOver<T extends Problem>(
  earlier: readonly Problem[],
  now: readonly T[],
  changes: ChangeSet,
): T[] {
  const offsets = new Set<number>();
  let next = 0;
  let shift = 0;
  for (const { from } of earlier) {
    for (; next < changes.length && changes[next]!.to <= from; next++) shift += growth(changes[next]!);
    offsets.add(from + shift);
  }
  return now.filter(({ from }) => !offsets.has(from));
}
