// From a draft to changes, each handed to the edit that asked for it.
import type { Row } from '../../syntax/grid.ts';
import type { Change } from '../../text/changes.ts';
import { lineEnd, splitsCharacter } from '../../text/lines.ts';
import { TableStyle } from './table-style.ts';
import { DELIMITER, HEADER, type TableDraft, type DraftRow, type Owner } from './table-draft.ts';
import { alignAll, prefixOf } from './padding.ts';

export function writeDraft(draft: TableDraft): void {
  const { text, rows } = draft.grid;
  const style = new TableStyle(draft);
  const indexes = draft.reshaper
    ? [HEADER, DELIMITER, ...rows.keys()]
    : [...new Set([...draft.lines.keys(), ...draft.added.keys()])].sort((a, b) => a - b);
  const texts = textsOf(draft, style, indexes);
  const changes: [Owner, Change][] = [];
  // New lines are appended to the end of the last line that stays, ahead of any text put after the table.
  let anchor = DELIMITER;
  for (const index of indexes) {
    const line = draft.line(index);
    const row = line.row!;
    const insert = texts.get(line);
    if (!line.deleted) anchor = index;
    else if (!draft.lines.get(index - 1)?.deleted) anchor = index - 1;
    if (insert !== undefined && insert !== text.slice(row.from, row.to))
      changes.push([line.owner ?? draft.reshaper!, narrowed(text, row, insert)]);
    for (const fresh of draft.added.get(index) ?? []) {
      const at = lineEnd(text, draft.rowAt(anchor).to);
      const prefix = prefixOf(text, fresh.row ?? style.model);
      const suffix = fresh.row ? text.slice(fresh.row.to, lineEnd(text, fresh.row.to)) : '';
      changes.push([fresh.owner!, { from: at, to: at, insert: `\n${prefix}${texts.get(fresh)!}${suffix}` }]);
    }
  }
  for (const [owner, change] of joined(changes)) owner.push(anchored(text, change));
  removeRows(draft);
}

/** The text of each line that stays or is new. */
function textsOf(draft: TableDraft, style: TableStyle, indexes: readonly number[]): Map<DraftRow, string> {
  const kept = indexes
    .flatMap((index) => [draft.line(index), ...(draft.added.get(index) ?? [])])
    .filter((line) => !line.deleted);
  const order = draft.columns.filter((column) => !column.deleted).sort((a, b) => a.rank - b.rank);
  const cells = kept.map((line) => style.cellsOf(line, order));
  const final = draft.realign ? alignAll(cells) : cells;
  return new Map(kept.map((line, i) => [line, style.textOf(line, final[i]!)]));
}

function removeRows({ grid: { text, rows, to }, lines }: TableDraft): void {
  let tail = rows.length;
  while (to === text.length && lines.get(tail - 1)?.deleted) tail--;
  for (const [index, { row, deleted, owner }] of lines) {
    if (!deleted) continue;
    // Where the file has no final newline, its last row goes with the newline before it.
    const shift = index >= tail ? 0 : 1;
    const from = row!.from - prefixOf(text, row!).length - 1 + shift;
    owner!.push({ from, to: lineEnd(text, row!.to) + shift, insert: '' });
  }
}

/** Merges an insertion into the change that ends at its offset, so that the order of the edits cannot swap them. */
function joined(changes: readonly [Owner, Change][]): [Owner, Change][] {
  const all: [Owner, Change][] = [];
  for (const [owner, change] of changes) {
    const last = all.at(-1);
    if (last?.[1].to === change.to) last[1] = { ...last[1], insert: last[1].insert + change.insert };
    else all.push([owner, change]);
  }
  return all;
}

/** The change to a row, less the unchanged cells at both ends, so that other edits may touch those. */
function narrowed(text: string, row: Row, insert: string): Change {
  const old = text.slice(row.from, row.to).split('|');
  const fresh = insert.split('|');
  const most = Math.min(old.length, fresh.length) - 1;
  // How many cells are the same at each end, and how many characters those take.
  let head = 0;
  let tail = 0;
  let start = 0;
  let end = 0;
  while (head < most && old[head] === fresh[head]) start += old[head++]!.length + 1;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail))
    end += old.at(-1 - tail++)!.length + 1;
  return { from: row.from + start, to: row.to - end, insert: insert.slice(start, insert.length - end) };
}

/** Widens an insertion to replace the character before it, so that it sorts ahead of other insertions there. */
function anchored(text: string, change: Change): Change {
  const { from, to, insert } = change;
  if (from < to || (insert.startsWith('\n') ? to < text.length : lineEnd(text, to) > to)) return change;
  const start = from - (splitsCharacter(text, from - 1) ? 2 : 1);
  return { from: start, to, insert: text.slice(start, to) + insert };
}
