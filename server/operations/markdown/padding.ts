// How a table spaces its cells, and how a row is written.
import stringWidth from 'string-width';
import { opensBlock } from '../../syntax/markdown/excerpt.ts';
import type { Grid } from '../../syntax/grid.ts';
import type { Row } from '../../syntax/grid.ts';
import { partsOf } from '../../syntax/markdown/row.ts';
import { lineStart } from '../../text/lines.ts';

export type Side = 'left' | 'right' | 'center';

export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : wideWidth(text);
}

/** Measuring by graphemes is slow, and a table repeats its few wide characters. */
const wideWidths = new Map<string, number>();

function wideWidth(text: string): number {
  let width = text.length;
  for (const [run] of text.matchAll(/[ -~]?[^ -~]+/g)) {
    if (wideWidths.size > 20_000) wideWidths.clear();
    if (!wideWidths.has(run)) wideWidths.set(run, stringWidth(run));
    width += wideWidths.get(run)! - run.length;
  }
  return width;
}

export function cellText(value: string | number | boolean | null): string {
  return String(value ?? '');
}

/** What stands before a row on its line. */
export function prefixOf(text: string, { from }: Row): string {
  return text.slice(lineStart(text, from), from);
}

/** Whether the pipes of all rows line up. */
export function isAligned({ text, header, delimiter, rows }: Grid): boolean {
  const pipes = (row: Row): number[] => {
    let column = prefixOf(text, row).length + (row.opened ? 1 : 0);
    return row.cells.slice(0, row.closed ? undefined : -1).map((cell) => (column += widthOf(cell) + 1));
  };
  const wanted = pipes(header);
  const linesUp = (row: Row): boolean =>
    row.opened === header.opened && pipes(row).every((column, i) => column === (wanted[i] ?? column));
  return linesUp(delimiter) && rows.every(linesUp);
}

/** A row's cells, with a margin added where the row has no outer pipe, so that they can be reordered. */
export function paddedCells({ cells, opened, closed }: Row, margin: string): string[] {
  return cells.map(
    (cell, i) =>
      (i === 0 && !opened ? margin : '') + cell + (i === cells.length - 1 && !closed ? margin : ''),
  );
}

/** The space between a row's pipes and its text. */
export function marginOf(row: Row): string {
  return paddedCells(row, ' ').some((cell) => /^\S|\S$/.test(cell)) ? '' : ' ';
}

/** The side that a delimiter cell asks for. */
export function sideOf(delimiter: string): Side {
  const dashes = delimiter.trim();
  if (!dashes.endsWith(':')) return 'left';
  return dashes.startsWith(':') ? 'center' : 'right';
}

/** A cell that is `width` wide, margins included, if its content fits. */
export function pad(content: string, width: number, side: Side, margin: string): string {
  const room = Math.max(0, width - widthOf(content) - 2 * margin.length);
  const left = { left: 0, center: room >> 1, right: room }[side];
  return margin + ' '.repeat(left) + content + ' '.repeat(room - left) + margin;
}

/** A delimiter cell like `model`, `width` wide. */
export function dashes(model: string, width: number): string {
  const [left, content] = partsOf(model);
  const margin = left === '' ? '' : ' ';
  const open = content.startsWith(':') ? ':' : '-';
  const close = content.endsWith(':') ? ':' : '-';
  return margin + open + '-'.repeat(Math.max(1, width - 2 * margin.length - 2)) + close + margin;
}

/** Pads every cell to its column's widest. The second row is the delimiter. */
export function alignAll(rows: readonly (readonly string[])[]): string[][] {
  const delimiter = rows[1]!;
  const contents = rows.map((cells) => cells.map((cell) => partsOf(cell)[1]));
  const widths = delimiter.map((_, column) =>
    contents.reduce((most, cells, i) => (i === 1 ? most : Math.max(most, widthOf(cells[column] ?? ''))), 3),
  );
  const sides = delimiter.map(sideOf);
  return contents.map((cells, i) => [
    ...delimiter.map((model, column) =>
      i === 1
        ? dashes(model, widths[column]! + 2)
        : pad(cells[column] ?? '', widths[column]! + 2, sides[column]!, ' '),
    ),
    ...rows[i]!.slice(delimiter.length),
  ]);
}

/** Writes a row. In a table with no outer pipes, it gets one only where it would be misread without. */
export function joinRow(cells: readonly string[], style: Pick<Row, 'opened' | 'closed'>): string {
  // A backslash just before a pipe would escape it.
  const safe = cells.map((cell) => (/(?<!\\)(?:\\\\)*\\$/.test(cell) ? `${cell} ` : cell));
  const lone = cells.length === 1 && !style.opened && !style.closed;
  const closed = style.closed || lone || partsOf(cells.at(-1)!)[1] === '';
  const [left, content] = partsOf(safe.join('|') + (closed ? '|' : ''));
  const opened = style.opened || lone || content.startsWith('|') || opensBlock(content);
  return opened ? `|${left}${content}` : content;
}
