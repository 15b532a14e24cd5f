// Maps the lines that an edit changes, through the pairs of a match, to the runs of file lines that they replace.
import { diffLists, type Difference } from '../../text/diff.ts';
import { indentOf } from '../../text/indent.ts';
import { counterparts } from './likeness.ts';
import type { LinePair } from './pairing.ts';

/** A pair, or several, with the lines `[first, last)` of `newText` that take its place. */
export interface EditedRun extends LinePair {
  readonly first: number;
  readonly last: number;
  /** It takes in lines of the quote that the edit leaves alone. */
  readonly widened: boolean;
}

/** The edit's line diff, split so that each modified line is a difference of its own, with its new form. */
export function lineEdits(old: readonly string[], fresh: readonly string[]): Difference[] {
  return diffLists(old, fresh).flatMap((run) => {
    const a = old.slice(run.aFrom, run.aTo);
    const b = fresh.slice(run.bFrom, run.bTo);
    const modified = a.length === 1 && b.length === 1 ? [] : counterparts(a, b);
    const parts: Difference[] = [];
    let { aFrom, bFrom } = run;
    for (const [i, j] of modified) {
      const aAt = run.aFrom + i;
      const bAt = run.bFrom + j;
      parts.push(
        { aFrom, aTo: aAt, bFrom, bTo: bAt },
        { aFrom: aAt, aTo: aAt + 1, bFrom: bAt, bTo: bAt + 1 },
      );
      aFrom = aAt + 1;
      bFrom = bAt + 1;
    }
    parts.push({ aFrom, aTo: run.aTo, bFrom, bTo: run.bTo });
    return parts.filter((part) => part.aFrom < part.aTo || part.bFrom < part.bTo);
  });
}

export function editedRuns(
  edits: readonly Difference[],
  pairs: readonly LinePair[],
  fresh: readonly string[],
): EditedRun[] {
  const owners = pairs.flatMap((pair) => Array.from({ length: pair.to - pair.from }, () => pair));
  const runs: (EditedRun & { changed: number })[] = [];
  for (const { aFrom, aTo, bFrom, bTo } of edits) {
    const { from, to, start, end } = coveringPairs(
      owners,
      aFrom,
      aTo,
      aFrom === aTo && belongsBelow(fresh, bFrom, bTo),
    );
    const first = bFrom - (aFrom - from);
    const last = bTo + (to - aTo);
    const earlier = runs.at(-1);
    const joined = earlier && from < earlier.to ? runs.pop() : undefined;
    const run = {
      from,
      start,
      first,
      ...joined,
      to,
      end,
      last,
      changed: aTo - aFrom + (joined?.changed ?? 0),
    };
    runs.push({ ...run, widened: run.changed < run.to - run.from });
  }
  return runs;
}

/** Whether new lines `[from, to)` go with the code below them: they annotate it, or only it is as deep. */
function belongsBelow(fresh: readonly string[], from: number, to: number): boolean {
  const depth = (line: number): string => indentOf(fresh[line] ?? '');
  const annotates = /^\s*(?:@|#|\/\/|\*\/|\/\*)/.test(fresh[to - 1]!);
  // New lines under a comment stay with the code that the comment is about.
  const underComment = /^\s*(?:#|\/\/)/.test(fresh[from - 1] ?? '');
  return (
    annotates || underComment || (depth(from) === depth(to) && depth(from).length < depth(from - 1).length)
  );
}

/** The whole pairs that lines `[from, to)` of the quote lie in. */
function coveringPairs(owners: readonly LinePair[], from: number, to: number, goesBelow: boolean): LinePair {
  const above = owners[from - 1];
  const below = owners[from];
  if (from < to)
    return { from: below!.from, to: owners[to - 1]!.to, start: below!.start, end: owners[to - 1]!.end };
  if (above && above === below) return above;
  // New lines follow the line above, so that a comment which the quote left out stays with the code below it.
  const at = below && (goesBelow || !above) ? below.start : above!.end;
  return { from, to, start: at, end: at };
}
