// The `cell` target, and a notebook as a whole: read as code, and given a cell at its start or end.
import { field, say } from '../../protocol/message.ts';
import { regionsOf } from '../../syntax/embedded/regions.ts';
import { notebookOf, type Cell } from '../../syntax/notebook/cells.ts';
import { listingOf, outputsOf, preview, titleOf } from '../../syntax/notebook/listing.ts';
import type { Source } from '../../syntax/source.ts';
import { insertion, overlaps, type Change } from '../../text/changes.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { isBlank } from '../../text/indent.ts';
import { counted } from '../../text/plural.ts';
import { checkPlaceholder } from '../guards/placeholder.ts';
import { clip } from '../listing.ts';
import { fileTarget } from '../position.ts';
import { Refusal } from '../refusal.ts';
import type { Match, Plan, Search, Selection, Step, TargetKind } from '../target.ts';
import { changeList, type ListEdit } from './cell-list.ts';

/** The whole notebook has no `cell`. */
interface CellMatch extends Match {
  readonly cell?: Cell;
}

const LISTED_CELLS = 12;

function find(source: Source, { cell: wanted }: Step, { scope }: Search): CellMatch[] | Refusal {
  const notebook = notebookOf(source);
  if (wanted === undefined) return [{ ...scope, code: notebook?.cells[0] && listingOf(notebook) }];
  if (!notebook) return notNotebook(source);
  const byId = notebook.cells.filter(({ id }) => id === wanted);
  const cells = byId.length > 0 ? byId : notebook.cells.filter(({ number }) => `${number}` === `${wanted}`);
  return cells
    .filter((cell) => overlaps(scope, cell))
    .map((cell) => ({ from: cell.from, to: cell.to, label: `cell ${cell.number}`, code: cell.code, cell }));
}

function notNotebook({ language }: Source): Refusal {
  if (!language.notebook)
    return new Refusal('invalid-params', say`${field('cell')} is for notebooks, and this file is none.`, {
      advice: say`A table's cell is set with ${field('table')}, ${field('row')} and ${field('set')}.`,
    });
  return new Refusal(
    'not-found',
    'The file has no cells: it is not valid JSON of nbformat 4, or is too large to parse.',
    {
      advice: say`Edit its text with ${field('oldText')}, or resolve any merge conflict with ${field('conflict', true)}.`,
    },
  );
}

function explain(source: Source, { cell }: Step): Refusal {
  const { cells } = notebookOf(source)!;
  const listed = cells.slice(0, LISTED_CELLS).map((each) => `\n${titleOf(each)}: ${preview(each.code)}`);
  return new Refusal(
    'not-found',
    `There is no cell ${clip(JSON.stringify(cell), 70)}. The notebook has ${counted(cells.length, 'cell')}.${typeof cell === 'string' ? listed.join('') : ''}`,
    { advice: say`To add one at the end, send ${field('at', 'end')} with no target.` },
  );
}

/** Whether a step puts in a whole cell, and not lines of one. */
function addsCell({ cell, at, newText, from, cellType }: Step): boolean {
  if (cell !== undefined) return at === 'before' || at === 'after';
  return (at === 'start' || at === 'end') && (!isBlank(newText ?? '') || (from ?? cellType) !== undefined);
}

function listEditOf(count: number, { match: { cell }, step }: Selection<CellMatch>): ListEdit | undefined {
  if (cell && step.delete) return { index: cell.number - 1, step };
  if (!addsCell(step)) return undefined;
  if (cell) return { index: cell.number - Number(step.at === 'before'), step };
  return { index: step.at === 'start' ? 0 : count, step };
}

function codeChange({ code }: Cell, { at, newText = '' }: Step): Change {
  if (!at || code === '') return { from: 0, to: code.length, insert: newText };
  if (newText === '') return insertion(0, '');
  const lines = newText.replace(/\n$/, '');
  if (at === 'start') return insertion(0, `${lines}\n`);
  return insertion(code.length, code.endsWith('\n') ? `${lines}\n` : `\n${lines}`);
}

function changeCode(source: Source, cell: Cell, step: Step): Plan | Refusal {
  if (step.cellType !== undefined && step.cellType !== cell.type)
    return new Refusal(
      'invalid-params',
      say`Cell ${cell.number} is ${cell.type}, and ${field('cellType')} is for a new cell.`,
      {
        advice: 'Insert one after it and delete it, in one transaction.',
      },
    );
  const region = regionsOf(source)[cell.number - 1]!;
  const change = codeChange(cell, step);
  const placeholder = step.force || step.carried ? undefined : checkPlaceholder(region.source, [change]);
  const changes = step.at ? [change] : tighten(region.source.lines, diffLines(cell.code, change.insert));
  return placeholder ?? { changes: region.write(changes), guarded: true };
}

function change(source: Source, picks: readonly Selection<CellMatch>[]): (Plan | Refusal)[] {
  const notebook = notebookOf(source);
  if (!notebook) return fileTarget.change(source, picks);
  const edits = picks.map((pick) => listEditOf(notebook.cells.length, pick));
  const changes = changeList(
    source,
    notebook,
    edits.filter((edit) => edit !== undefined),
  );
  return picks.map((pick, i) => {
    const edit = edits[i];
    if (edit) return { changes: changes.has(edit) ? [changes.get(edit)!] : [], guarded: true };
    const { match, step } = pick;
    return match.cell ? changeCode(source, match.cell, step) : fileTarget.change(source, [pick])[0]!;
  });
}

export const cellTarget: TargetKind<CellMatch> = {
  actions: ['newText', 'at', 'delete', 'cellType'],
  find,
  explain,
  change,
  carriedText: (source, { cell, from, to }, destination) =>
    cell && !addsCell(destination) ? cell.code : source.text.slice(from, to),
  overwrites: (_source, { match }) => match.code ?? '',
  readingNotes(_source, { cell }) {
    const outputs = cell && outputsOf(cell);
    return outputs ? [`Its outputs: ${outputs}`] : [];
  },
};
