// Picks the changes that an answer need not show, because one edit made them all and the first stands for the rest.
import type { Repeat } from '../../protocol/results.ts';
import type { Change, ChangeSet } from '../../text/changes.ts';
import { contains } from '../../text/lines.ts';
import { addTo, countWhile } from '../../text/lists.ts';
import type { Draft, PlannedMatch } from './drafts.ts';

/** An edit with fewer matches than this is shown whole. */
const MANY = 4;

export interface Folding {
  readonly repeats: Repeat[];
  /** The changes to show of each draft that has a repeat. */
  readonly shown: ReadonlyMap<Draft, ChangeSet>;
}

export function foldRepeats(drafts: readonly Draft[]): Folding {
  const byEdit = new Map<number, { draft: Draft; match: PlannedMatch }[]>();
  for (const draft of drafts) for (const match of draft.matches) addTo(byEdit, match.edit, { draft, match });
  const repeats: Repeat[] = [];
  const hidden = new Map<Draft, PlannedMatch[]>();
  for (const [edit, all] of byEdit) {
    if (all.length < MANY) continue;
    const counts = new Map<string, number>();
    const notesShown = new Set<string>();
    for (const { draft, match } of all) {
      counts.set(draft.place.path, (counts.get(draft.place.path) ?? 0) + 1);
      // A match with a note of its own, such as a repair, came out differently.
      if (notesShown.has(match.notes)) addTo(hidden, draft, match);
      notesShown.add(match.notes);
    }
    repeats.push({ edit, total: all.length, files: [...counts].map(([path, count]) => ({ path, count })) });
  }
  const shown = new Map([...hidden].map(([draft, matches]) => [draft, outside(draft.changes, matches)]));
  return { repeats, shown };
}

function outside(changes: ChangeSet, matches: readonly PlannedMatch[]): ChangeSet {
  const sorted = matches.toSorted((a, b) => a.from - b.from);
  return changes.filter((change: Change) => {
    const nearest = sorted[countWhile(sorted, ({ from }) => from <= change.from) - 1];
    return !nearest || !contains(nearest, change);
  });
}
