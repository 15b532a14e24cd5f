// Finds the table, row, column or cell that a target names.
import { field, say } from '../../protocol/message.ts';
import type { Edit } from '../../protocol/targets.ts';
import { delimitedTable } from '../../syntax/delimited/table.ts';
import type { Grid } from '../../syntax/grid.ts';
import { gridOf } from '../../syntax/markdown/grid.ts';
import { contents, sectionAround, startingIn, type Section } from '../../syntax/markdown/sections.ts';
import type { Source } from '../../syntax/source.ts';
import { overlaps } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Match } from '../target.ts';
import { cellText } from './padding.ts';
import { findSections, pathOf } from './titles.ts';
import { unaddressable } from './refusals.ts';

export interface TableMatch extends Match {
  readonly table: Grid;
  /** From 0. An upsert that found no row has none. */
  readonly row?: number;
  readonly column?: number;
}

/** The columns that a name could mean. The strictest comparison with any match decides. */
export function columnsNamed(grid: Grid, name: string): number[] {
  const { columns, titles, header } = grid;
  const ways = [
    (i: number) => grid.decode(header.cells[i]) === name || titles[i] === name,
    (i: number) => columns[i] === name,
    (i: number) => grid.plain(titles[i]!) === grid.plain(name),
    (i: number) => grid.plain(titles[i]!).toLowerCase() === grid.plain(name).toLowerCase(),
  ];
  for (const way of ways) {
    const found = [...columns.keys()].filter(way);
    if (found.length > 0) return found;
  }
  return [];
}

/** The columns that must be there to find the target. */
export function keyColumns({ columns = [], row, column, set, rename, addRow }: Edit): string[] {
  const addressed = column !== undefined && (row === undefined || set || rename !== undefined || addRow);
  return [...columns, ...(typeof row === 'object' ? Object.keys(row) : []), ...(addressed ? [column] : [])];
}

/** All the columns that an edit names. Those it only writes to may be added by another edit. */
function namedColumns(edit: Edit): string[] {
  const written = Object.keys({ ...edit.set, ...edit.addRow });
  const all = [...keyColumns(edit), ...(edit.column === undefined ? [] : [edit.column]), ...written];
  return all.filter((name) => name !== edit.addColumn);
}

export function hasColumns(grid: Grid, names: readonly string[]): boolean {
  return names.every((name) => columnsNamed(grid, name).length > 0);
}

/** The tables under the headings that a name means, and those of them that are in no subsection. */
export function tablesUnder(source: Source, name: string, scope: Span): { all: Grid[]; own: Grid[] } {
  if (source.language.format === 'csv') {
    const { grid } = delimitedTable(source);
    const all = grid && name === '' && overlaps(grid, scope) ? [grid] : [];
    return { all, own: all };
  }
  const { tables } = source.get(contents);
  const inside = (span: Span): Span[] => startingIn(tables, span).filter((table) => overlaps(table, scope));
  const grids = (spans: Span[]): Grid[] => [...new Set(spans)].map((table) => gridOf(source, table));
  if (name === '') {
    const all = grids(inside({ from: 0, to: scope.to }));
    return { all, own: all };
  }
  const sections = findSections(source, name, (section) => overlaps(section, scope));
  const ownOf = (section: Section): Span[] => {
    const to = section.children.find(({ heading }) => heading.containerEnd === undefined)?.from ?? section.to;
    const own = inside({ from: section.from, to });
    return own.length > 0 ? own : inside(section);
  };
  return { all: grids(sections.flatMap(inside)), own: grids(sections.flatMap(ownOf)) };
}

/** The tables that have the columns an edit names. */
export function fittingTables({ all, own }: { all: Grid[]; own: Grid[] }, edit: Edit): Grid[] {
  const having = (pool: Grid[], names: string[]): Grid[] => pool.filter((grid) => hasColumns(grid, names));
  const named = namedColumns(edit);
  const keys = keyColumns(edit);
  const near = edit.all || edit.occurrence ? all : own;
  const choices = [
    () => having(near, named),
    // A table that holds the row outranks a subsection's, even if it lacks a column to be set.
    () => having(near, keys).filter((grid) => typeof edit.row === 'object' && rowsOf(grid, edit).length > 0),
    () => having(all, named),
    () => having(near, keys),
    () => having(all, keys),
  ];
  return choices.reduce((fitting: Grid[], choice) => (fitting.length > 0 ? fitting : choice()), []);
}

