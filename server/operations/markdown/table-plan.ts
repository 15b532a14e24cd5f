// Turns a transaction's table edits into drafts, and refuses those that contradict one another.
import { field, say } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { ordered } from '../../text/changes.ts';
import { isGiven } from '../actions.ts';
import { Refusal } from '../refusal.ts';
import type { Selection, Plan, Step } from '../target.ts';
import { TableDraft, HEADER, type DraftRow, type Owner } from './table-draft.ts';
import { cellText } from './padding.ts';
import {
  columnOf,
  fill,
  lacksAnchor,
  rankOf,
  slotOf,
  type Cells,
  type TableEdit,
  type TableWriter,
} from './table-edit.ts';
import { moveOrCopy } from './table-moves.ts';
import { columnsNamed, type TableMatch } from './table-search.ts';
import { clash, invalid, quoted } from './refusals.ts';

const ACTIONS = ['set', 'addRow', 'addColumn', 'value', 'newText', 'rename', 'delete', 'from'] as const;

export function changeTables(
  source: Source,
  selections: readonly Selection<TableMatch>[],
  writer: TableWriter,
): (Plan | Refusal)[] {
  const drafts = new Map<number, TableDraft>();
  const draftOf = ({ table }: TableMatch): TableDraft => {
    if (!drafts.has(table.from)) drafts.set(table.from, new TableDraft(table));
    return drafts.get(table.from)!;
  };
  const edits = selections.map((selection): TableEdit => ({
    ...selection,
    source,
    writer,
    draftOf,
    draft: draftOf(selection.match),
    owner: [],
  }));
  // Columns come first, so that any edit can fill a new one. Moves come last, and take a row's new cells along.
  const stages = [addColumn, applyAction, moveOrCopy];
  const outcomes: (Plan | Refusal | undefined)[] = [];
  for (const stage of stages) edits.forEach((edit, i) => (outcomes[i] ??= stage(edit)));
  edits.forEach(({ draft, step }, i) => {
    // Rows given as text have their cells in the old order.
    if (step.newText !== undefined && outcomes[i] && !(outcomes[i] instanceof Refusal) && draft.columnsChange)
      outcomes[i] = clash('changes the columns of that table');
  });
  if (!outcomes.some((outcome) => outcome instanceof Refusal))
    for (const draft of drafts.values()) {
      const refusal = writer.write(draft);
      if (refusal) outcomes[edits.findIndex((edit) => edit.draft === draft)] = refusal;
    }
  return edits.map(
    ({ owner, step, draft }, i) =>
      outcomes[i] ?? {
        changes: ordered(owner),
        notes: writer.notesOn(draft.grid, textsOf(step), owner === draft.reshaper),
      },
  );
}

/** The texts that an edit puts in cells. */
function textsOf({ set, addRow, value, newText, addColumn, rename }: Step): string[] {
  const given = [...Object.values({ ...set, ...addRow }), value, newText, addColumn, rename];
  return given.filter((text) => typeof text === 'string');
}

/** What an edit does besides adding a column. A `from` that has been fetched as text counts as `newText`. */
function actionOf(step: Step): Exclude<(typeof ACTIONS)[number], 'addColumn'> | undefined {
  return ACTIONS.filter((field) => field !== 'addColumn').find((field) => isGiven(field, step[field]));
}

function addColumn(edit: TableEdit): Refusal | undefined {
  const { step, draft, owner } = edit;
  const title = step.addColumn?.trim();
  if (title === undefined) return undefined;
  const text = textOf(step.value ?? '');
  if (text instanceof Refusal) return text;
  if (columnsNamed(draft.grid, title).length > 0 && title !== '' && !step.force)
    return new Refusal('already-applied', `The table already has a column ${quoted([title])}.`, {
      forcible: true,
    });
  const twin = [...draft.line(HEADER).values.values()].includes(title);
  if (twin && step.row === undefined) return clash(`adds the column ${quoted([title])}`);
  if (!twin) draft.addColumn(title, rankOf(edit), step.row === undefined ? text : '', owner);
  return lacksAnchor(edit, 'column');
}

function textOf(value: Step['value']): string | Refusal {
  return typeof value === 'object' && value !== null
    ? invalid('A cell holds text, not a list or an object.')
    : cellText(value!);
}

function applyAction(edit: TableEdit): Plan | Refusal | undefined {
  const { step, draft, owner } = edit;
  if (step.align) draft.reshape(owner, true);
  const action = actionOf(step);
  const adding = step.addColumn !== undefined;
  if (step.at && !adding && action !== 'addRow' && action !== 'newText' && action !== 'from')
    return invalid(
      say`${field('at')} goes with ${field('addRow')}, ${field('addColumn')}, ${field('newText')} or ${field('from')}.`,
    );
  switch (action) {
    case undefined:
      return adding || step.align !== undefined
        ? undefined
        : invalid(`A table takes ${quoted([...ACTIONS, 'align'])}.`);
    case 'from':
      return undefined;
    case 'set':
      return set(edit, step.set!);
    case 'addRow':
      return lacksAnchor(edit, 'row') ?? addRow(edit, step.addRow!);
    case 'rename':
      return rename(edit);
    case 'value':
    case 'newText':
      return write(edit, action);
    case 'delete':
      return remove(edit);
  }
}

