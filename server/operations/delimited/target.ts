// `table` in a CSV or TSV file. Rows, columns and cells are found and drafted as in Markdown, and written here.
import { field, say } from '../../protocol/message.ts';
import { delimitedTable, whyNoTable } from '../../syntax/delimited/table.ts';
import type { TableWriter } from '../markdown/table-edit.ts';
import { changeTables } from '../markdown/table-plan.ts';
import type { TableMatch } from '../markdown/table-search.ts';
import { tableTarget } from '../markdown/table.ts';
import { Refusal } from '../refusal.ts';
import type { TargetKind } from '../target.ts';
import { headerNotes, notesOn } from './notes.ts';
import { changeAsText } from './text.ts';
import { writeDraft } from './write.ts';

const writer: TableWriter = { write: writeDraft, changeAsText, notesOn };

export const delimitedTarget: TargetKind<TableMatch> = {
  ...tableTarget,
  actions: tableTarget.actions.filter((action) => action !== 'align'),
  find(source, step, search) {
    const why = whyNoTable(source);
    if (!why) return tableTarget.find(source, step, search);
    const { fault } = delimitedTable(source);
    const reason = fault === 'too-large' || fault === 'long-row' ? 'too-large' : 'syntax-error';
    return new Refusal(reason, `${why}, so its table cannot be addressed.`, {
      advice: say`Edit it by ${field('oldText')}.`,
    });
  },
  change: (source, selections) => changeTables(source, selections, writer),
  readingNotes: (_source, { table }) => headerNotes(table),
};
