// A table's columns and rows. Each is read from the text when it is first needed.
import { lineEnd, type Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import type { Analysis, Source } from '../source.ts';
import { contentStart } from './excerpt.ts';
import { bare, plainText } from './inline.ts';
import { fittedRow, fromCell, splitRow, type Row } from './row.ts';

const grids: Analysis<Map<number, Grid>> = { compute: () => new Map() };

export function gridOf(source: Source, table: Span): Grid {
  const known = source.get(grids);
  if (!known.has(table.from)) known.set(table.from, new Grid(source.text, table));
  return known.get(table.from)!;
}

export class Grid implements Span {
  readonly from: number;
  readonly to: number;
  readonly header: Row;
  readonly delimiter: Row;
  /** The headers as they are shown. */
  readonly titles: readonly string[];
  /** The titles, with `(1)`, `(2)` after those that repeat. */
  readonly columns: readonly string[];
  private body: Row[] | undefined;
  private readonly indexes = new Map<number, Map<string, number[]>>();

  constructor(
    readonly text: string,
    { from, to }: Span,
  ) {
    this.from = from;
    this.to = to;
    this.header = splitRow(text, from, lineEnd(text, from));
    this.delimiter = this.rowAfter(this.header);
    this.titles = this.header.cells.map((cell) => plainText(fromCell(cell)));
    this.columns = numberRepeats(this.titles);
  }

  get rows(): readonly Row[] {
    if (!this.body) {
      this.body = [];
      for (let row = this.delimiter; lineEnd(this.text, row.to) < this.to;)
        this.body.push((row = this.rowAfter(row)));
    }
    return this.body;
  }

  value(row: number, column: number): string {
    return fromCell(this.rows[row]!.cells[column]);
  }

  /** The rows whose cell in a column is a value, markup aside. */
  rowsWith(column: number, value: string): readonly number[] {
    let index = this.indexes.get(column);
    if (!index) {
      this.indexes.set(column, (index = new Map()));
      for (let row = 0; row < this.rows.length; row++) addTo(index, bare(this.value(row, column)), row);
    }
    return index.get(bare(value)) ?? [];
  }

  private rowAfter(row: Row): Row {
    const from = contentStart(this.text, lineEnd(this.text, row.to) + 1);
    return fittedRow(this.text, from, lineEnd(this.text, from), this.header.cells.length);
  }
}

function numberRepeats(titles: readonly string[]): string[] {
  const totals = new Map<string, number>();
  const numbers = titles.map((title) => totals.set(title, (totals.get(title) ?? 0) + 1).get(title)!);
  return titles.map((title, i) => (totals.get(title) === 1 ? title : `${title} (${numbers[i]})`.trim()));
}
