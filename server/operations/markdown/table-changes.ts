// From a draft to changes, each handed to the edit that asked for it.
import type { Row } from '../../syntax/markdown/row.ts';
import type { Change } from '../../text/changes.ts';
import { lineEnd, splitsCharacter } from '../../text/lines.ts';
import { Style } from './table-style.ts';
import { DELIMITER, HEADER, type TableDraft, type Line, type Owner } from './table-draft.ts';
import { alignAll, prefixOf } from './padding.ts';

export function writeDraft(draft: TableDraft): void {
  const { text, rows } = draft.grid;
  const style = new Style(draft);
  const indexes = draft.reshaper
    ? [HEADER, DELIMITER, ...rows.keys()]
    : [...new Set([...draft.lines.keys(), ...draft.added.keys()])].sort((a, b) => a - b);
  const texts = textsOf(draft, style, indexes);
  const changes: [Owner, Change][] = [];
  // New lines hang on the end of the last line that stays, ahead of any text put after the table.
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
function textsOf(draft: TableDraft, style: Style, indexes: readonly number[]): Map<Line, string> {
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
    // At an unended end of file, a row goes with the newline before it.
    const shift = index >= tail ? 0 : 1;
    const from = row!.from - prefixOf(text, row!).length - 1 + shift;
    owner!.push({ from, to: lineEnd(text, row!.to) + shift, insert: '' });
  }
}

/** Joins an insertion to the change that it follows, or the order of their edits would decide which came first. */
function joined(changes: readonly [Owner, Change][]): [Owner, Change][] {
  const all: [Owner, Change][] = [];
  for (const [owner, change] of changes) {
    const last = all.at(-1);
    if (last?.[1].to === change.to) last[1] = { ...last[1], insert: last[1].insert + change.insert };
    else all.push([owner, change]);
  }
  return all;
}

/** The change to a row without the cells at its ends that stay, which other edits are free to touch. */
function narrowed(text: string, row: Row, insert: string): Change {
  const old = text.slice(row.from, row.to).split('|');
  const fresh = insert.split('|');
  const most = Math.min(old.length, fresh.length) - 1;
  let [head, tail, start, end] = [0, 0, 0, 0];
  while (head < most && old[head] === fresh[head]) start += old[head++]!.length + 1;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail))
    end += old.at(-1 - tail++)!.length + 1;
  return { from: row.from + start, to: row.to - end, insert: insert.slice(start, insert.length - end) };
}

/** Makes an insertion retype the character before it, where it must precede what other edits insert there. */
function anchored(text: string, change: Change): Change {
  const { from, to, insert } = change;
  if (from < to || (insert.startsWith('\n') ? to < text.length : lineEnd(text, to) > to)) return change;
  const start = from - (splitsCharacter(text, from - 1) ? 2 : 1);
  return { from: start, to, insert: text.slice(start, to) + insert };
}