export function findInTables(source: Source, edit: Edit, scope: Span): TableMatch[] | Refusal {
  const refusal = source.language.format === 'csv' ? undefined : unaddressable(source, 'table');
  if (refusal) return refusal;
  const tables = tablesUnder(source, edit.table!, scope);
  const matches = matchesIn(source, fittingTables(tables, edit), edit, scope);
  const counted = tables.all.filter((grid) => hasColumns(grid, edit.columns ?? []));
  const { occurrence } = edit;
  if (!occurrence || counted.length < 2) return matches;

  // "occurrence" may count the tables under the heading, or the matches that a refusal listed.
  const listed = matches.length > 1 ? matches[occurrence - 1] : undefined;
  const grid = counted[occurrence - 1];
  if (!grid) return matches;
  const inTable = hasColumns(grid, keyColumns(edit)) ? matchesIn(source, [grid], edit, scope) : [];
  const fits = inTable.length > 0 && hasColumns(grid, namedColumns(edit));
  if (listed && (!fits || listed.table.from === grid.from)) return matches;
  // The caller takes the match at `occurrence`, so the list is padded to that length with the one that is meant.
  if (!listed && inTable.length < 2)
    return inTable.flatMap((match) => Array<TableMatch>(occurrence).fill(match));
  const lines = [...inTable.slice(0, 5), ...(listed ? [listed] : [])].map(({ from }) =>
    source.lines.numberAt(from),
  );
  return new Refusal(
    'ambiguous',
    say`${field('occurrence', occurrence)} could mean line ${lines.join(' or ')}.`,
    {
      advice: say`Name the table's ${field('columns')}, or more cells of the row.`,
    },
  );
}

function matchesIn(source: Source, grids: readonly Grid[], edit: Edit, scope: Span): TableMatch[] {
  const match = (grid: Grid, row?: number): TableMatch => matchOf(source, grid, row, edit.column);
  if (edit.row === undefined) return grids.map((grid) => match(grid));
  const found = grids.flatMap((grid) =>
    rowsOf(grid, edit)
      .filter((row) => overlaps(grid.rows[row]!, scope))
      .map((row) => match(grid, row)),
  );
  const writes = edit.set ?? (edit.column !== undefined && edit.value !== undefined);
  return found.length === 0 && edit.upsert && writes && typeof edit.row === 'object'
    ? grids.map((grid) => match(grid))
    : found;
}

export function matchOf(source: Source, grid: Grid, row: number | undefined, column?: string): TableMatch {
  const path = source.language.format === 'csv' ? '' : pathOf(sectionAround(source.get(contents), grid));
  const [index] = column === undefined ? [] : columnsNamed(grid, column);
  if (row === undefined) {
    const extent = index === undefined ? undefined : grid.cellSpan(grid.header, index);
    return { from: grid.from, to: grid.to, table: grid, column: index, extent, label: path || undefined };
  }
  const { from, to } = index === undefined ? grid.rows[row]! : grid.cellSpan(grid.rows[row]!, index);
  return { from, to, table: grid, row, column: index, label: `${path}${path && ', '}row ${row + 1}` };
}

function rowsOf(grid: Grid, { row, all }: Edit): readonly number[] {
  if (typeof row === 'number') return row <= grid.rows.length ? [row - 1] : [];
  const keys = Object.entries(row!).map(([name, value]) => ({
    columns: columnsNamed(grid, name),
    value: cellText(value).trim(),
  }));
  if (keys.length === 0) return [...grid.rows.keys()];
  const fewest = keys
    .map(({ columns, value }) =>
      columns.length === 1
        ? grid.rowsWith(columns[0]!, value)
        : [...new Set(columns.flatMap((column) => grid.rowsWith(column, value)))].sort((a, b) => a - b),
    )
    .reduce((a, b) => (b.length < a.length ? b : a));
  const holding = (seen: (text: string) => string): number[] =>
    fewest.filter((index) =>
      keys.every(({ columns, value }) =>
        columns.some((column) => seen(grid.value(index, column)) === seen(value)),
      ),
    );
  const exact = all ? [] : holding((text) => text);
  return exact.length > 0 ? exact : holding((text) => grid.plain(text));
}
