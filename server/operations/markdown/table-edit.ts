// One edit of a table's draft: which columns it means, where `at` points, and how it sets cells.
import { field, say } from '../../protocol/message.ts';
import type { Grid } from '../../syntax/grid.ts';
import { folded } from '../../syntax/markdown/inline.ts';
import type { Source } from '../../syntax/source.ts';
import { Refusal } from '../refusal.ts';
import type { Plan, Selection, Step } from '../target.ts';
import { HEADER, type TableDraft, type DraftRow, type Owner } from './table-draft.ts';
import { cellText } from './padding.ts';
import { noColumn, repeatedColumn } from './table-miss.ts';
import { columnsNamed, type TableMatch } from './table-search.ts';
import { clash, invalid, quoted } from './refusals.ts';

export type Cells = NonNullable<Step['set']>;

/** How one format writes its tables. */
export interface TableWriter {
  /** Hands each change to the edit that asked for it, or says why the draft cannot be written. */
  write(draft: TableDraft): Refusal | undefined;
  /** `newText` as whole rows or a whole table, and deleting a whole table. */
  changeAsText(source: Source, match: TableMatch, step: Step): Plan | Refusal;
  /** What to say of an edit that writes these texts. */
  notesOn(grid: Grid, texts: readonly string[], changesColumns: boolean): string[];
}

export interface TableEdit extends Selection<TableMatch> {
  readonly writer: TableWriter;
  readonly source: Source;
  readonly draft: TableDraft;
  readonly owner: Owner;
  readonly draftOf: (match: TableMatch) => TableDraft;
}

/** The column that a name means: one of the table's own, or else a new name from this transaction. */
export function columnOf({ source, draft }: TableEdit, name: string): number | Refusal {
  const own = columnsNamed(draft.grid, name);
  if (own.length > 1) return repeatedColumn(draft.grid, name);
  if (own.length === 1 && draft.grid.titles.includes(name)) return own[0]!;
  const fresh = [...draft.line(HEADER).values];
  const titled = (seen: (text: string) => string): number | undefined =>
    fresh.find(([, title]) => seen(title) === seen(name))?.[0];
  return titled(String) ?? own[0] ?? titled(folded) ?? noColumn(source, [draft.grid], [name]);
}

/** The rank that `at` gives a new or moved column. */
export function rankOf({ match, step, draft }: TableEdit): number {
  if (step.at === 'start') return -1;
  if (step.at === 'end' || match.column === undefined) return draft.grid.columns.length;
  return match.column + (step.at === 'before' ? -0.25 : 0.25);
}

/** The index of the row before which `at` puts a new or moved one. */
export function slotOf({ match, step, draft }: TableEdit): number {
  if (step.at === 'start') return 0;
  if (step.at === 'end' || match.row === undefined) return draft.grid.rows.length;
  return match.row + (step.at === 'before' ? 0 : 1);
}

export function lacksAnchor({ step }: TableEdit, side: 'row' | 'column'): Refusal | undefined {
  const beside = step.at === 'before' || step.at === 'after';
  return beside && step[side] === undefined
    ? invalid(
        say`${field('at', step.at)} needs the ${field(side)} to go beside. Without one, use "start" or "end".`,
      )
    : undefined;
}

export function fill(edit: TableEdit, line: DraftRow, cells: Cells): Refusal | undefined {
  if (line.deleted) return clash('deletes that row');
  for (const [name, value] of Object.entries(cells)) {
    const id = columnOf(edit, name);
    if (id instanceof Refusal) return id;
    const text = cellText(value);
    if (edit.draft.columns[id]!.deleted) return clash(`deletes the column ${quoted([name])}`);
    if ((line.values.get(id) ?? text) !== text)
      return clash(`sets that row's ${quoted([name])} to another value`);
    line.values.set(id, text);
    edit.draft.columns[id]!.written = true;
  }
  line.owner ??= edit.owner;
  return undefined;
}
