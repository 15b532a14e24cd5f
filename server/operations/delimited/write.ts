// From a table's draft to changes of delimited text. Cells that stay keep their bytes, and each row is read back.
import { field, say } from '../../protocol/message.ts';
import { NUMBER } from '../../syntax/delimited/layout.ts';
import { inQuotes, isQuoted, readRecords } from '../../syntax/delimited/records.ts';
import type { DelimitedGrid } from '../../syntax/delimited/table.ts';
import type { Row } from '../../syntax/grid.ts';
import { insertion, replacement } from '../../text/changes.ts';
import { indentOf } from '../../text/indent.ts';
import { toLf } from '../../text/lines.ts';
import { DELIMITER, HEADER, type Column, type DraftRow, type TableDraft } from '../markdown/table-draft.ts';
import { Refusal } from '../refusal.ts';

/** How many rows show how a column is quoted. */
const MODEL_ROWS = 20;

export function writeDraft(draft: TableDraft): Refusal | undefined {
  const grid = draft.grid as DelimitedGrid;
  const speller = new Speller(grid, draft);
  const touched = draft.reshaper ? [HEADER, ...grid.rows.keys()] : [...draft.lines.keys()];
  for (const index of touched) {
    const line = draft.line(index);
    if (line.deleted) continue;
    const written = speller.spell(line, index === HEADER);
    if (written !== grid.text.slice(line.row!.from, line.row!.to))
      (line.owner ?? draft.reshaper!).push(replacement(line.row!, written));
  }
  for (const [index, lines] of [...draft.added].sort(([a], [b]) => a - b)) {
    const kept = lastKept(draft, index);
    const insert = lines.map((line) => `\n${speller.spell(line, false)}`).join('');
    lines[0]!.owner!.push(insertion(kept.to, insert));
  }
  // A row goes with the newline before it, so that a file with no last newline gains none.
  for (const { row, deleted, owner } of draft.lines.values())
    if (deleted) owner!.push(replacement({ from: row!.from - 1, to: row!.to }));
  return speller.readBack();
}

/** The row of this index, or the nearest above it that stays. */
function lastKept(draft: TableDraft, index: number): Row {
  let kept = index;
  while (kept > DELIMITER && draft.lines.get(kept)?.deleted) kept--;
  return draft.rowAt(kept);
}

class Speller {
  private readonly order: readonly Column[];
  /** By column: whether its numbers, and whether its other texts, are quoted without need. */
  private readonly habits = new Map<string, boolean>();
  /** The rows that were spelt, each with the values that it is to have. */
  private readonly spelt: { readonly text: string; readonly values: readonly string[] }[] = [];

  constructor(
    private readonly grid: DelimitedGrid,
    draft: TableDraft,
  ) {
    this.order = draft.columns.filter(({ deleted }) => !deleted).sort((a, b) => a.rank - b.rank);
  }

  spell({ row, values }: DraftRow, isHeader: boolean): string {
    const { grid, order } = this;
    const old = row?.cells ?? [];
    const entries = order.map(({ id, fill }) => {
      const cell = fill === undefined ? old[id] : undefined;
      const given = values.get(id) ?? fill;
      const value = given === undefined ? grid.decode(cell) : toLf(given);
      if (cell !== undefined && value === grid.decode(cell)) return { cell, value, absent: false };
      // A short row stays short, and so it does when an empty column is added.
      const absent =
        row !== undefined && old.length < grid.columns.length && cell === undefined && value === '';
      return { cell: this.spellCell(value, id, cell, isHeader), value, absent };
    });
    const cells = entries.slice(0, Math.max(1, entries.findLastIndex(({ absent }) => !absent) + 1));
    for (const cell of old.slice(grid.columns.length))
      cells.push({ cell, value: grid.decode(cell), absent: false });
    // A line with nothing in it would be no row.
    if (cells.every(({ cell }) => cell.trim() === '') && grid.layout.quotes)
      cells[0]!.cell = inQuotes(cells[0]!.value);
    const text = cells.map(({ cell }, i) => this.pad(cell, i, old)).join(grid.layout.separator);
    if (values.size > 0 || !cells.every(({ cell, value }) => this.readsAnywhereAs(cell, value)))
      this.spelt.push({ text, values: cells.map(({ value }) => value) });
    return text;
  }

