// `table` in a CSV or TSV file. Rows, columns and cells are found and drafted as in Markdown, and written here.
import { field, say } from '../../protocol/message.ts';
import { hasTitle, looksLikeFormula } from '../../syntax/delimited/layout.ts';
import { delimitedTable, whyNoTable } from '../../syntax/delimited/table.ts';
import type { Grid } from '../../syntax/grid.ts';
import { countBreaks } from '../../text/lines.ts';
import { quoted } from '../markdown/refusals.ts';
import type { TableWriter } from '../markdown/table-edit.ts';
import { changeTables } from '../markdown/table-plan.ts';
import type { TableMatch } from '../markdown/table-search.ts';
import { tableTarget } from '../markdown/table.ts';
import { Refusal } from '../refusal.ts';
import type { TargetKind } from '../target.ts';
import { changeAsText } from './text.ts';
import { writeDraft } from './write.ts';

const writer: TableWriter = { write: writeDraft, changeAsText, notesOn };

export const delimitedTarget: TargetKind<TableMatch> = {
  ...tableTarget,
  actions: tableTarget.actions.filter((action) => action !== 'align'),
  find(source, step, search) {
    const why = whyNoTable(source);
    if (!why) return tableTarget.find(source, step, search);
    const reason = delimitedTable(source).fault === 'open-quote' ? 'syntax-error' : 'too-large';
    return new Refusal(reason, `${why}, so its table cannot be addressed.`, {
      advice: say`Edit it by ${field('oldText')}.`,
    });
  },
  change: (source, selections) => changeTables(source, selections, writer),
  readingNotes: (_source, { table }) => headerNotes(table),
};

function notesOn(grid: Grid, texts: readonly string[]): string[] {
  const formulas = texts.filter(looksLikeFormula);
  const warning = `A spreadsheet would run ${quoted(formulas, 3)} as a formula. It is written as given.`;
  return [...(formulas.length > 0 ? [warning] : []), ...headerNotes(grid)];
}

/** Taking lines for a title is a guess. */
function headerNotes({ text, from }: Grid): string[] {
  const above = text.slice(0, from);
  return hasTitle(above)
    ? [`Took line ${countBreaks(above) + 1} for the header, and what is above it for a title.`]
    : [];
}
