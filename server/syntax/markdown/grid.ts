// A Markdown table's columns and rows. Each is read from the text when it is first needed.
import { lineEnd, type Span } from '../../text/lines.ts';
import { Grid, type Row } from '../grid.ts';
import type { Analysis, Source } from '../source.ts';
import { contentStart } from './excerpt.ts';
import { bare, plainText } from './inline.ts';
import { cellSpan, fittedRow, fromCell, splitRow } from './row.ts';

const grids: Analysis<Map<number, Grid>> = { compute: () => new Map() };

export function gridOf(source: Source, table: Span): Grid {
  const known = source.get(grids);
  if (!known.has(table.from)) known.set(table.from, new MarkdownGrid(source.text, table));
  return known.get(table.from)!;
}

class MarkdownGrid extends Grid {
  readonly decode = fromCell;
  readonly plain = bare;
  readonly cellSpan = cellSpan;
  private body: Row[] | undefined;

  constructor(text: string, span: Span) {
    const header = splitRow(text, span.from, lineEnd(text, span.from));
    const titles = header.cells.map((cell) => plainText(fromCell(cell)));
    super(text, span, header, rowAfter(text, header, titles.length), titles);
  }

  get rows(): readonly Row[] {
    if (!this.body) {
      this.body = [];
      for (let row = this.delimiter; lineEnd(this.text, row.to) < this.to;)
        this.body.push((row = rowAfter(this.text, row, this.columns.length)));
    }
    return this.body;
  }
}

function rowAfter(text: string, row: Row, columns: number): Row {
  const from = contentStart(text, lineEnd(text, row.to) + 1);
  return fittedRow(text, from, lineEnd(text, from), columns);
}
