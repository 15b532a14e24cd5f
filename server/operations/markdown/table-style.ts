// Spaces a draft's new cells as the table spaces its own.
import type { Grid } from '../../syntax/grid.ts';
import type { Row } from '../../syntax/grid.ts';
import { fromCell, partsOf, toCell } from '../../syntax/markdown/row.ts';
import type { Column, TableDraft, DraftRow } from './table-draft.ts';
import {
  dashes,
  isAligned,
  joinRow,
  marginOf,
  pad,
  paddedCells,
  sideOf,
  widthOf,
  type Side,
} from './padding.ts';

export class TableStyle {
  private readonly grid: Grid;
  private aligned: boolean | undefined;
  private readonly layouts = new Map<number, { width: number; side: Side }>();

  constructor(private readonly draft: TableDraft) {
    this.grid = draft.grid;
  }

  /** The row whose indent and outer pipes a new one takes. */
  get model(): Row {
    const last = this.grid.rows.at(-1);
    return last && last.cells.length >= this.grid.columns.length ? last : this.grid.delimiter;
  }

  textOf({ row }: DraftRow, cells: readonly string[]): string {
    const same = row && paddedCells(row, this.marginFor(row)).join('|') === cells.join('|');
    return same ? this.grid.text.slice(row.from, row.to) : joinRow(cells, row ?? this.model);
  }

  private marginFor(row: Row | undefined): string {
    const { header, delimiter } = this.grid;
    if (row === delimiter) return marginOf(row);
    const model = row ?? this.model;
    const shows =
      model !== delimiter &&
      !this.isAligned &&
      model.cells.length > 1 &&
      model.cells.some((cell) => cell.trim() !== '');
    return marginOf(header) === ' ' && !shows ? ' ' : marginOf(shows ? model : header);
  }

  private get isAligned(): boolean {
    return (this.aligned ??= isAligned(this.grid));
  }

  cellsOf({ row, values }: DraftRow, order: readonly Column[]): string[] {
    const count = this.grid.columns.length;
    const margin = this.marginFor(row);
    const old = row ? paddedCells(row, margin) : [];
    const cells = order.map(({ id, fill }, place) => {
      const cell = id < count ? old[id] : undefined;
      if (row === this.grid.delimiter) return this.delimiterCell(cell, id, place < order.length - 1);
      const value = values.get(id) ?? fill ?? (row ? undefined : '');
      if (value !== undefined && (cell === undefined || fromCell(cell) !== value))
        return this.cell(toCell(value), id, cell, margin);
      // A last cell with no pipe after it has no padding, and needs some once it is not last.
      const exposed = cell !== undefined && !row!.closed && id === old.length - 1 && place < order.length - 1;
      return exposed && this.draft.reshaper ? this.cell(partsOf(cell)[1], id, cell, margin) : cell;
    });
    const extra = old.slice(count);
    while (extra.length === 0 && cells.length > 1 && cells.at(-1) === undefined) cells.pop();
    return [...cells.map((cell, i) => cell ?? this.cell('', order[i]!.id, undefined, margin)), ...extra];
  }

  private cell(content: string, id: number, old: string | undefined, margin: string): string {
    const [left, was, right] = partsOf(old ?? '');
    if (!this.isAligned) return was === '' ? margin + content + margin : left + content + right;
    const { width, side } = this.layoutOf(id);
    return pad(content, width, side, margin);
  }

  private delimiterCell(cell: string | undefined, id: number, inner: boolean): string {
    const { delimiter } = this.grid;
    // With no pipe before them, bare dashes would stand one column out of line.
    if (this.draft.realign && !delimiter.opened) return ` ${cell?.trim() ?? '---'} `;
    const exposed = inner && !delimiter.closed && id === delimiter.cells.length - 1;
    if (cell !== undefined) return exposed && this.isAligned ? dashes(cell, this.layoutOf(id).width) : cell;
    const margin = marginOf(delimiter);
    const plain = `${margin}---${margin}`;
    return this.isAligned ? dashes(plain, this.layoutOf(id).width) : plain;
  }

  /** A column's width in an aligned table, and the side that its text keeps to. */
  private layoutOf(id: number): { width: number; side: Side } {
    if (!this.layouts.has(id)) this.layouts.set(id, this.measure(id));
    return this.layouts.get(id)!;
  }

  private measure(id: number): { width: number; side: Side } {
    const { header, delimiter, rows, columns } = this.grid;
    const margin = marginOf(header);
    if (id >= columns.length) {
      const lines = [...this.draft.lines.values(), ...[...this.draft.added.values()].flat()];
      const texts = [this.draft.columns[id]!.fill!, ...lines.map(({ values }) => values.get(id) ?? '')];
      const widest = texts.reduce((most, text) => Math.max(most, widthOf(toCell(text))), 0);
      return {
        width: Math.max(widest + 2 * margin.length, 3 + 2 * marginOf(delimiter).length),
        side: 'left',
      };
    }
    const open = !header.closed && id === columns.length - 1;
    const width = (open ? [header, delimiter, ...rows] : [header]).reduce(
      (most, row) => Math.max(most, widthOf(paddedCells(row, margin)[id] ?? '')),
      0,
    );
    // The cells' actual padding outranks the alignment that the delimiter's colons ask for.
    const asked = sideOf(delimiter.cells[id]!);
    for (const row of [...rows.slice(0, 50), header]) {
      const [left, content, right] = partsOf(paddedCells(row, margin)[id] ?? '');
      const before = left.length - margin.length;
      const after = right.length - margin.length;
      if (content === '' || before + after < (asked === 'center' ? 2 : 1)) continue;
      if (before <= 0) return { width, side: 'left' };
      return { width, side: after <= 0 ? 'right' : 'center' };
    }
    return { width, side: asked };
  }
}
