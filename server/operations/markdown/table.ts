// The `table` target: a table, or a row, a column or a cell of it.
import { field, say } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Selection, Search, Step, TargetKind } from '../target.ts';
import { cellText } from './padding.ts';
import { writeDraft } from './table-changes.ts';
import { changeTables } from './table-plan.ts';
import type { TableWriter } from './table-edit.ts';
import { changeAsText } from './table-text.ts';
import { explainMiss, noColumn, repeatedColumn } from './table-miss.ts';
import { columnsNamed, findInTables, type TableMatch } from './table-search.ts';
import { quoted } from './refusals.ts';

export const tableTarget: TargetKind<TableMatch> = {
  actions: ['set', 'upsert', 'addRow', 'addColumn', 'value', 'newText', 'rename', 'delete', 'align', 'at'],
  find,
  explain: (source, step, { scope }) => explainMiss(source, step, scope),
  change: (source, selections) => changeTables(source, selections, markdownTables),
  adopt,
  read,
  movesItself,
  carriedText,
  overwrites,
};

const markdownTables: TableWriter = {
  write(draft) {
    writeDraft(draft);
    return undefined;
  },
  changeAsText,
  notesOn: (_grid, texts) =>
    texts.some((text) => text.includes('<br>'))
      ? ['"<br>" was escaped, to stay text. A newline in a value makes a line break.']
      : [],
};

function find(source: Source, step: Step, { scope }: Search): TableMatch[] | Refusal {
  const matches = findInTables(source, step, scope);
  if (matches instanceof Refusal || step.column === undefined) return matches;
  // Only a cell that is being written may lack its column: the transaction may be adding it.
  const writes = step.row !== undefined && (step.value !== undefined || step.newText !== undefined);
  for (const grid of new Set(matches.map(({ table }) => table))) {
    const { length } = columnsNamed(grid, step.column);
    if (length > 1) return repeatedColumn(grid, step.column);
    if (length === 0 && !writes) return noColumn(source, [grid], [step.column]);
  }
  return matches;
}

function read(
  _source: Source,
  { table: grid, row, column }: TableMatch,
): ReturnType<NonNullable<TargetKind['read']>> {
  const ids = column === undefined ? [...grid.columns.keys()] : [column];
  const rows = (row === undefined ? [...grid.rows.keys()] : [row]).map((index) =>
    Object.fromEntries(ids.map((id) => [grid.columns[id]!, grid.value(index, id)])),
  );
  const cell = row !== undefined && column !== undefined;
  return {
    columns: ids.map((id) => grid.columns[id]!),
    rows,
    ...(cell && { value: grid.value(row, column) }),
  };
}

/** A row or a column from the same document is moved cell by cell, and not as text. */
function movesItself({ from }: Step): boolean {
  return from !== undefined && !from.within && (from.row === undefined) !== (from.column === undefined);
}

/** A cell goes to another cell by its value, since the two tables may escape it differently. */
function carriedText(_source: Source, { table, row, column }: TableMatch, to: Step): string | undefined {
  const isToCell = to.table !== undefined && to.column !== undefined;
  return isToCell && row !== undefined && column !== undefined ? table.value(row, column) : undefined;
}

/** A candidate for a missed heading is a whole table, and the edit may mean a row or a cell of it. */
function adopt(source: Source, step: Step, candidate: Span): TableMatch | Refusal {
  const matches = findInTables(source, step, candidate);
  if (matches instanceof Refusal) return matches;
  if (matches.length === 0) return explainMiss(source, step, candidate);
  const meant = matches.length === 1 ? matches[0] : matches[(step.occurrence ?? 0) - 1];
  return (
    meant ??
    new Refusal('ambiguous', `That table has ${matches.length} such rows.`, {
      advice: say`Send the edit again with ${field('table')}: ${quoted([step.table!])}.`,
    })
  );
}

/** The cells that an edit would destroy, by their values, so that new padding is no change. */
function overwrites(_source: Source, { match, step }: Selection<TableMatch>): string {
  const { row, column } = match;
  if (step.at || step.addRow || step.addColumn !== undefined) return '';
  if (!step.set && !step.delete && step.newText === undefined && step.value === undefined) return '';
  const grid = match.table;
  // An upsert that found no row adds one.
  if (row === undefined && step.upsert) return '';
  const rows = row === undefined ? [...grid.rows.keys()] : [row];
  const sets = Object.entries(step.set ?? {}).flatMap(([name, value]) =>
    columnsNamed(grid, name).map((id) => ({ id, text: cellText(value) })),
  );
  if (step.set && rows.every((index) => sets.every(({ id, text }) => grid.value(index, id) === text)))
    return '';
  const addressed = column === undefined ? [...grid.columns.keys()] : [column];
  const ids = step.set ? sets.map(({ id }) => id) : addressed;
  // After an insertion above, a row number means another row. Its first cell shows that.
  if (typeof step.row === 'number') ids.push(0);
  const cells = rows.flatMap((index) => ids.map((id) => grid.value(index, id)));
  return cells.some((text) => text !== '') ? cells.join('\n') : '';
}
