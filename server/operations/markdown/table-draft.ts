// A table as one transaction will leave it. Edits are gathered here, so that each line is written once.
import type { Grid, Row } from '../../syntax/grid.ts';
import type { Change } from '../../text/changes.ts';
import { addTo } from '../../text/lists.ts';

/** The change list of one edit. Each change to the table is credited to the edit that caused it. */
export type Owner = Change[];

export interface DraftRow {
  /** The row as it stands. A new line has none, unless it is a moved one. */
  readonly row?: Row;
  /** Texts to write, by column. Columns that the transaction adds are numbered on from the table's own. */
  readonly values: Map<number, string>;
  owner?: Owner;
  deleted?: boolean;
}

export interface Column {
  readonly id: number;
  /** Its sort key. A column put before column 2 has rank 1.75, and one put after it 2.25. */
  rank: number;
  deleted?: boolean;
  written?: boolean;
  /** A new column's text in rows that set none. */
  readonly fill?: string;
}

/** The indexes of the two lines above row 0. */
export const HEADER = -2;
export const DELIMITER = -1;

export class TableDraft {
  readonly columns: Column[];
  /** New lines that upserts made, by the cells that they looked for. */
  readonly upserted = new Map<string, DraftRow>();
  readonly lines = new Map<number, DraftRow>();
  /** New lines, by the row that they follow. */
  readonly added = new Map<number, DraftRow[]>();
  /** The first edit that changes every line. */
  reshaper: Owner | undefined;
  realign = false;

  constructor(readonly grid: Grid) {
    this.columns = grid.columns.map((_, id) => ({ id, rank: id }));
  }

  line(index: number): DraftRow {
    if (!this.lines.has(index)) this.lines.set(index, { row: this.rowAt(index), values: new Map() });
    return this.lines.get(index)!;
  }

  /** Adds a line, to stand before the row of that index. */
  addLine(before: number, owner: Owner, row?: Row): DraftRow {
    const line = { row, values: new Map(), owner };
    addTo(this.added, before - 1, line);
    return line;
  }

  addColumn(title: string, rank: number, fill: string, owner: Owner): number {
    const id = this.columns.length;
    this.columns.push({ id, rank, fill });
    this.line(HEADER).values.set(id, title);
    this.reshape(owner);
    return id;
  }

  reshape(owner: Owner, realign = false): void {
    this.reshaper ??= owner;
    this.realign ||= realign;
  }

  get columnsChange(): boolean {
    return this.columns.some(({ id, rank, deleted, fill }) => deleted || rank !== id || fill !== undefined);
  }

  rowAt(index: number): Row {
    const { header, delimiter, rows } = this.grid;
    if (index === HEADER) return header;
    return index === DELIMITER ? delimiter : rows[index]!;
  }
}
