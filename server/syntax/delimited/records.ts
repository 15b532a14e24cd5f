// The records of delimited text. csv-parse reads the values, and their positions follow from those.
import { CsvError, parse } from 'csv-parse/sync';
import { blanksAfter } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';

export interface Dialect {
  readonly separator: string;
  /** A space follows each separator, and is no part of the cell. */
  readonly padded: boolean;
  /** False for tab-separated text in which a quote is a character like any other. */
  readonly quotes: boolean;
}

export interface DelimitedRecord extends Span {
  /** As they are written, with their quotes and padding. */
  readonly cells: readonly string[];
}

export function inQuotes(value: string): string {
  return `"${value.replaceAll('"', '""')}"`;
}

export function isQuoted(cell: string, { padded, quotes }: Dialect): boolean {
  const text = padded ? cell.trimStart() : cell;
  return (
    quotes &&
    text.length > 1 &&
    text[0] === '"' &&
    text.endsWith('"') &&
    !text.slice(1, -1).replaceAll('""', '').includes('"')
  );
}

/** The text that a cell stands for. */
export function valueOf(cell: string, dialect: Dialect): string {
  const text = dialect.padded ? cell.trimStart() : cell;
  return isQuoted(text, dialect) ? text.slice(1, -1).replaceAll('""', '"') : text;
}

export function isEmpty({ cells }: DelimitedRecord): boolean {
  return cells.every((cell) => cell.trim() === '');
}

export interface Records {
  readonly records: DelimitedRecord[];
  /** Where reading stopped: the end of the span, or the start of a record that is one too many or has an open quote. */
  readonly to: number;
}

/** The records in a span of whole lines, or the first `most` of them. */
export function readRecords(text: string, { from, to }: Span, dialect: Dialect, most?: number): Records {
  const records: DelimitedRecord[] = [];
  let at = from;
  const keep = (values: string[]): null => {
    const record = locate(text, at, values, dialect);
    if (!record) throw new CsvError('CSV_INVALID_CLOSING_QUOTE', 'A quote is out of place');
    records.push(record);
    at = Math.min(record.to + 1, to);
    return null;
  };
  try {
    parse(text.slice(from, to), {
      delimiter: dialect.separator,
      quote: dialect.quotes ? '"' : false,
      ltrim: dialect.padded,
      record_delimiter: '\n',
      relax_quotes: true,
      relax_column_count: true,
      on_record: keep,
      to: most,
    });
    return { records, to: records.length === most ? at : to };
  } catch (error) {
    if (error instanceof CsvError) return { records, to: at };
    throw error;
  }
}

/** A stray byte is a lone surrogate in the text, and comes back from csv-parse as U+FFFD. */
function spells(text: string, at: number, written: string): boolean {
  return text.startsWith(written, at) || text.slice(at, at + written.length).toWellFormed() === written;
}

/** Finds a record's values in the text. Nothing, if they are not spelt there in one of the two plain ways. */
function locate(
  text: string,
  from: number,
  values: readonly string[],
  dialect: Dialect,
): DelimitedRecord | undefined {
  const cells: string[] = [];
  let to = from - 1;
  for (const value of values) {
    const start = to + 1;
    const content = dialect.padded ? blanksAfter(text, start) : start;
    const quoted = dialect.quotes && text[content] === '"' ? inQuotes(value) : undefined;
    const written = quoted !== undefined && spells(text, content, quoted) ? quoted : value;
    to = content + written.length;
    const ends = to === text.length || text[to] === '\n' || text[to] === dialect.separator;
    // `"a,b" c` is one cell to some readers, and two to others.
    const disputed = written === value && (value.includes('\n') || value.includes(dialect.separator));
    if (!ends || disputed || !spells(text, content, written)) return undefined;
    cells.push(text.slice(start, to));
  }
  return { from, to, cells };
}
