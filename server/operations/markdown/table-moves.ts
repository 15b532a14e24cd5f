// Moves and copies rows and columns inside one document, by their cells.
import { field, say } from '../../protocol/message.ts';
import { Refusal } from '../refusal.ts';
import { columnOf, fill, lacksAnchor, rankOf, slotOf, type TableEdit } from './table-edit.ts';
import { explainMiss } from './table-miss.ts';
import { findInTables, type TableMatch } from './table-search.ts';
import { clash, invalid } from './refusals.ts';

/** Copies or moves the row or column that `from` names. */
export function moveOrCopy(edit: TableEdit): Refusal | undefined {
  const { source, step, draft } = edit;
  if (!step.from || step.newText !== undefined) return undefined;
  const from = { table: step.table, ...step.from };
  const scope = step.from.table === undefined ? draft.grid : { from: 0, to: source.text.length };
  const found = findInTables(source, from, scope);
  if (found instanceof Refusal) return found;
  if (found.length === 0) {
    const { reason, problem } = explainMiss(source, from, scope);
    return new Refusal(reason, say`In ${field('from')}: ${problem}`);
  }
  const origins = from.occurrence ? found.slice(from.occurrence - 1, from.occurrence) : found;
  if (origins.length === 0 || (origins.length > 1 && !(from.all && from.row !== undefined))) {
    const lines = found.slice(0, 10).map((match) => source.lines.numberAt(match.from));
    return new Refusal(
      origins.length ? 'ambiguous' : 'not-found',
      say`${field('from')} matches at lines ${lines.join(', ')}.`,
      {
        advice: say`Give it the ${field('occurrence')} that is meant.`,
      },
    );
  }
  if (!step.at) return invalid(say`A row or a column is put somewhere with ${field('at')}.`);
  if (from.row === undefined) return lacksAnchor(edit, 'column') ?? moveColumn(edit, origins[0]!);
  return origins.reduce((refusal, origin) => refusal ?? carryRow(edit, origin), lacksAnchor(edit, 'row'));
}

function moveColumn(edit: TableEdit, origin: TableMatch): Refusal | undefined {
  const { step, draft, owner } = edit;
  if (!step.move || edit.draftOf(origin) !== draft)
    return invalid(say`A column can only be moved, with ${field('move', true)}, inside its own table.`);
  const id = columnOf(edit, step.from!.column!);
  if (id instanceof Refusal) return id;
  const column = draft.columns[id]!;
  if (column.deleted || column.rank !== id) return clash('moves or deletes that column');
  column.rank = rankOf(edit);
  draft.reshape(owner);
  return undefined;
}

function carryRow(edit: TableEdit, origin: TableMatch): Refusal | undefined {
  const { step, draft, owner } = edit;
  const home = edit.draftOf(origin);
  const old = home.line(origin.row!);
  if (old.deleted) return clash('moves or deletes that row');
  const line = draft.addLine(slotOf(edit), owner, home === draft ? old.row : undefined);
  if (step.move) Object.assign(old, { deleted: true, owner });
  if (home === draft) {
    for (const [id, text] of old.values) line.values.set(id, text);
    return undefined;
  }
  const { columns } = home.grid;
  if (old.row!.cells.length > columns.length || [...old.values.keys()].some((id) => id >= columns.length))
    return invalid('That row has cells under no header, which another table has no place for.');
  const cells = columns.map(
    (name, id) => [name, old.values.get(id) ?? home.grid.value(origin.row!, id)] as const,
  );
  return fill(edit, line, Object.fromEntries(cells.filter(([, text]) => text !== '')));
}
