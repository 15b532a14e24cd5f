// A language inside another. Each region is a source of its own, so whatever works on a file works on it, and it maps
// its spans and changes back to the file.
import type { ChangeSet } from '../../text/changes.ts';
import { tighten } from '../../text/diff.ts';
import { contains, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import type { Language } from '../language.ts';
import { notebookOf, type Cell, type Notebook } from '../notebook/cells.ts';
import { Spelling } from '../notebook/spelling.ts';
import { Source, type Analysis } from '../source.ts';
import { injectionsOf } from './injections.ts';
import { injectionRulesOf, type Injection, type Standing } from '../injection-rules.ts';

/** Its span is in the file. */
export interface Region extends Span {
  readonly standing: Standing;
  readonly language: Language;
  /** Its own text, with no escapes. */
  readonly text: string;
  readonly cell?: Cell;
  /** Asking for it loads its grammar. */
  readonly source: Source;
  toFile(span: Span): Span;
  /** The part of `source` that lies in a span of the file. */
  toRegion(span: Span): Span;
  /** The changes of the file that make these changes of `source`. */
  write(changes: ChangeSet): ChangeSet;
}

const analysis: Analysis<readonly Region[]> = {
  compute(source) {
    const notebook = notebookOf(source);
    if (notebook) return notebook.cells.map((cell) => cellRegion(source, notebook, cell));
    return injectionsOf(source).flatMap((injection) => {
      const language = source.grammars.languageNamed(injection.name);
      return language ? injectedRegion(source, injection, language) : [];
    });
  },
};

export function mayEmbed({ language, grammars }: Source): boolean {
  return injectionRulesOf(language, grammars) !== undefined;
}

/** In order, and apart. */
export function regionsOf(source: Source): readonly Region[] {
  return mayEmbed(source) ? source.get(analysis) : [];
}

export function regionAround(regions: readonly Region[], span: Span): Region | undefined {
  const region = regions[countWhile(regions, ({ from }) => from <= span.from) - 1];
  return region && contains(region, span) ? region : undefined;
}

function lazySource({ path, grammars }: Source, language: Language, text: () => string): () => Source {
  let source: Source | undefined;
  return () => {
    // With no grammar yet, it would keep that it has no tree.
    if (!source && !grammars.demand(language)) return new Source(path, text(), language, grammars);
    return (source ??= new Source(path, text(), language, grammars));
  };
}

/** The source starts with an empty line for each of the file's above it, so that its line numbers are the file's. */
function injectedRegion(file: Source, injection: Injection, language: Language): Region {
  const written = file.text.slice(injection.from, injection.to);
  // The lines of the tags around it are the file's.
  const from =
    injection.from + (injection.standing === 'example' ? 0 : (/^[ \t]*\n/.exec(written)?.[0].length ?? 0));
  const lastBreak = written.lastIndexOf('\n') + 1;
  const to =
    lastBreak > 0 && written.slice(lastBreak).trim() === '' ? injection.from + lastBreak : injection.to;
  const text = file.text.slice(from, to);
  const padding = file.lines.numberAt(from) - 1;
  const source = lazySource(file, language, () => '\n'.repeat(padding) + text);
  const inFile = (offset: number): number => from + Math.max(0, offset - padding);
  const inRegion = (offset: number): number => padding + Math.min(Math.max(offset, from), to) - from;
  return {
    from,
    to,
    standing: injection.standing,
    language,
    text,
    get source() {
      return source();
    },
    toFile: (span) => ({ from: inFile(span.from), to: inFile(span.to) }),
    toRegion: (span) => ({ from: inRegion(span.from), to: inRegion(span.to) }),
    write: (changes) =>
      (changes.some((change) => change.from < padding) ? tighten(source().lines, changes) : changes).map(
        (change) => ({ from: inFile(change.from), to: inFile(change.to), insert: change.insert }),
      ),
  };
}

function cellRegion(file: Source, notebook: Notebook, cell: Cell): Region {
  const { language, standing } = languageOfCell(file, notebook, cell);
  const source = lazySource(file, language, () => cell.code);
  let known: Spelling | undefined;
  const spelling = (): Spelling => (known ??= new Spelling(file, cell));
  const { from, to } = cell.sourceNode;
  return {
    from,
    to,
    standing,
    language,
    text: cell.code,
    cell,
    get source() {
      return source();
    },
    toFile: (span) => spelling().toFile(span),
    toRegion: (span) =>
      contains(span, { from, to }) ? { from: 0, to: cell.code.length } : spelling().toCode(span),
    write: (changes) => (changes.length > 0 ? [spelling().write(changes)] : []),
  };
}

function languageOfCell(
  { language, grammars }: Source,
  { languageNames }: Notebook,
  { type, code }: Cell,
): Pick<Region, 'language' | 'standing'> {
  const rules = injectionRulesOf(language, grammars)!;
  const named = (names: readonly string[]): Language =>
    names.map((name) => grammars.languageNamed(name)).find(Boolean) ?? grammars.languageOf('');
  if (type !== 'code') return { language: named([type]), standing: 'example' };
  const kernel = named(languageNames.length > 0 ? languageNames : [rules.kernel ?? '']);
  const program = rules.cellMagic?.exec(code)?.groups?.language;
  if (program !== undefined) return { language: named([program]), standing: 'example' };
  return { language: withMagics(kernel, rules.magics.get(kernel.id)), standing: 'code' };
}

const inNotebooks = new WeakMap<Language, Language>();

function withMagics(language: Language, magics: string | undefined): Language {
  if (magics === undefined) return language;
  if (!inNotebooks.has(language))
    inNotebooks.set(language, { ...language, magics: new RegExp(magics, 'gm') });
  return inNotebooks.get(language)!;
}
