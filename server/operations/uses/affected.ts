// The words by which other files may use what an edit changed.
import { allDeclarations, declarationsIn, pathOf, type Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { moduleNameOf } from '../../syntax/uses/modules.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { contains, type Span } from '../../text/lines.ts';

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

/**
 * The names of the declarations that the spans touch, and of those that hold them. Code outside any declaration,
 * such as a list of exports, may concern any importer, as does an export that `unnamed` matches.
 */
export function affectedWords(source: Source, spans: readonly Span[], unnamed: RegExp | undefined): string[] {
  const words = new Set<string>();
  for (const span of spans) {
    const touched = declarationsIn(source, span).filter(({ from, to }) => from <= span.to && span.from <= to);
    for (const declaration of touched) for (const word of wordsOf(declaration)) words.add(word);
    const tops = touched.filter(({ parent }) => !parent);
    const isUnnamed = tops.some((top) => unnamed?.test(source.lines.line(source.lines.numberAt(top.nameAt))));
    if (isUnnamed || hasCodeOutside(source, span, tops)) words.add(moduleName(source));
  }
  return [...words];
}

/** For a file that is created, moved or deleted. */
export function wordsOfFile(source: Source): string[] {
  return [moduleName(source), ...allDeclarations(source).flatMap(wordsOf)];
}

function moduleName(source: Source): string {
  return moduleNameOf(source.path, useRulesOf(source));
}

function wordsOf(declaration: Declaration): string[] {
  const names = [...pathOf(declaration), ...(declaration.boundNames ?? [])];
  return names.flatMap((name) => name.match(WORD) ?? []);
}

function hasCodeOutside({ text, lines }: Source, span: Span, tops: readonly Declaration[]): boolean {
  const covered = tops.map((top) => lines.around(top.statement ?? top));
  return [...text.slice(span.from, span.to).matchAll(WORD)].some(({ index }) => {
    const at = span.from + index;
    return !covered.some((each) => contains(each, { from: at, to: at }));
  });
}
