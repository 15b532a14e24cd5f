// Which separator a delimited file has, and which line is its header, judged from its first lines.
import { lineEnd } from '../../text/lines.ts';
import { isEmpty, readRecords, valueOf, type DelimitedRecord, type Dialect } from './records.ts';

export interface Layout extends Dialect {
  /** Where the header starts, below any `sep=` line, title and empty rows. */
  readonly from: number;
}

const SAMPLE_CHARACTERS = 8000;
const SAMPLE_RECORDS = 60;
/** Of two that fit equally, the earlier wins: a comma is the likeliest to be text. */
const SEPARATORS = ['\t', ';', '|', ','];
const DECLARED = /^"?sep=(.)"?[,;\t]*\n/i;
/** As in the title `Exported,2024-01-31`. */
const DATE = /^\s*\d+[-./]\d+[-./]\d+/;
export const NUMBER = /^[+-]?(?:\d+(?:[.,]\d+)*|\.\d+)(?:e[+-]?\d+)?%?$/i;

export function looksLikeFormula(cell: string): boolean {
  return /^\s*[=+@-]./s.test(cell) && !NUMBER.test(cell.trim());
}

/** Whether the text above a header holds more than empty rows and a `sep=` line. */
export function hasTitle(above: string): boolean {
  return /[^\s,;|]/.test(above.replace(/^"?sep=.*/i, ''));
}

export const MIXED_ENDINGS = 'Its lines end partly in CR alone and partly in LF';

/** Whether a text with LF endings has a first line that goes on past a CR, outside quotes. Its rows would read as one. */
export function hasMixedEndings(text: string): boolean {
  return /^[^\n]*\r[^\r\n]/.test(text.slice(0, 4 * SAMPLE_CHARACTERS).replace(/"[^"]*"/g, '_'));
}

interface Trial {
  readonly dialect: Dialect;
  /** Empty ones too. */
  readonly records: readonly DelimitedRecord[];
  /** The commonest number of cells above one, and how many records have it. */
  readonly width: number;
  readonly fitting: number;
}

/** `usual` is the separator that the file's name suggests. */
export function layoutOf(text: string, usual: string): Layout {
  const declared = DECLARED.exec(text);
  const from = declared?.[0].length ?? 0;
  const separators = declared ? [declared[1]!] : SEPARATORS;
  const trials = separators.map((separator) => attempt(text, from, separator));
  const [best] = trials
    .filter(isPlausible)
    .sort(
      (a, b) =>
        b.fitting - a.fitting || Number(b.dialect.separator === '\t') - Number(a.dialect.separator === '\t'),
    );
  const chosen = best ?? trials.find(({ dialect }) => dialect.separator === usual) ?? trials[0]!;
  return { ...chosen.dialect, from: headerOf(best ? chosen : { ...chosen, width: 1 })?.from ?? from };
}

function attempt(text: string, from: number, separator: string): Trial {
  const end = lineEnd(text, Math.min(text.length, from + SAMPLE_CHARACTERS)) + 1;
  const span = { from, to: Math.min(text.length, end, from + 4 * SAMPLE_CHARACTERS) };
  const read = (dialect: Dialect): DelimitedRecord[] =>
    readRecords(text, span, dialect, SAMPLE_RECORDS).records;
  const plain = { separator, padded: false, quotes: true };
  // `a, b, c`: the first line with a separator has a space after each, and so have the others.
  const lines = read({ ...plain, quotes: false }).filter(({ cells }) => cells.length > 1);
  const spaced = ({ cells }: DelimitedRecord): boolean => cells.slice(1).every((cell) => cell[0] === ' ');
  const padded =
    separator !== '\t' &&
    lines.length > 0 &&
    spaced(lines[0]!) &&
    lines.filter(spaced).length * 2 > lines.length;
  const dialect = { ...plain, padded };
  const records = read(dialect);
  const counts = new Map<number, number>();
  for (const record of records)
    if (record.cells.length > 1 && !isEmpty(record))
      counts.set(record.cells.length, (counts.get(record.cells.length) ?? 0) + 1);
  const [[width, fitting] = [1, 0]] = [...counts].sort((a, b) => b[1] - a[1]);
  return { dialect, records, width, fitting };
}

/** In a file of one column, a separator is in few lines, and not in the first. */
function isPlausible({ records, fitting }: Trial): boolean {
  const filled = records.filter((record) => !isEmpty(record));
  return fitting > 0 && (filled[0]!.cells.length > 1 || (fitting > 1 && fitting * 2 >= filled.length));
}

function headerOf({ records, width, dialect }: Trial): DelimitedRecord | undefined {
  const filled = records.filter((record) => !isEmpty(record));
  const [first] = filled;
  if (!first || width === 1) return first;
  const precedesGap = (record: DelimitedRecord): boolean => {
    const [next, ...rest] = records.slice(records.indexOf(record) + 1);
    return next !== undefined && isEmpty(next) && rest.some((below) => !isEmpty(below));
  };
  // A title fills few of the columns, even where a spreadsheet has padded it with separators.
  const isTitle = (record: DelimitedRecord): boolean => {
    const used = record.cells.findLastIndex((cell) => valueOf(cell, dialect).trim() !== '') + 1;
    const isDated = DATE.test(valueOf(record.cells[used - 1] ?? '', dialect));
    const isMarked = isDated || precedesGap(record) || record.cells[0]![0] === '#';
    return used < width && (used === 1 || used * 2 <= width || isMarked);
  };
  const header = filled.find((record) => !isTitle(record)) ?? first;
  // `name,` above `x,1` is a header with an unnamed column.
  const holdsData = header.cells.some((cell) => NUMBER.test(valueOf(cell, dialect)));
  return first.cells.length === width && holdsData && !precedesGap(first) ? first : header;
}