/** Writes one cell. With no column, `newText` is whole rows or a whole table. */
function write(edit: TableEdit, action: 'value' | 'newText'): Plan | Refusal | undefined {
  const { source, match, step } = edit;
  const { row, column } = step;
  const adding = step.addColumn !== undefined;
  // With no row, the value fills the new column, which `addColumn` has done.
  if (adding && row === undefined) return undefined;
  if (column === undefined && action === 'newText') return edit.writer.changeAsText(source, match, step);
  const name = step.addColumn?.trim() ?? column;
  if (name === undefined || row === undefined || (step.at && !adding))
    return invalid(
      say`For one cell, send ${field('row')}, ${field('column')} and ${field(action)}, with no ${field('at')}.`,
    );
  const text = action === 'value' ? textOf(step.value) : newCellText(step);
  return text instanceof Refusal ? text : set(edit, { [name]: text });
}

/** A final newline only ends the text, unless that is the value of another cell. */
function newCellText({ newText = '', from }: Step): string {
  return from?.column === undefined ? newText.replace(/\n$/, '') : newText;
}

/** Deletes a column, a row or the table. A cell is only emptied. */
function remove(edit: TableEdit): Plan | Refusal | undefined {
  const { source, match, step, draft, owner } = edit;
  const { row, column } = step;
  if (column !== undefined) return row === undefined ? deleteColumn(edit) : set(edit, { [column]: '' });
  return match.row === undefined
    ? edit.writer.changeAsText(source, match, step)
    : deleteRow(draft.line(match.row), owner);
}

function set(edit: TableEdit, cells: Cells): Refusal | undefined {
  const { match, step, draft, owner } = edit;
  if (typeof step.row === 'object') {
    const unsure = Object.keys(step.row)
      .map((name) => columnOf(edit, name))
      .find((id) => id instanceof Refusal);
    if (unsure) return unsure;
  }
  if (match.row !== undefined)
    return checkCellCount(edit, match.row) ?? fill(edit, draft.line(match.row), cells);
  if (typeof step.row !== 'object')
    return invalid(
      say`${field('set')} needs a ${field('row')}. For every row, send ${field('row', {})} and ${field('all', true)}.`,
    );
  // Upserts of one missing row share one new line.
  const key = JSON.stringify(
    Object.entries(step.row)
      .map(([name, value]) => [columnOf(edit, name), cellText(value)])
      .sort(),
  );
  if (!draft.upserted.has(key)) draft.upserted.set(key, draft.addLine(draft.grid.rows.length, owner));
  const line = draft.upserted.get(key)!;
  const changed = new Set(Object.keys(cells).map((name) => columnOf(edit, name)));
  const kept = Object.entries(step.row).filter(([name]) => !changed.has(columnOf(edit, name)));
  return fill(edit, line, { ...Object.fromEntries(kept), ...cells });
}

/** A pipe too many shifts the cells after it, and nothing shows which pipe that is. */
function checkCellCount({ draft: { grid }, step }: TableEdit, row: number): Refusal | undefined {
  const { cells } = grid.rows[row]!;
  if (step.force || cells.slice(grid.columns.length).every((cell) => cell.trim() === '')) return undefined;
  return new Refusal(
    'changes-meaning',
    `Row ${row + 1} has ${cells.length} cells and the table has ${grid.columns.length} columns, so a pipe or separator in it may be text.`,
    { forcible: true, advice: say`Escape or quote it, or use ${field('oldText')}.` },
  );
}

function addRow(edit: TableEdit, cells: Cells): Refusal | undefined {
  const { step, draft, owner } = edit;
  const { grid } = draft;
  if (step.upsert)
    return invalid(
      say`${field('upsert')} goes with ${field('row')} and ${field('set')}: the cells that find the row, and those to write.`,
    );
  const slot = slotOf(edit);
  const line = draft.addLine(slot, owner);
  const refusal = fill(edit, line, cells);
  if (refusal || step.force) return refusal;
  // An identical row at the insertion point means that this edit was sent twice.
  const there = step.at === 'start' || (step.row !== undefined && step.at !== 'before') ? slot : slot - 1;
  const same =
    grid.rows[there] &&
    [...line.values.values()].some((text) => text !== '') &&
    draft.columns.every(({ id }) => grid.value(there, id) === (line.values.get(id) ?? ''));
  return same
    ? new Refusal('already-applied', `Row ${there + 1} already has just these cells.`, { forcible: true })
    : undefined;
}

function rename(edit: TableEdit): Refusal | undefined {
  const { step, draft } = edit;
  if (step.column === undefined || step.row !== undefined)
    return invalid(say`${field('rename')} needs a ${field('column')}, and no ${field('row')}.`);
  const title = step.rename!.trim();
  const taken = draft.grid.titles.some((other, id) => other === title && id !== edit.match.column);
  if (taken && !step.force)
    return new Refusal('exists', `The table already has a column ${quoted([title])}.`, { forcible: true });
  return fill(edit, draft.line(HEADER), { [step.column]: title });
}

function deleteRow(line: DraftRow, owner: Owner): Refusal | undefined {
  if (line.values.size > 0) return clash('sets a cell of that row');
  line.deleted = true;
  line.owner ??= owner;
  return undefined;
}

function deleteColumn(edit: TableEdit): Refusal | undefined {
  const { step, draft, owner } = edit;
  const id = columnOf(edit, step.column!);
  if (id instanceof Refusal) return id;
  const column = draft.columns[id]!;
  if (column.written) return clash(`writes to the column ${quoted([step.column!])}`);
  column.deleted = true;
  draft.reshape(owner);
  return draft.columns.every(({ deleted }) => deleted)
    ? invalid(say`A table needs a column. To delete the table, leave ${field('column')} out.`)
    : undefined;
}
