// A table's columns and rows, whatever its format.
import type { Span } from '../text/lines.ts';
import { addTo } from '../text/lists.ts';

export interface Row extends Span {
  /** What stands between the pipes or separators, padding and quotes included. */
  readonly cells: readonly string[];
  /** In Markdown: whether it has a pipe before its first cell, and after its last. */
  readonly opened?: boolean;
  readonly closed?: boolean;
}

export abstract class Grid implements Span {
  readonly from: number;
  readonly to: number;
  /** The titles, with `(1)`, `(2)` after those that repeat. */
  readonly columns: readonly string[];
  abstract readonly rows: readonly Row[];
  private readonly indexes = new Map<number, Map<string, number[]>>();

  constructor(
    readonly text: string,
    { from, to }: Span,
    readonly header: Row,
    /** The line that the rows follow: Markdown's dashes, or else the header. */
    readonly delimiter: Row,
    /** The headers as they are shown. */
    readonly titles: readonly string[],
  ) {
    this.from = from;
    this.to = to;
    this.columns = numberRepeats(titles);
  }

  /** The text that a cell stands for. */
  abstract decode(cell: string | undefined): string;
  /** A text as it is compared when no cell holds it exactly. */
  abstract plain(text: string): string;
  /** Where a cell's content stands. One that a short row lacks is at the row's end. */
  abstract cellSpan(row: Row, column: number): Span;

  value(row: number, column: number): string {
    return this.decode(this.rows[row]!.cells[column]);
  }

  /** The rows whose cell in a column is a value, compared by `plain`. */
  rowsWith(column: number, value: string): readonly number[] {
    let index = this.indexes.get(column);
    if (!index) {
      this.indexes.set(column, (index = new Map()));
      for (let row = 0; row < this.rows.length; row++) addTo(index, this.plain(this.value(row, column)), row);
    }
    return index.get(this.plain(value)) ?? [];
  }
}

function numberRepeats(titles: readonly string[]): string[] {
  const totals = new Map<string, number>();
  const numbers = titles.map((title) => totals.set(title, (totals.get(title) ?? 0) + 1).get(title)!);
  return titles.map((title, i) => (totals.get(title) === 1 ? title : `${title} (${numbers[i]})`.trim()));
}
