// The structure of Markdown: headings, tables and tasks. remark gives positions only; nothing is printed.
import type { Span } from '../../text/lines.ts';
import { frontMatter } from '../data/front-matter.ts';
import type { Source } from '../source.ts';
import type { Item, Problem, Structure } from '../items.ts';
import { inSlices } from '../yielding.ts';
import { gridOf } from './grid.ts';
import { contents, sectionAround, titlesOf, type Contents, type Section } from './sections.ts';

export const markdownStructure: Structure = { outline, enclosing, problems };

function outline(source: Source): Item[] {
  const all = source.get(contents);
  const keys = frontMatter(source)?.items ?? [];
  return inSlices(all, 'items', () => itemsOf(source, all, [...keys]));
}

/** Adds the sections and tables to `top`. */
function* itemsOf(source: Source, all: Contents, top: Item[]): Generator<void, Item[]> {
  const childrenOf = new Map<Section | undefined, Item[]>([[undefined, top]]);
  for (const section of all.sections) {
    const children: Item[] = [];
    childrenOf.set(section, children);
    let { to } = section;
    while (to > section.heading.to && /\s/.test(source.text[to - 1]!)) to--;
    const item = { name: section.heading.title, kind: 'section', from: section.from, to, children };
    childrenOf.get(section.parent)!.push(item);
    yield;
  }
  for (const table of all.tables) {
    const section = sectionAround(all, table);
    const [first, last] = source.lines.covering(table);
    childrenOf.get(section)!.push({
      name: section?.heading.title ?? '',
      kind: 'table',
      from: table.from,
      to: table.to,
      columns: gridOf(source, table).columns,
      rows: last - first - 1,
      children: [],
    });
    yield;
  }
  for (const items of childrenOf.values()) items.sort((a, b) => a.from - b.from);
  return top;
}

function enclosing(source: Source, span: Span): string | undefined {
  const all = source.get(contents);
  const section = sectionAround(all, span);
  if (!section) return undefined;
  const titles = titlesOf(section);
  // A heading that spans the whole document is left out, as every path would start with it.
  const titled = titles.length > 1 && all.sections[0]!.to === source.text.length;
  return titles
    .slice(titled ? 1 : 0)
    .slice(-2)
    .join(' > ');
}

function problems(source: Source): Problem[] {
  const open = /```|~~~|<!--/.test(source.text) ? source.get(contents).unclosed : [];
  const unclosed = open.map(({ kind, from, to }) => ({
    from,
    to,
    message: `unclosed ${kind === 'open fence' ? 'code fence' : 'HTML comment'}`,
  }));
  return [...(frontMatter(source)?.problems ?? []), ...unclosed];
}
