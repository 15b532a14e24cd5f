// A CSV or TSV file as one table. Nothing here edits.
import { limits } from '../../text/limits.ts';
import { lineEnd, type Span } from '../../text/lines.ts';
import { Grid } from '../grid.ts';
import type { Structure } from '../items.ts';
import { isFileKind } from '../language.ts';
import type { Analysis, Source } from '../source.ts';
import { inSlices } from '../yielding.ts';
import { hasMixedEndings, layoutOf, MIXED_ENDINGS, type Layout } from './layout.ts';
import { isEmpty, readRecords, valueOf, type DelimitedRecord } from './records.ts';

/** How much is parsed between two turns of the event loop. */
const CHUNK_CHARACTERS = 8000;
/** A quote that is still open after this is taken never to close. */
const MAX_RECORD_CHARACTERS = 1_000_000;

export class DelimitedGrid extends Grid {
  /** `rows` leaves out those that are empty. */
  constructor(
    text: string,
    readonly layout: Layout,
    header: DelimitedRecord,
    readonly rows: readonly DelimitedRecord[],
  ) {
    const titles = header.cells.map((cell) => valueOf(cell, layout).trim());
    super(text, { from: header.from, to: (rows.at(-1) ?? header).to }, header, header, titles);
  }

  decode(cell = ''): string {
    return valueOf(cell, this.layout);
  }

  plain(text: string): string {
    return text.trim().normalize('NFC');
  }

  cellSpan({ from, to, cells }: DelimitedRecord, column: number): Span {
    if (column >= cells.length) return { from: to, to };
    const start = cells.slice(0, column).reduce((offset, cell) => offset + cell.length + 1, from);
    return { from: start, to: start + cells[column]!.length };
  }
}

export type DelimitedTable =
  | { readonly grid: DelimitedGrid; readonly fault?: undefined }
  /** `at` is where reading stopped. */
  | {
      readonly grid?: undefined;
      readonly fault: 'empty' | 'too-large' | 'long-row' | 'open-quote' | 'mixed-endings';
      readonly at?: number;
    };

function* read(text: string, layout: Layout): Generator<void, DelimitedTable> {
  if (hasMixedEndings(text)) return { fault: 'mixed-endings' };
  const records: DelimitedRecord[] = [];
  let cells = 0;
  let size = CHUNK_CHARACTERS;
  for (let from = layout.from; from < text.length; yield) {
    const to = Math.min(text.length, lineEnd(text, Math.min(text.length, from + size)) + 1);
    if (to - from > 4 * MAX_RECORD_CHARACTERS) return { fault: 'long-row', at: from };
    const chunk = readRecords(text, { from, to }, layout);
    for (const record of chunk.records) {
      cells += record.cells.length;
      if (!isEmpty(record)) records.push(record);
    }
    if (cells > limits.dataValues) return { fault: 'too-large' };
    if (chunk.to === from && (to === text.length || size > MAX_RECORD_CHARACTERS))
      return layout.separator === '\t' && layout.quotes
        ? yield* read(text, { ...layout, quotes: false })
        : { fault: 'open-quote', at: from };
    // A chunk may end inside a cell of several lines.
    size = chunk.to === from ? size * 2 : CHUNK_CHARACTERS;
    from = chunk.to;
  }
  const header = records.shift();
  return header ? { grid: new DelimitedGrid(text, layout, header, records) } : { fault: 'empty' };
}

const analysis: Analysis<DelimitedTable> = {
  compute: (source) =>
    inSlices(source.language, source.text, () =>
      read(source.text, layoutOf(source.text, isFileKind(source, 'tabbed') ? '\t' : ',')),
    ),
};

export function delimitedTable(source: Source): DelimitedTable {
  return source.get(analysis);
}

/** Why a file that is not empty has no table, as a clause that starts a sentence. */
export function whyNoTable(source: Source): string | undefined {
  const table = delimitedTable(source);
  if (table.fault === 'too-large') return `The file has over ${limits.dataValues} cells`;
  if (table.fault === 'long-row')
    return `The file has a line of over ${4 * MAX_RECORD_CHARACTERS} characters`;
  if (table.fault === 'mixed-endings') return MIXED_ENDINGS;
  if (table.fault !== 'open-quote') return undefined;
  return `A quote in the row at line ${source.lines.numberAt(table.at!)} is not closed, or is out of place`;
}

export const delimitedStructure: Structure = {
  outline(source) {
    const { grid } = delimitedTable(source);
    if (!grid) return [];
    const { from, to, columns, rows } = grid;
    return [{ from, to, name: '', kind: 'table', columns, rows: rows.length, children: [] }];
  },
  enclosing: () => undefined,
  problems: () => [],
};
