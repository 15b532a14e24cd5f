// A document's sections, tables and tasks, put together from the marks of its blocks.
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import { isUnderlined } from '../prose.ts';
import type { Analysis, Source } from '../source.ts';
import { blocks, bodyStart, marksOf, placedMarks } from './blocks.ts';
import { readExtensions, type Extensions } from './extensions.ts';
import type { HeadingMark, Mark, TaskMark } from './marks.ts';
import { underlinedExtensions, underlinedHeadings } from './restructured.ts';

/** Whole lines: a heading and everything up to the next one that is no deeper. */
export interface Section extends Span {
  readonly heading: HeadingMark;
  readonly parent?: Section;
  readonly children: readonly Section[];
}

export interface Contents {
  /** All of them, in order. */
  readonly sections: readonly Section[];
  readonly tables: readonly Span[];
  readonly tasks: readonly TaskMark[];
  readonly unclosed: readonly Mark[];
  readonly extensions: Extensions;
}

/** Kept by itself, since a long reading of the blocks starts `contents` again. */
const extended: Analysis<Extensions> = {
  compute(source) {
    const { text } = source;
    return isUnderlined(source) ? underlinedExtensions(text) : readExtensions(text, bodyStart(text));
  },
};

export const contents: Analysis<Contents> = {
  compute(source) {
    const { text } = source;
    const underlined = isUnderlined(source);
    const extensions = source.get(extended);
    const marks = underlined ? underlinedHeadings(text) : marksAmong(source, extensions);
    return {
      extensions,
      sections: nest(
        text,
        marks.filter((mark) => mark.kind === 'heading'),
      ),
      tables: marks.filter((mark) => mark.kind === 'table').map((table) => withoutTrailer(text, table)),
      tasks: marks.filter((mark) => mark.kind === 'task'),
      unclosed: marks.filter(isUnclosed),
    };
  },
};

/** CommonMark's marks, less those in math and comments, and with the headings that only MDX sees. */
function marksAmong(source: Source, { verbatim }: Extensions): Mark[] {
  const { text } = source;
  const hidden = verbatim.filter(({ isStandard }) => !isStandard);
  // A line of `=` in math makes a setext heading that may start above the math.
  const isHidden = ({ kind, from, to }: Mark): boolean =>
    isWithin(hidden, from) || (kind === 'heading' && isWithin(hidden, to - 1));
  const marks = placedMarks(source.get(blocks)).filter((mark) => isUnclosed(mark) || !isHidden(mark));
  const belowComponents = [...text.matchAll(BELOW_COMPONENT)].flatMap(({ index, 0: whole, 1: line }) => {
    const from = index + whole.length - line!.length;
    const [heading] = marksOf(line!);
    const isNew = marks[countBefore(marks, from)]?.from !== from && !isWithin(verbatim, from);
    return heading && isNew ? { ...heading, from, to: from + heading.to } : [];
  });
  return belowComponents.length === 0
    ? marks
    : [...marks, ...belowComponents].sort((a, b) => a.from - b.from);
}

/** To CommonMark, a heading right below `</Tabs>` is more HTML. */
const BELOW_COMPONENT = /^<\/?[A-Z][a-z].*\n(?:[^#\n].*\n){0,20}(#{1,6} .*)/gm;
/** A container's closer, a list of attributes, a template tag, a block id or a caption, which GFM would take for a row. */
const NO_ROW =
  /\n[ \t>]*(?:::|\/\/\/|(?:Table)?: |\[[^\]\n]+\](?=\n|$)|\{[:.#%{/]|\^[\w-]+[ \t]*(?=\n|$)|\$\$|%%|<\/)[^|\n]*(?=\n|$)/g;

function withoutTrailer(text: string, table: Mark): Mark {
  const body = lineEnd(text, lineEnd(text, table.from) + 1);
  const rows = text.slice(body, table.to);
  const lastPipe = rows.lastIndexOf('|');
  const trailer = [...rows.matchAll(NO_ROW)].find(
    ({ index, 0: line }) => index > lastPipe || line.includes(':::'),
  );
  return trailer ? { ...table, to: body + trailer.index } : table;
}

export function isUnclosed({ kind }: Mark): boolean {
  return kind === 'open fence' || kind === 'open comment';
}

function nest(text: string, headings: readonly HeadingMark[]): Section[] {
  const open: (Section & { to: number; children: Section[] })[] = [];
  return headings.map((heading) => {
    const from = lineStart(text, heading.from);
    const { containerEnd } = heading;
    // A heading in a list or a quote ends no section outside it.
    for (let last = open.at(-1); last; last = open.at(-1)) {
      const alike = containerEnd === undefined || last.heading.containerEnd !== undefined;
      if (last.to > from && !(alike && last.heading.level >= heading.level)) break;
      last.to = Math.min(last.to, from);
      open.pop();
    }
    const to = Math.min(text.length, heading.from + (containerEnd ?? Infinity) + 1);
    const section = { from, to, heading, parent: open.at(-1), children: [] };
    section.parent?.children.push(section);
    open.push(section);
    return section;
  });
}

/** How many of some ordered spans start before an offset. */
export function countBefore(spans: readonly Span[], offset: number): number {
  return countWhile(spans, ({ from }) => from < offset);
}

/** Whether an offset lies in one of some ordered spans. */
export function isWithin(spans: readonly Span[], offset: number): boolean {
  return offset < (spans[countBefore(spans, offset + 1) - 1]?.to ?? 0);
}

/** Those of some ordered spans that start inside a span. */
export function startingIn<S extends Span>(spans: readonly S[], { from, to }: Span): S[] {
  return spans.slice(countBefore(spans, from), countBefore(spans, to));
}

/** The innermost section that holds a span. */
export function sectionAround({ sections }: Contents, span: Span): Section | undefined {
  let section = sections[countBefore(sections, span.from + 1) - 1];
  while (section && section.to < span.to) section = section.parent;
  return section;
}

/** The titles from the top of the document down to a section. */
export function titlesOf(section: Section | undefined): string[] {
  const titles: string[] = [];
  for (let at = section; at; at = at.parent) titles.unshift(at.heading.title);
  return titles;
}
