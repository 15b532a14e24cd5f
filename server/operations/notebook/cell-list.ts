// Inserts and deletes cells. All that happens between two cells that stay is one change, so that commas come right.
import type { Cell, Notebook } from '../../syntax/notebook/cells.ts';
import { indentAtOffset, layoutOf } from '../../syntax/notebook/spelling.ts';
import type { Source } from '../../syntax/source.ts';
import type { Change } from '../../text/changes.ts';
import { addTo } from '../../text/lists.ts';
import type { Step } from '../target.ts';
import { newCell, type Destination } from './new-cell.ts';

/** The deletion of the cell at `index`, or with `step.at` an insertion before it. */
export interface ListEdit {
  readonly index: number;
  readonly step: Step;
}

/** The first edit of each gap gets its change. */
export function changeList(
  source: Source,
  notebook: Notebook,
  edits: readonly ListEdit[],
): Map<ListEdit, Change> {
  const { text } = source;
  const { cells, list, hasIds } = notebook;
  const deleted = new Set(edits.filter(({ step }) => step.delete).map(({ index }) => cells[index]));
  const kept = cells.filter((cell) => !deleted.has(cell));
  const layout = layoutOf(source);
  const outer = indentAtOffset(text, list.start);
  const indent = cells[0] ? indentAtOffset(text, cells[0].from) : outer + (layout.unit ?? '');
  const ids = hasIds ? new Set(kept.flatMap(({ id }) => id ?? [])) : undefined;
  const destination: Destination = { layout, indent, ids };
  const breakTo = (depth: string): string => (layout.unit === undefined ? '' : `\n${depth}`);
  const lead = cells[0] ? text.slice(list.from + 1, cells[0].from) : breakTo(indent);
  const tail = cells[0] ? text.slice(cells.at(-1)!.to, list.to - 1) : breakTo(outer);
  const separator = cells[1] ? text.slice(cells[0]!.to, cells[1].from) : `,${lead || layout.space}`;

  const gaps = new Map<Cell | undefined, ListEdit[]>();
  // What goes after a cell comes before what goes before the next.
  const rank = ({ index, step }: ListEdit): number => 2 * index - Number(step.at === 'after');
  for (const edit of edits.toSorted((a, b) => rank(a) - rank(b)))
    addTo(
      gaps,
      kept.find(({ number }) => number > edit.index),
      edit,
    );
  const changes = new Map<ListEdit, Change>();
  for (const [below, inGap] of gaps) {
    const above = kept[(below ? kept.indexOf(below) : kept.length) - 1];
    const added = inGap.filter(({ step }) => !step.delete).map(({ step }) => newCell(step, destination));
    const items = [...(above ? [''] : []), ...added, ...(below ? [''] : [])];
    const insert =
      items.length === 0 ? '' : (above ? '' : lead) + items.join(separator) + (below ? '' : tail);
    changes.set(inGap[0]!, { from: above?.to ?? list.from + 1, to: below?.from ?? list.to - 1, insert });
  }
  return changes;
}
