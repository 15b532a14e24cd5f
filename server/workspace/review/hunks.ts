// The runs of lines that agents have changed, carried through later changes of the text. This file does no I/O.
import { growth, ordered, overlaps, type Change, type ChangeSet } from '../../text/changes.ts';
import { diffLines, lineByLine } from '../../text/diff.ts';
import type { Span } from '../../text/lines.ts';

export interface Authorship {
  readonly author: string;
  readonly label?: string;
}

/** Whole lines of the present text. */
export interface Hunk extends Span, Authorship {
  readonly id: number;
  /** What stood here before. */
  readonly old: string;
  /** What the agent left here. The text differs from it once the person has typed in these lines. */
  readonly written: string;
}

/** Who made a change, if it is to be reviewed. */
export interface Agent extends Authorship {
  nextId(): number;
}

/** Hunks and changes that belong together, and the span of the old text that they cover. */
interface Cluster {
  from: number;
  to: number;
  readonly hunks: Hunk[];
  readonly changes: Change[];
}

/**
 * The hunks of `after`, given those of `before`. An agent's changes add to them. Anyone else's only move them, or
 * alter their text. A hunk that reads as it did at first is gone.
 */
export function carry(hunks: readonly Hunk[], before: string, after: string, agent?: Agent): Hunk[] {
  const changes = diffLines(before, after);
  const carried: Hunk[] = [];
  let shift = 0;
  // Typing on the line next to a hunk is not taken for a part of it.
  for (const cluster of clustersOf(hunks, agent ? changes : lineByLine(before, changes), !!agent)) {
    const from = cluster.from + shift;
    for (const change of cluster.changes) shift += growth(change);
    const place = { from, to: cluster.to + shift };
    const text = after.slice(place.from, place.to);
    const old = spliced(before, cluster, 'old');
    if (old === text) continue;
    if (agent && cluster.changes.length > 0) {
      for (const hunk of differences(old, text, from))
        carried.push({ ...hunk, id: agent.nextId(), author: agent.author, label: agent.label });
    } else if (cluster.hunks.length > 0)
      carried.push({ ...cluster.hunks[0]!, ...place, old, written: spliced(before, cluster, 'written') });
  }
  return carried;
}

/** With `adjoining`, a change also joins a hunk that it only touches. */
function clustersOf(hunks: readonly Hunk[], changes: ChangeSet, adjoining: boolean): Cluster[] {
  const clusters: Cluster[] = [];
  for (const item of ordered<Hunk | Change>([...hunks, ...changes])) {
    let cluster = clusters.at(-1);
    // Lines that are put back where they were deleted share no text with that hunk, only its place.
    const meets = cluster?.to === item.from && (adjoining || cluster.from === item.to);
    if (!cluster || !(meets || overlaps(cluster, item))) {
      cluster = { from: item.from, to: item.to, hunks: [], changes: [] };
      clusters.push(cluster);
    }
    cluster.to = Math.max(cluster.to, item.to);
    if ('id' in item) cluster.hunks.push(item);
    else cluster.changes.push(item);
  }
  return clusters;
}

/** A cluster's text, with each hunk as it was at first, or as the agent left it. */
function spliced(text: string, { from, to, hunks }: Cluster, side: 'old' | 'written'): string {
  let result = '';
  let at = from;
  for (const hunk of hunks) {
    result += text.slice(at, hunk.from) + hunk[side];
    at = hunk.to;
  }
  return result + text.slice(at, to);
}

function differences(old: string, text: string, start: number): Omit<Hunk, 'id' | 'author'>[] {
  let shift = start;
  return diffLines(old, text).map((change) => {
    const from = change.from + shift;
    shift += growth(change);
    return {
      from,
      to: from + change.insert.length,
      old: old.slice(change.from, change.to),
      written: change.insert,
    };
  });
}
