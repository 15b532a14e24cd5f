import { insertedSpans, type ChangeSet } from './changes.ts';
import { splitLines, type Lines } from './lines.ts';

/** Lines `[old[0], old[1])` were replaced by lines `[fresh[0], fresh[1])`. Either run may be empty. */
export interface LineChange {
  readonly old: [number, number];
  readonly fresh: [number, number];
}

/** Changes in whole lines. Those that share a line are merged. */
export function lineChanges(before: Lines, after: Lines, changes: ChangeSet): LineChange[] {
  const found: LineChange[] = [];
  const atLineStart = ({ text }: Lines, offset: number): boolean => offset === 0 || text[offset - 1] === '\n';
  insertedSpans(changes).forEach((span, i) => {
    const { from, to } = changes[i]!;
    const whole = atLineStart(before, to) && atLineStart(after, span.to) ? 0 : 1;
    const old: [number, number] = [
      before.numberAt(from),
      Math.min(before.numberAt(to) + whole, before.count + 1),
    ];
    const fresh: [number, number] = [
      after.numberAt(span.from),
      Math.min(after.numberAt(span.to) + whole, after.count + 1),
    ];
    const last = found.at(-1);
    if (last && (old[0] <= last.old[1] || fresh[0] <= last.fresh[1])) {
      last.old[1] = old[1];
      last.fresh[1] = fresh[1];
    } else found.push({ old, fresh });
  });
  return found;
}

export interface DiffOptions {
  readonly context: number;
  /** Past about this many characters, the rest is counted and left out. */
  readonly budget: number;
  /** Shortens a line that is too long to show. */
  readonly clip?: (line: string) => string;
}

/** The hunks of a unified diff, without file headers. */
export interface Hunks {
  readonly diff: string;
  /** Set when changed lines are left out. */
  readonly cut?: boolean;
  /** The first old line of the first hunk that changes the number of lines. */
  readonly movedFrom?: number;
}

export function unifiedDiff(
  before: Lines,
  after: Lines,
  changes: ChangeSet,
  { context, budget, clip = (line) => line }: DiffOptions,
): Hunks {
  const all = lineChanges(before, after, changes);
  const out: string[] = [];
  let left = budget;
  let omitted = 0;
  let movedFrom: number | undefined;
  const put = (line: string): void => {
    left -= line.length + 1;
    if (left >= 0) out.push(line);
    else if (/^[-+]/.test(line)) omitted++;
  };
  const putLines = (sign: string, lines: Lines, from: number, to: number): void => {
    for (const line of splitLines(lines.text.slice(lines.start(from), lines.start(to)))) {
      put(sign + clip(line.endsWith('\n') ? line.slice(0, -1) : line));
      if (!line.endsWith('\n')) put('\\ No newline at end of file');
    }
  };
  const range = (from: number, to: number): string => `${to > from ? from : from - 1},${to - from}`;
  for (let first = 0; first < all.length;) {
    let last = first;
    while (last + 1 < all.length && all[last + 1]!.old[0] - all[last]!.old[1] <= 2 * context) last++;
    const lead = Math.min(context, all[first]!.old[0] - 1);
    const trail = Math.min(context, before.count + 1 - all[last]!.old[1]);
    let line = all[first]!.old[0] - lead;
    const oldEnd = all[last]!.old[1] + trail;
    const freshStart = all[first]!.fresh[0] - lead;
    const freshEnd = all[last]!.fresh[1] + trail;
    if (oldEnd - line !== freshEnd - freshStart) movedFrom ??= oldEnd > line ? line : line - 1;
    put(`@@ -${range(line, oldEnd)} +${range(freshStart, freshEnd)} @@`);
    for (const { old, fresh } of all.slice(first, last + 1)) {
      putLines(' ', before, line, old[0]);
      putLines('-', before, ...old);
      putLines('+', after, ...fresh);
      line = old[1];
    }
    putLines(' ', before, line, line + trail);
    first = last + 1;
  }
  if (omitted > 0) out.push(`[${omitted} more changed lines not shown]`);
  return { diff: out.join('\n'), cut: omitted > 0 || undefined, movedFrom };
}