  /** A row of such cells needs no parse to be read back, which spares a column edit most rows. */
  private readsAnywhereAs(cell: string, value: string): boolean {
    const { layout } = this.grid;
    const isBare = !/["\n]/.test(cell) && !cell.includes(layout.separator);
    return (isBare || isQuoted(cell, layout)) && this.grid.decode(cell) === value;
  }

  private pad(cell: string, position: number, old: readonly string[]): string {
    if (!this.grid.layout.padded || old[position] === cell) return cell;
    return (position === 0 ? '' : indentOf(cell) || ' ') + cell.trimStart();
  }

  private spellCell(value: string, column: number, old: string | undefined, isHeader: boolean): string {
    const { layout } = this.grid;
    if (!layout.quotes) return value;
    const lead = layout.padded ? indentOf(old ?? '') : '';
    if (this.needsQuotes(value)) return lead + inQuotes(value);
    const shown = old?.trim() && !this.needsQuotes(this.grid.decode(old));
    const quotes = shown ? isQuoted(old!, layout) : this.isHabit(value, column, isHeader);
    return lead + (quotes ? inQuotes(value) : value);
  }

  private needsQuotes(value: string): boolean {
    const { separator, padded } = this.grid.layout;
    // Many readers of tab-separated text know no quotes, so there they are used only where nothing else will do.
    const hasQuote = separator === '\t' ? value.startsWith('"') : value.includes('"');
    return hasQuote || value.includes(separator) || /[\n\r]/.test(value) || (padded && /^\s/.test(value));
  }

  /** Whether the file quotes such a value without need: in this column, or else in any. */
  private isHabit(value: string, column: number, isHeader: boolean): boolean {
    const { grid } = this;
    const sortOf = (text: string): string => (NUMBER.test(text) ? 'number' : text && 'text');
    const sort = sortOf(value);
    const key = `${isHeader} ${column} ${sort}`;
    if (!this.habits.has(key)) {
      const rows = isHeader || grid.rows.length === 0 ? [grid.header] : grid.rows.slice(-MODEL_ROWS);
      const telling = (cells: readonly string[]): string[] =>
        cells.filter((cell) => !this.needsQuotes(grid.decode(cell)));
      const own = telling(rows.flatMap(({ cells }) => cells[column] ?? []));
      const all = telling(rows.flatMap(({ cells }) => cells));
      const alike = (cells: string[]): string[] => cells.filter((cell) => sortOf(grid.decode(cell)) === sort);
      const models = [alike(own), alike(all), all].find(({ length }) => length > 0) ?? [];
      this.habits.set(key, models.length > 0 && models.every((cell) => isQuoted(cell, grid.layout)));
    }
    return this.habits.get(key)!;
  }

  /** Checks the spelling: the new rows must parse to exactly the values in the draft. */
  readBack(): Refusal | undefined {
    const { grid, spelt } = this;
    const text = spelt.map((row) => `${row.text}\n`).join('');
    const { records } = readRecords(text, { from: 0, to: text.length }, grid.layout);
    const holds = ({ values }: (typeof spelt)[number], i: number): boolean =>
      records[i]?.cells.length === values.length &&
      values.every((value, j) => grid.decode(records[i]!.cells[j]) === value);
    if (records.length === spelt.length && spelt.every(holds)) return undefined;
    return new Refusal(
      'unencodable',
      'Written as this file quotes its cells, the row would read as other values.',
      {
        advice: say`Check the new value, or edit the line by ${field('oldText')}.`,
      },
    );
  }
}
