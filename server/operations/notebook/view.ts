// The changes of a notebook, shown as changes of its code.
import { joined, say, type Message } from '../../protocol/message.ts';
import { regionChanges, type RegionChanges } from '../../syntax/embedded/pairs.ts';
import { notebookOf, type Cell } from '../../syntax/notebook/cells.ts';
import { listingOf, preview, titleOf } from '../../syntax/notebook/listing.ts';
import type { Source } from '../../syntax/source.ts';
import type { ChangeSet } from '../../text/changes.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { Lines, type Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';

type View = (title: Message, before: Source, after: Source, changes: ChangeSet, budget: number) => Message;

const LISTED_CELLS = 8;

/** The text on each side of a part. Joining the two would copy megabytes of outputs. */
function around({ text }: Source, whole: Span, part: Span): string[] {
  return [text.slice(whole.from, part.from), text.slice(part.to, whole.to)];
}

function isSame(a: readonly string[], b: readonly string[]): boolean {
  return a.every((text, i) => text === b[i]);
}

/** Nothing unless both are notebooks that differ in their cells' code, number or order, and in nothing else. */
function cellChanges(before: Source, after: Source, changes: ChangeSet): RegionChanges | undefined {
  const old = notebookOf(before);
  const now = old && notebookOf(after);
  if (!now) return undefined;
  if (!isSame(around(before, old.root, old.list), around(after, now.root, now.list))) return undefined;
  const rest = (source: Source, cell: Cell): string[] => around(source, cell, cell.sourceNode);
  const found = regionChanges(before, after, changes);
  const isCodeOnly = [...found.kept, ...found.changed].every(
    (pair) => !pair.old || isSame(rest(before, pair.old.cell!), rest(after, pair.now.cell!)),
  );
  return isCodeOnly && listingOf(old) !== listingOf(now) ? found : undefined;
}

/** What a diff should compare in place of two notebooks' JSON, if their listings show all that differs. */
export function asListings(
  before: Source,
  after: Source,
  changes: ChangeSet,
): [before: Lines, after: Lines, changes: ChangeSet] | undefined {
  if (!cellChanges(before, after, changes)) return undefined;
  // With ids or none, a cell that only gets another number is no change.
  const [old, now] = [before, after].map((source) =>
    listingOf(notebookOf(source)!).replace(/^(# %% cell) \d+/gm, '$1'),
  );
  const difference = diffLines(old!, now!);
  return difference.length > 0 ? [new Lines(old!), new Lines(now!), difference] : undefined;
}

/** Each cell that changed, by `view`. Its lines are numbered from its own first. */
export function notebookView(
  title: Message,
  before: Source,
  after: Source,
  changes: ChangeSet,
  budget: number,
  view: View,
): Message | undefined {
  const found = cellChanges(before, after, changes);
  if (!found) return undefined;
  const { changed, removed, kept } = found;
  const shown = changed.slice(0, LISTED_CELLS).map(({ old, now }, _, { length }) => {
    const earlier = old?.source ?? now.source.withText('');
    const difference = tighten(earlier.lines, diffLines(earlier.text, now.text));
    const name = `${old ? '' : 'new '}${titleOf(now.cell!)}`;
    return now.text === '' ? `${name}: empty` : view(name, earlier, now.source, difference, budget / length);
  });
  const gone = removed
    .slice(0, LISTED_CELLS)
    .map(({ cell }) => `removed ${titleOf(cell!)}: ${preview(cell!.code)}`);
  const unlisted = changed.length + removed.length - shown.length - gone.length;
  const order = kept.map(({ old }) => old.cell!.number);
  const moved = kept.filter(({ old }, i) => old.cell!.number < (order[i - 1] ?? 0)).slice(0, LISTED_CELLS);
  const lines = [
    say`${title}: ${counted(notebookOf(after)!.cells.length, 'cell')}`,
    ...shown,
    ...gone,
    ...moved.map(({ now }) => {
      const above = kept[kept.findIndex((pair) => pair.now === now) - 1]!.now.cell!;
      return `in a new order: ${titleOf(above)}: ${preview(above.code)}, then ${titleOf(now.cell!)}: ${preview(now.text)}`;
    }),
    unlisted > 0 && `[${counted(unlisted, 'more cell')} changed]`,
  ];
  return joined(lines, '\n');
}
