// One line of a table, cut at its pipes, and the text that a cell stands for.
import type { Span } from '../../text/lines.ts';
import type { Row } from '../grid.ts';

/**
 * Reads the row that starts at `from`, on a line that ends at `end`. Its span leaves trailing spaces out.
 * `masked` is the line without the pipes that part no cells.
 */
export function splitRow(text: string, from: number, end: number, masked?: string): Row {
  let to = end;
  while (to > from && isPadding(text[to - 1])) to--;
  const opened = text[from] === '|';
  const cells: string[] = [];
  let start = opened ? from + 1 : from;
  for (let at = start; at < to; at++) {
    const code = masked === undefined ? text.charCodeAt(at) : masked.charCodeAt(at - from);
    if (code === 0x5c) at++;
    else if (code === 0x7c) {
      cells.push(text.slice(start, at));
      start = at + 1;
    }
  }
  const closed = start === to && cells.length > 0;
  if (!closed) cells.push(text.slice(start, to));
  return { from, to, opened, closed, cells };
}

/** Wikilinks, code, template tags, links and math, in which people leave a pipe unescaped. */
const HOLDS_PIPES =
  /\[\[[^[\]]*\]\]|(?<!`)(`+)[^`].*?(?<!`)\1(?!`)|\{\{.*?\}\}|\[[^[\]]*\]\([^()]*\)|\$[^\s$][^$]*(?<!\s)\$/g;
const LONGEST_ROW = 10_000;

/** A row of a table that has so many columns. One with too many cells, or with `[[a|b]]`, is cut where its author meant. */
export function fittedRow(text: string, from: number, end: number, columns: number): Row {
  const row = splitRow(text, from, end);
  const isPlain = row.cells.length <= columns && !row.cells.some((cell) => /\[\[[^\]]*[^\]\s]$/.test(cell));
  if (isPlain || end - from > LONGEST_ROW) return row;
  const masked = text.slice(from, end).replace(HOLDS_PIPES, (span) => span.replaceAll('|', '.'));
  const meant = splitRow(text, from, end, masked);
  return meant.cells.length <= columns ? meant : row;
}

/** A cell's left padding, content and right padding. A blank cell is all right padding. */
export function partsOf(cell: string): [string, string, string] {
  let from = 0;
  let to = cell.length;
  while (to > 0 && isPadding(cell[to - 1])) to--;
  while (from < to && isPadding(cell[from])) from++;
  return [cell.slice(0, from), cell.slice(from, to), cell.slice(to)];
}

/** Where a cell's content stands. One that a short row lacks is at the row's end. */
export function cellSpan(row: Row, column: number): Span {
  if (column >= row.cells.length) return { from: row.to, to: row.to };
  let from = row.from + (row.opened ? 1 : 0);
  for (const cell of row.cells.slice(0, column)) from += cell.length + 1;
  const [left, content] = partsOf(row.cells[column]!);
  return { from: from + left.length, to: from + left.length + content.length };
}

/** Writes a text as a cell's content. Backslashes are doubled only where they would escape what is added. */
export function toCell(value: string): string {
  return keepEdges(value).replace(/(?<!\\)(\\*)(\||<br>|\r\n?|\n)/g, (_, slashes: string, special: string) =>
    special === '|' || special === '<br>' ? `${slashes}${slashes}\\${special}` : `${slashes}${slashes}<br>`,
  );
}

/** The text that a cell stands for. Its inline markup stays. */
export function fromCell(cell = ''): string {
  const content = restoreEdges(partsOf(cell)[1]);
  if (!content.includes('|') && !content.includes('<br>')) return content;
  return content.replace(
    /(?<!\\)(\\*)(\||<br>)/g,
    (_, slashes: string, special: string) =>
      slashes.slice(0, slashes.length >> 1) + (special === '|' || slashes.length % 2 === 1 ? special : '\n'),
  );
}

/** A blank at either end would be padding, so it is written as a character reference. */
function keepEdges(value: string): string {
  return value.replace(/^[ \t]|[ \t]$|^&(?:amp;)*#(?:32|9);|&(?:amp;)*#(?:32|9);$/g, (edge) =>
    isPadding(edge) ? `&#${edge.charCodeAt(0)};` : `&amp;${edge.slice(1)}`,
  );
}

function restoreEdges(content: string): string {
  if (!content.includes('&')) return content;
  return content.replace(/^&(?:amp;)*#(?:32|9);|&(?:amp;)*#(?:32|9);$/g, (edge) =>
    edge[1] === '#' ? String.fromCharCode(parseInt(edge.slice(2))) : `&${edge.slice('&amp;'.length)}`,
  );
}

function isPadding(character: string | undefined): boolean {
  return character === ' ' || character === '\t';
}
