import type { Edit } from '../../protocol/targets.ts';
import { toCell } from '../../syntax/markdown/row.ts';
import { Refusal } from '../refusal.ts';
import { alignAll, cellText, joinRow } from './padding.ts';
import { quoted } from './refusals.ts';

/** The lines of a new table. */
export function newTable(
  { columns, rows = [] }: NonNullable<Edit['addTable']>,
  align = false,
): string | Refusal {
  const unknown = rows.flatMap(Object.keys).find((name) => !columns.includes(name));
  if (unknown !== undefined)
    return new Refusal(
      'not-found',
      `The new table has no column ${quoted([unknown])}, only ${quoted(columns)}.`,
    );
  const values = rows.map((row) =>
    columns.map((name) => (Object.hasOwn(row, name) ? cellText(row[name]!) : '')),
  );
  const cells = [columns.map((name) => name.trim()), columns.map(() => '---'), ...values].map((row) =>
    row.map((text) => ` ${toCell(text)} `),
  );
  return (align ? alignAll(cells) : cells)
    .map((row) => `${joinRow(row, { opened: true, closed: true })}\n`)
    .join('');
}
