// Edits that treat a table or a row as lines of text: `newText`, and deleting a whole table.
import { field, say } from '../../protocol/message.ts';
import { marksOf } from '../../syntax/markdown/blocks.ts';
import { contentStart, opensBlock } from '../../syntax/markdown/excerpt.ts';
import type { Grid } from '../../syntax/grid.ts';
import { splitRow } from '../../syntax/markdown/row.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { removeLines } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import type { Plan, Step } from '../target.ts';
import { prefixOf } from './padding.ts';
import {
  checkClosed,
  placeLines,
  withBlankLines,
  skipBlanksDown,
  skipBlanksUp,
  trimmed,
} from './blank-lines.ts';
import { notARow, ROW_AS_TEXT } from './refusals.ts';
import type { TableMatch } from './table-search.ts';

export function changeAsText(source: Source, match: TableMatch, step: Step): Plan | Refusal {
  const grid = match.table;
  const lines = trimmed(step.newText ?? '');
  if (lines === '' && step.at) return { changes: [] };
  if (match.row !== undefined || step.at === 'start' || step.at === 'end')
    return writeRows(source, grid, match, step, lines);
  if (lines === '' && step.columns && step.columns.length < grid.columns.length) {
    return new Refusal(
      'invalid-params',
      say`${field('columns')} only picks a table, so this would delete all of it.`,
      {
        advice: say`To delete a column, name it as ${field('column')}. To delete the table, name all its ${field('columns')}.`,
      },
    );
  }
  if (lines === '') return removeTable(source, grid);
  const refusal = checkClosed(lines, step);
  if (refusal) return refusal;
  const whole = source.lines.around(grid);
  const prefix = prefixOf(source.text, grid.delimiter);
  if (prefix !== '') return writeNested(grid, prefix, step, lines);
  if (!step.at) return { changes: [placeLines(source, whole, lines)] };
  const at = step.at === 'before' ? whole.from : whole.to;
  const rows =
    step.at === 'after' && grid.header.opened && lines.startsWith('|') && marksOf(lines).length === 0;
  return {
    changes: [placeLines(source, { from: at, to: at }, rows ? lines : withBlankLines(source, at, lines))],
  };
}

/** In a list or a quote, every new line takes the table's own indent and quote marks. */
function writeNested({ from, to }: Span, prefix: string, { at }: Step, lines: string): Plan {
  const own = lines
    .slice(0, -1)
    .split('\n')
    .map((line) => (line.startsWith(prefix) ? line.slice(prefix.length) : line));
  if (at === 'before') own.push('', '');
  if (at === 'after') own.unshift('', '');
  const prefixed = (line: string, i: number): string => {
    // The first line follows the table's own prefix, and the last may be the prefix of its header.
    if (i === 0) return line;
    return line === '' && i < own.length - 1 ? prefix.trimEnd() : prefix + line;
  };
  const insert = own.map(prefixed).join('\n');
  return { changes: [{ from: at === 'after' ? to : from, to: at === 'before' ? from : to, insert }] };
}

function removeTable(source: Source, grid: Grid): Plan {
  const { text, lines } = source;
  // A list marker on the header's line belongs to the item.
  if (/[^\s>]/.test(prefixOf(text, grid.header)))
    return { changes: [{ from: grid.from, to: grid.to, insert: '' }] };
  const { from, to } = lines.around(grid);
  const above = skipBlanksUp(text, from);
  const below = skipBlanksDown(text, to);
  const spaced = from === 0 || above < from;
  const span = below === text.length ? { from: above, to } : { from, to: spaced ? below : to };
  return { changes: [placeLines(source, span, '')] };
}

function writeRows(source: Source, grid: Grid, match: TableMatch, step: Step, lines: string): Plan | Refusal {
  if (lines === '') return { changes: [removeLines(source, match)] };
  const rows = lines
    .slice(0, -1)
    .split('\n')
    .map((line) => line.slice(contentStart(line, 0)));
  const odd = rows.find(
    (row) => opensBlock(row) || splitRow(row, 0, row.length).cells.length !== grid.columns.length,
  );
  if (odd !== undefined && !step.force) return notARow(odd, grid.columns.length);
  const separator = `\n${prefixOf(source.text, grid.delimiter)}`;
  if (!step.at) return { changes: [{ from: match.from, to: match.to, insert: rows.join(separator) }] };
  const index = { start: -1, end: grid.rows.length - 1, before: match.row! - 1, after: match.row! }[step.at];
  const at = source.lines.end(source.lines.numberAt((grid.rows[index] ?? grid.delimiter).from));
  const notes = step.carried ? [ROW_AS_TEXT] : [];
  return { changes: [{ from: at, to: at, insert: separator + rows.join(separator) }], notes };
}
