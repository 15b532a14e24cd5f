// `stet table`: printing a table, filling it from rows of data, or one edit of it.
import { StetError } from '../client/error.ts';
import { renderNotes } from '../client/render.ts';
import { loadBundle } from '../install/bundle.ts';
import type { FieldName } from '../protocol/message.ts';
import type { ReadResult } from '../protocol/results.ts';
import type * as Rows from '../rows/index.ts';
import { edit } from './edit.ts';
import type { Fields } from './fields.ts';
import { scripting, tableActions, transaction } from './flags.ts';
import { readText } from './input.ts';
import { splitRequest } from './params.ts';
import { checkFormat, send, showBare, WHOLE, type Session } from './session.ts';
import { print, printJson } from './terminal.ts';
import { UsageError } from './usage.ts';
import { cliVocabulary } from './vocabulary.ts';

const WRITING = [...tableActions, ...transaction, ...scripting, { field: 'from' }, { field: 'fill' }];
/** What may go with `--fill`, besides the flags of the transaction. */
const FILLING = ['table', 'columns', 'within', 'outside', 'occurrence', 'all', 'upsert', 'at', 'align'];

export function editsTable(fields: Fields): boolean {
  return WRITING.some(({ field }) => field in fields);
}

export async function table({ format, ...given }: Fields, session: Session): Promise<boolean> {
  if ('accept' in given) return edit(given, session);
  if (!('path' in given || 'uri' in given)) throw new UsageError('PATH is missing.');
  if ('key' in given && !('fill' in given)) throw new UsageError('--key needs --fill.');
  const fields = { table: '', ...given };
  if (editsTable(fields)) {
    if (format !== undefined) throw new UsageError('--format prints a table, and cannot go with an edit.');
    return edit('fill' in fields ? await filling(fields, session) : fields, session);
  }
  checkFormat(format, ['csv', 'json'], session);
  if (format && 'all' in fields) throw new UsageError('--format prints one table, and cannot go with --all.');
  const result = await send(session, 'stet/read', { budget: WHOLE, ...fields });
  if (session.json) await printJson(result);
  else if (format) await printAs(format as string, result, session);
  else await showBare(session, result, `${tableText(result, 'column' in fields)}\n`);
  return result.matches?.length !== 0;
}

/** A table or a row as it is written; a cell or a column as values, one on each line. */
function tableText({ value, text, rows = [] }: ReadResult, byColumn: boolean): string {
  if (!byColumn || rows.length === 0) return text.replace(/\n$/, '');
  return typeof value === 'string' ? value : rows.flatMap((row) => Object.values(row)).join('\n');
}

async function printAs(format: string, result: ReadResult, session: Session): Promise<void> {
  const { columns = [], rows = [] } = result;
  const { text, notes } = loadRows()[format === 'csv' ? 'asCsv' : 'asJson'](columns, rows);
  await showBare(session, result, text);
  await print(renderNotes({ notes }), process.stderr);
}

/** The fields of a transaction that has an edit for each row of the data. */
async function filling(
  { fill, key, check, allowNone, quiet, interactive, ...fields }: Fields,
  session: Session,
): Promise<Fields> {
  const { request, edit: target } = splitRequest(fields);
  const extra = Object.keys(target).find((field) => !FILLING.includes(field));
  if (extra)
    throw new UsageError(`--fill cannot go with ${cliVocabulary({}).field!({ field: extra as FieldName })}.`);
  const source = fill === '-' ? 'Standard input' : String(fill);
  const data = loadRows().readRows(await readText(String(fill)));
  if ('problem' in data) throw new UsageError(`${source}: ${data.problem}`);
  if (data.rows.length === 0) throw new UsageError(`${source} has no rows of data.`);
  if (!quiet) await print(renderNotes(data), process.stderr);
  const appending = 'at' in target;
  if (appending && (target.at !== 'end' || key))
    throw new UsageError('With --fill, --at can only be end, which adds every row and needs no --key.');
  const changes = appending
    ? data.rows.map(({ cells }) => ({ addRow: cells }))
    : updates(
        data.rows,
        (key as string[] | undefined) ?? [await defaultKey(fields, data.columns, session)],
        source,
      );
  const edits = changes.map((change) => ({ ...target, ...change }));
  return { ...request, check, allowNone, quiet, interactive, edits };
}

/** The first column of the table that the data has, so that the order of the data's columns does not matter. */
async function defaultKey(fields: Fields, names: readonly string[], session: Session): Promise<string> {
  const { path, uri, encoding, table, columns = names, within } = fields;
  const params = { path, uri, encoding, table, columns, within, occurrence: 1, budget: 1 };
  // Where no table fits, the edit is refused too, and says why in its own terms.
  const found = await send(session, 'stet/read', params).catch((error: unknown) => {
    if (!(error instanceof StetError) || !error.reason) throw error;
  });
  const shared = found?.columns?.flatMap((title) =>
    names.filter((name) => name.toLowerCase() === title.toLowerCase()),
  );
  return shared?.[0] ?? names[0] ?? '';
}

function updates(rows: readonly Rows.DataRow[], keys: readonly string[], source: string): Fields[] {
  const lineOfKey = new Map<string, number>();
  return rows.map(({ line, cells }) => {
    const lacking = keys.find((name) => !Object.hasOwn(cells, name) || cells[name] === '');
    if (lacking !== undefined)
      throw new UsageError(
        `${source}: line ${line} has no "${lacking}" to find its row by. Name one of ${JSON.stringify(Object.keys(cells))} with --key, or add all rows with --at end.`,
      );
    const row = Object.fromEntries(keys.map((name) => [name, cells[name]]));
    const id = JSON.stringify(row);
    if (lineOfKey.has(id))
      throw new UsageError(
        `${source}: lines ${lineOfKey.get(id)} and ${line} both have ${id}. Name the columns that tell rows apart with --key, or add all rows with --at end.`,
      );
    lineOfKey.set(id, line);
    // A key cell is found whatever its markup, and keeps that.
    const rest = Object.entries(cells).filter(([name]) => !keys.includes(name));
    return { row, set: rest.length > 0 ? Object.fromEntries(rest) : row };
  });
}

/** A bundle of its own, since it holds the parsers. */
function loadRows(): typeof Rows {
  return loadBundle<typeof Rows>('rows').exports;
}
