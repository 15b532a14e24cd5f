// Which regions an edit changed, and what each was before.
import { mapOffset, type ChangeSet } from '../../text/changes.ts';
import { addTo } from '../../text/lists.ts';
import type { Source } from '../source.ts';
import { regionsOf, type Region } from './regions.ts';

export interface RegionChanges {
  /** A region that is new has no `old`. */
  readonly changed: readonly { readonly old?: Region; readonly now: Region }[];
  readonly removed: readonly Region[];
  /** Those whose text is the same, wherever they stand. */
  readonly kept: readonly { readonly old: Region; readonly now: Region }[];
}

export function regionChanges(before: Source, after: Source, changes: ChangeSet): RegionChanges {
  const keyOf = ({ cell, language, text }: Region): string => `${cell?.id} ${language.id} ${text}`;
  const unmatched = new Map<string, Region[]>();
  for (const region of regionsOf(before)) addTo(unmatched, keyOf(region), region);
  const kept: { old: Region; now: Region }[] = [];
  const fresh: Region[] = [];
  for (const now of regionsOf(after)) {
    const old = unmatched.get(keyOf(now))?.shift();
    if (old) kept.push({ old, now });
    else fresh.push(now);
  }
  const gone = new Set([...unmatched.values()].flat());
  const places = new Map(
    [...gone].map((old) => [old, { from: mapOffset(changes, old.from - 1), to: mapOffset(changes, old.to) }]),
  );
  const became = (old: Region, now: Region): boolean =>
    now.cell?.id === undefined
      ? places.get(old)!.from <= now.to && now.from <= places.get(old)!.to
      : now.cell.id === old.cell?.id;
  const changed = fresh.map((now) => {
    const candidates = [...gone].filter((old) => became(old, now));
    const old = candidates.find(({ standing }) => standing === now.standing) ?? candidates[0];
    if (old) gone.delete(old);
    return { old, now };
  });
  // A cell with no id that was changed and moved is known by a line that it kept.
  for (const pair of changed.filter(({ old, now }) => !old && now.cell?.id === undefined)) {
    const lines = new Set(pair.now.text.split('\n').filter((line) => line.trim()));
    pair.old = [...gone].find(({ text }) => text.split('\n').some((line) => lines.has(line)));
    if (pair.old) gone.delete(pair.old);
  }
  return { changed, removed: [...gone], kept };
}
