// Edits that treat a delimited table or a row as lines of text: `newText`, and deleting the whole table.
import { field, say } from '../../protocol/message.ts';
import { readRecords } from '../../syntax/delimited/records.ts';
import type { DelimitedGrid } from '../../syntax/delimited/table.ts';
import type { Source } from '../../syntax/source.ts';
import { insertion, replacement } from '../../text/changes.ts';
import { invalid, notARow, ROW_AS_TEXT } from '../markdown/refusals.ts';
import type { TableMatch } from '../markdown/table-search.ts';
import { Refusal } from '../refusal.ts';
import type { Plan, Step } from '../target.ts';

export function changeAsText(source: Source, match: TableMatch, step: Step): Plan | Refusal {
  const grid = match.table as DelimitedGrid;
  const { row } = match;
  const { at } = step;
  const lines = (step.newText ?? '').replace(/^\n+/, '').replace(/\n+$/, '');
  if (lines === '' && at) return { changes: [] };
  if (row === undefined && !at) {
    if (lines !== '') return { changes: [replacement(grid, lines)] };
    return step.columns
      ? invalid(
          say`${field('columns')} only picks a table. To delete a column, name it as ${field('column')}.`,
        )
      : { changes: [replacement(source.lines.around(grid))] };
  }
  if (lines === '') return { changes: [replacement({ from: match.from - 1, to: match.to })] };
  const refusal = step.force ? undefined : checkRows(grid, lines);
  if (refusal) return refusal;
  if (!at) return { changes: [replacement(match, lines)] };
  const last = grid.rows.length - 1;
  const index = { start: -1, end: last, before: (row ?? 0) - 1, after: row ?? last }[at];
  const notes = step.carried ? [ROW_AS_TEXT] : [];
  return { changes: [insertion((grid.rows[index] ?? grid.header).to, `\n${lines}`)], notes };
}

function checkRows({ layout, columns }: DelimitedGrid, lines: string): Refusal | undefined {
  const { records, to } = readRecords(lines, { from: 0, to: lines.length }, layout);
  const odd = records.find(({ cells }) => cells.length !== columns.length);
  if (!odd && to === lines.length) return undefined;
  return notARow(odd ? lines.slice(odd.from, odd.to) : lines.slice(to), columns.length);
}
