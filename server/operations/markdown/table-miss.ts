// Says why a table, a column or a row was not found, and names the real ones.
import { field, say } from '../../protocol/message.ts';
import type { Edit } from '../../protocol/targets.ts';
import { delimitedTable } from '../../syntax/delimited/table.ts';
import type { Grid } from '../../syntax/grid.ts';
import { contents, sectionAround, startingIn } from '../../syntax/markdown/sections.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { clip } from '../listing.ts';
import { bestScoring, nameSimilarity, nearestNames } from '../names.ts';
import { Refusal } from '../refusal.ts';
import { cellText } from './padding.ts';
import { columnsNamed, fittingTables, hasColumns, keyColumns, matchOf, tablesUnder } from './table-search.ts';
import { findSections, noSuchTitle } from './titles.ts';
import { quoted } from './refusals.ts';

export function explainMiss(source: Source, edit: Edit, scope: Span): Refusal {
  const tables = tablesUnder(source, edit.table!, scope);
  if (tables.all.length === 0) return noTable(source, edit.table!, scope);
  const counted = tables.all.filter((grid) => hasColumns(grid, edit.columns ?? []));
  const chosen = edit.occurrence && counted[edit.occurrence - 1];
  const meant = chosen ? { all: [chosen], own: [chosen] } : tables;
  const fitting = fittingTables(meant, edit);
  if (fitting.length > 0) return noRow(source, fitting, edit);
  const names = keyColumns(edit);
  const missing = names.find((name) => !meant.all.some((grid) => hasColumns(grid, [name])));
  if (
    edit.rename !== undefined &&
    missing === edit.column &&
    meant.all.some((grid) => hasColumns(grid, [edit.rename!]))
  )
    return new Refusal(
      'already-applied',
      `No column is ${quoted([missing!])}, and one is already ${quoted([edit.rename])}.`,
    );
  return noColumn(source, meant.all, missing === undefined ? names : [missing]);
}

function noTable(source: Source, name: string, scope: Span): Refusal {
  if (source.language.format === 'csv')
    return delimitedTable(source).grid
      ? new Refusal('not-found', 'The file is one table, with no heading.', {
          advice: say`Send ${field('table', '')}.`,
        })
      : new Refusal('not-found', 'The file has no header row.', {
          advice: say`Write one with ${field('newText')} and no target.`,
        });
  const all = source.get(contents);
  const tables = startingIn(all.tables, scope);
  if (tables.length === 0)
    return new Refusal('not-found', 'There is no table here.', {
      advice: say`Create one with ${field('addTable')}.`,
    });
  const sections = [...new Set(tables.flatMap((table) => sectionAround(all, table) ?? []))];
  const miss = noSuchTitle('table', name, sections, (section) => startingIn(tables, section)[0]!);
  if (findSections(source, name, () => true).length === 0)
    return miss.with({ advice: say`${field('table')} is the heading above it, or "" for any table.` });
  const others =
    sections.length > 0 ? ` These have one: ${quoted(sections.map(({ heading }) => heading.title))}.` : '';
  return new Refusal('not-found', `The section ${quoted([name])} has no table.${others}`, miss.details);
}

export function noColumn(source: Source, grids: readonly Grid[], names: readonly string[]): Refusal {
  const real = grids.slice(0, 4).map((grid) => {
    const columns = quoted(grid.columns, grids.length > 1 ? 10 : 30);
    return `The table at line ${source.lines.numberAt(grid.from)} has ${columns}.`;
  });
  const [near] = nearestNames(
    names[0]!,
    grids.flatMap((grid) => grid.columns),
    (name) => name,
  );
  const problem =
    names.length > 1 ? `No table has all of ${quoted(names)}.` : `No column is ${quoted(names)}.`;
  return new Refusal('not-found', [problem, ...real].join(' '), {
    advice:
      names.length > 1
        ? undefined
        : say`Use ${near === undefined ? 'one of them' : quoted([near])}, or ${field('addColumn')}.`,
  });
}

export function repeatedColumn(grid: Grid, name: string): Refusal {
  const names = columnsNamed(grid, name).map((id) => grid.columns[id]!);
  return new Refusal('ambiguous', `${names.length} columns are ${quoted([name])}.`, {
    advice: `Use one of ${quoted(names)}.`,
  });
}

function noRow(source: Source, grids: readonly Grid[], { row, column, set }: Edit): Refusal {
  const total = grids.reduce((sum, grid) => sum + grid.rows.length, 0);
  if (typeof row !== 'object' || total === 0 || Object.keys(row).length === 0) {
    const counts = grids.slice(0, 5).map((grid) => grid.rows.length);
    return new Refusal(
      'not-found',
      `There is no row ${JSON.stringify(row)}: the table has ${counts.join(' or ')}.`,
    );
  }
  const keys = Object.entries(row).map(
    ([name, value]) => [name, grids[0]!.plain(cellText(value)).slice(0, 200)] as const,
  );
  const scored = grids.flatMap((grid) => {
    const columns = keys.map(([name]) => columnsNamed(grid, name)[0]!);
    return grid.rows.map((_, index) => {
      const values = columns.map((id) => grid.value(index, id));
      const scores = values.map((value, i) => nameSimilarity(keys[i]![1], grid.plain(value).slice(0, 200)));
      return { grid, index, values, score: scores.reduce((a, b) => a + b) / keys.length };
    });
  });
  const held = [...new Set(scored.map(({ values }) => values[0]!))];
  const candidates = bestScoring(scored, ({ score }) => score).map(({ grid, index, values }) => {
    const { from, to, label } = matchOf(source, grid, index, column);
    return {
      from,
      to,
      label,
      amend: { row: Object.fromEntries(keys.map(([name], i) => [name, values[i]!])) },
    };
  });
  const problem = `No row has ${clip(JSON.stringify(row))}. ${quoted([keys[0]![0]])} holds ${quoted(held, 10)}.`;
  return new Refusal('not-found', problem, {
    candidates,
    advice: set && say`To add the row, send ${field('upsert', true)}.`,
  });
}
