// A table's columns and rows, whatever its format.
import type { Span } from '../text/lines.ts';
import { addTo } from '../text/lists.ts';
import { inSlices } from './yielding.ts';

const STEP_ROWS = 1000;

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
    if (!this.indexes.has(column))
      this.indexes.set(
        column,
        inSlices(this, `column ${column}`, () => this.indexOf(column)),
      );
    return this.indexes.get(column)!.get(this.plain(value)) ?? [];
  }

  private *indexOf(column: number): Generator<void, Map<string, number[]>> {
    const index = new Map<string, number[]>();
    for (let row = 0; row < this.rows.length; row++) {
      addTo(index, this.plain(this.value(row, column)), row);
      if (row % STEP_ROWS === STEP_ROWS - 1) yield;
    }
    return index;
  }
}

function numberRepeats(titles: readonly string[]): string[] {
  const totals = new Map<string, number>();
  const numbers = titles.map((title) => totals.set(title, (totals.get(title) ?? 0) + 1).get(title)!);
  return titles.map((title, i) => (totals.get(title) === 1 ? title : `${title} (${numbers[i]})`.trim()));
}
