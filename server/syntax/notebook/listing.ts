// A notebook as a person reads it: each cell's title, its code, and its outputs in a line.
import { splitLines } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import type { DataNode } from '../data/node.ts';
import { childAt, textOf, type Cell, type Notebook } from './cells.ts';

const PREVIEW_WIDTH = 60;
const LISTED_OUTPUTS = 3;
/** A terminal's escape for a colour. */
const COLOUR = /\p{Cc}\[[\d;]*m/gu;

export function titleOf({ number, type, id }: Cell): string {
  return `cell ${number} (${type}${id === undefined ? '' : `, id ${id}`})`;
}

/** The start of a text's first line that is not blank. */
export function preview(text: string): string {
  const line = /\S.*/.exec(text.slice(0, 20 * PREVIEW_WIDTH).replace(COLOUR, ''))?.[0].trimEnd() ?? '';
  return line.length > PREVIEW_WIDTH ? `${line.slice(0, PREVIEW_WIDTH).toWellFormed()}…` : line;
}

/** Nothing for a cell with no outputs. */
export function outputsOf({ node }: Cell): string | undefined {
  const outputs = childAt(node, 'outputs')?.children ?? [];
  if (outputs.length === 0) return undefined;
  const listed = outputs.filter((output, i) => i < LISTED_OUTPUTS || childAt(output, 'ename'));
  const more = outputs.length > listed.length ? [`${outputs.length - listed.length} more`] : [];
  return [...listed.map(summaryOf), ...more].join('; ');
}

function summaryOf(output: DataNode): string {
  const error = childAt(output, 'ename');
  if (error) return preview(`${textOf(error)}: ${textOf(childAt(output, 'evalue'))}`);
  const data = childAt(output, 'data');
  const rich = data?.children.map(({ key }) => key).filter((key) => key !== 'text/plain') ?? [];
  if (rich.length > 0) return rich.join(', ');
  const text = textOf(childAt(output, 'text') ?? childAt(data, 'text/plain'));
  const { length } = splitLines(text);
  const name = textOf(childAt(output, 'name')) || 'result';
  return `${name} ${preview(text)}${length > 1 ? ` (${counted(length, 'line')})` : ''}`;
}

export function listingOf({ cells }: Notebook): string {
  const listed = cells.map((cell) => {
    const outputs = outputsOf(cell);
    const lines = [`# %% ${titleOf(cell)}`, cell.code.replace(/\n$/, ''), outputs && `# Out: ${outputs}`];
    return `${lines.filter(Boolean).join('\n')}\n`;
  });
  return listed.join('');
}
