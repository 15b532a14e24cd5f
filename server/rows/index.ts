// Rows of data as CSV or JSON, for `stet table`. Every cell is text: nothing is taken for a number or a date.
import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import {
  hasMixedEndings,
  hasTitle,
  layoutOf,
  looksLikeFormula,
  MIXED_ENDINGS,
} from '../syntax/delimited/layout.ts';
import { inQuotes, isEmpty, readRecords, valueOf } from '../syntax/delimited/records.ts';
import { Lines } from '../text/lines.ts';

type Cells = Record<string, string>;

export interface DataRow {
  /** Where it starts in the data. */
  readonly line: number;
  readonly cells: Cells;
}

interface Data {
  readonly columns: string[];
  readonly rows: DataRow[];
  readonly notes: string[];
}

interface Fault {
  readonly problem: string;
}

interface Printed {
  readonly text: string;
  readonly notes: string[];
}

/** CSV with a header, a JSON array of objects, or an object on each line. */
export function readRows(raw: string): Data | Fault {
  const lines = new Lines(raw.replace(raw.includes('\n') ? /\r\n/g : /\r/g, '\n'));
  if (raw.trimStart().startsWith('```'))
    return { problem: 'It starts with a Markdown fence. Give only the data.' };
  const opener = /^(?:\s|\/\/.*\n)*(\{|\[(?=\s*[[{\]"/]))/.exec(lines.text)?.[1];
  return opener ? fromJson(lines, opener === '[') : fromCsv(lines);
}

function fromCsv(lines: Lines): Data | Fault {
  const { text } = lines;
  if (hasMixedEndings(text)) return { problem: `${MIXED_ENDINGS}.` };
  const layout = layoutOf(text, ',');
  const span = { from: layout.from, to: text.length };
  let dialect = layout;
  let read = readRecords(text, span, dialect);
  // As in a TSV file that stet edits, a quote that does not close makes every quote plain text.
  if (read.to < text.length && layout.separator === '\t') {
    dialect = { ...layout, quotes: false };
    read = readRecords(text, span, dialect);
  }
  if (read.to < text.length)
    return {
      problem: `A quote in the row at line ${lines.numberAt(read.to)} is not closed, or is out of place.`,
    };
  const [header, ...body] = read.records
    .filter((record) => !isEmpty(record))
    .map(({ from, cells }) => ({
      line: lines.numberAt(from),
      values: cells.map((cell) => valueOf(cell, dialect)),
    }));
  const titles = header?.values.map((title) => title.trim()) ?? [];
  const columns = titles.filter(Boolean);
  const repeated = columns.find((title, i) => columns.indexOf(title) !== i);
  if (repeated !== undefined) return { problem: `The header has "${repeated}" twice.` };
  const rows: DataRow[] = [];
  for (const { line, values } of body) {
    const stray = values.findIndex((value, i) => !titles[i] && value.trim() !== '');
    if (stray >= 0)
      return {
        problem: `Cell ${stray + 1} of line ${line} has no header. Name its column, or quote a cell that holds the separator.`,
      };
    // A short row sets only the cells that it has.
    rows.push({
      line,
      cells: Object.fromEntries(values.flatMap((value, i) => (titles[i] ? [[titles[i], value]] : []))),
    });
  }
  const notes = hasTitle(text.slice(0, layout.from))
    ? [`Line ${header!.line} of the data was taken for its header, and what is above for a title.`]
    : [];
  return { columns, rows, notes };
}

function fromJson(lines: Lines, isArray: boolean): Data | Fault {
  const { text } = lines;
  // Objects one after another are read as a list that lacks its commas.
  const list = isArray ? text : `[${text}\n]`;
  const lineOf = (offset: number): number =>
    lines.numberAt(Math.min(text.length, isArray ? offset : offset - 1));
  const errors: ParseError[] = [];
  const items = parseTree(list, errors, { allowTrailingComma: true })?.children ?? [];
  const starts = new Set(isArray ? [] : items.map(({ offset }) => offset));
  const error = errors.find(({ offset }) => !starts.has(offset));
  if (error)
    return { problem: `Line ${lineOf(error.offset)} is not JSON: ${printParseErrorCode(error.error)}.` };
  const rows: DataRow[] = [];
  for (const item of items) {
    const line = lineOf(item.offset);
    if (item.type !== 'object')
      return { problem: `Line ${line}: a row must be an object, such as {"ID": "7"}.` };
    const entries = item.children!.map(
      ({ children }) => [String(children![0]!.value), children![1]!] as const,
    );
    const nested = entries.find(([, node]) => node.children);
    if (nested)
      return { problem: `Line ${line}: "${nested[0]}" holds a list or an object, and a cell is text.` };
    const cells = Object.fromEntries(entries.map(([name, node]) => [name, cellOf(node, list)]));
    if (Object.keys(cells).length < entries.length)
      return { problem: `Line ${line}: the row has a key twice.` };
    rows.push({ line, cells });
  }
  const columns = items[0]?.children!.map(({ children }) => String(children![0]!.value)) ?? [];
  return { columns, rows, notes: [] };
}

/** A number keeps its digits, as in `1.10`. */
function cellOf({ type, value, offset, length }: Node, json: string): string {
  if (type === 'string') return value as string;
  return type === 'null' ? '' : json.slice(offset, offset + length);
}

export function asCsv(columns: readonly string[], rows: readonly Cells[]): Printed {
  const records = [columns, ...rows.map((row) => columns.map((name) => row[name]!))];
  // Any usual separator is quoted, so that a reader that guesses it cannot go wrong.
  const quoted = (cell: string): string => (/[",;|\t\r\n]|^\s|\s$/.test(cell) ? inQuotes(cell) : cell);
  const formulas = records.flat().filter(looksLikeFormula);
  return {
    text: records.map((record) => `${record.map(quoted).join(',') || '""'}\n`).join(''),
    notes: formulas
      .slice(0, 1)
      .map(
        (cell) =>
          `A spreadsheet would run cells such as ${JSON.stringify(cell)} as formulas. They are printed as they are.`,
      ),
  };
}

/** A row on each line, with its keys in the table's order, which an object would not keep for `2024`. */
export function asJson(columns: readonly string[], rows: readonly Cells[]): Printed {
  const objectOf = (row: Cells): string =>
    `\n  {${columns.map((name) => `${JSON.stringify(name)}: ${JSON.stringify(row[name])}`).join(', ')}}`;
  return { text: `[${rows.map(objectOf).join(',')}\n]\n`, notes: [] };
}
