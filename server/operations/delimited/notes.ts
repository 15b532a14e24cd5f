// What an answer says of a delimited table: the guesses about its header, and what an edit may not have meant.
import { hasTitle, looksLikeFormula, NUMBER } from '../../syntax/delimited/layout.ts';
import type { Grid, Row } from '../../syntax/grid.ts';
import { countBreaks } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { quoted } from '../markdown/refusals.ts';

/** How many rows show that a column holds numbers. */
const SAMPLE_ROWS = 20;

export function notesOn(grid: Grid, texts: readonly string[], changesColumns: boolean): string[] {
  const formulas = texts.filter(looksLikeFormula);
  const warning = `A spreadsheet would run ${quoted(formulas, 3)} as a formula. It is written as given.`;
  return [
    ...(formulas.length > 0 ? [warning] : []),
    ...headerNotes(grid),
    ...(changesColumns ? raggedNotes(grid) : []),
  ];
}

/** Which line is the header is a guess. */
export function headerNotes(grid: Grid): string[] {
  const { text, header, rows } = grid;
  const line = lineOf(grid, header);
  const notes: string[] = [];
  if (hasTitle(text.slice(0, grid.from)))
    notes.push(`Took line ${line} for the header, and what is above it for a title.`);
  if (valuesOf(grid, header).every((value) => NUMBER.test(value)))
    notes.push(`Took line ${line} for the header, though it holds only numbers.`);
  else if (hasSecondHeader(grid))
    notes.push(`Took line ${lineOf(grid, rows[0]!)} for row 1, though it may be more of the header.`);
  return notes;
}

/** Row 1 has no number, and names what the header leaves blank, or has words above numbers, as units do. */
function hasSecondHeader(grid: Grid): boolean {
  const [first, ...below] = grid.rows.slice(0, SAMPLE_ROWS).map((row) => valuesOf(grid, row));
  if (below.length === 0 || first!.some((value) => NUMBER.test(value))) return false;
  const titles = valuesOf(grid, grid.header);
  return first!.some((value, column) => {
    const rest = below.map((values) => values[column] ?? '').filter(Boolean);
    const isNumeric = rest.length > 0 && rest.every((other) => NUMBER.test(other));
    return value !== '' && (isNumeric || (column > 0 && titles[column] === ''));
  });
}

/** A footer, a comment or a second table is changed like any row, by the position of its cells. */
function raggedNotes(grid: Grid): string[] {
  const ragged = grid.rows.filter(({ cells }) => cells.length !== grid.columns.length);
  if (ragged.length === 0) return [];
  const first = lineOf(grid, ragged[0]!);
  return [
    `Went by position in ${counted(ragged.length, 'row')} with more or fewer cells than the header, first at line ${first}.`,
  ];
}

function valuesOf(grid: Grid, { cells }: Row): string[] {
  return cells.map((cell) => grid.decode(cell).trim());
}

function lineOf({ text }: Grid, { from }: Row): number {
  return countBreaks(text.slice(0, from)) + 1;
}
