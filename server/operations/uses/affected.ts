// The words by which other files may use what an edit changed.
import { holdsDeclarations } from '../../syntax/code/assemble.ts';
import { isTest } from '../../syntax/code/captures.ts';
import { allDeclarations, declarationsIn, pathOf, type Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { occurrencesOf } from '../../syntax/uses/identifiers.ts';
import { moduleNameOf } from '../../syntax/uses/modules.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { overlaps, touches } from '../../text/changes.ts';
import { withoutBlanks } from '../../text/indent.ts';
import { contains, type Span } from '../../text/lines.ts';

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** Kinds, as the captures `@definition.KIND` name them in every language. */
const FUNCTIONS = new Set(['function', 'method', 'constructor']);

/**
 * The names of the declarations that the spans touch, and of those that hold them. Code outside any declaration,
 * such as a list of exports, may concern any importer, as does an export that `unnamed` matches.
 */
export function affectedWords(source: Source, spans: readonly Span[], unnamed: RegExp | undefined): string[] {
  const words = new Set<string>();
  for (const span of spans) {
    const touched = declarationsIn(source, span).filter((each) => touches(each, span));
    for (const declaration of touched) for (const word of wordsOf(declaration)) words.add(word);
    const tops = touched.filter(({ parent }) => !parent);
    const isUnnamed = tops.some((top) => unnamed?.test(source.lines.line(source.lines.numberAt(top.nameAt))));
    if (isUnnamed || hasCodeOutside(source, span, tops)) words.add(moduleName(source));
  }
  return [...words];
}

/**
 * The names whose type the spans may change: those of the declarations that they touch outside a function's body.
 * A field stands for its type, since code that breaks need not name it: `make({size: 1})` lacks a new one.
 */
export function retypedWords(source: Source, spans: readonly Span[]): string[] {
  return spans.flatMap((span) => {
    const written = withoutBlanks(source.text, span);
    if (written.from >= written.to) return [];
    const touched = declarationsIn(source, written).filter(
      (each) => overlaps(each, written) && isVisible(each),
    );
    const functions = touched.filter(isFunction);
    const signed = functions.filter(({ body }) => !contains(body!, written));
    const hasHolders = signed.length > 0 || hasCodeOutside(source, written, functions);
    const holders = touched.filter(
      (each) => !isFunction(each) && (!each.parent || holdsDeclarations(each.kind)),
    );
    const retyped = [...(hasHolders ? holders : []), ...signed];
    // A method that is declared apart from its type has the type in its own name: `Cart.add`.
    return retyped.flatMap(({ name }) => name.match(WORD)?.slice(-1) ?? []);
  });
}

function isFunction({ kind, body }: Declaration): boolean {
  return FUNCTIONS.has(kind) && body !== undefined;
}

/** Whether other files may name it. */
function isVisible(declaration: Declaration): boolean {
  const { parent } = declaration;
  return !isTest(declaration) && (!parent || (!isFunction(parent) && isVisible(parent)));
}

/** The names that pass these on to other files: `make` passes on `Options` in `function make(o: Options)`. */
export function wordsPassingOn(source: Source, words: Iterable<string>): string[] {
  return [...words].flatMap((word) => retypedWords(source, occurrencesOf(source, word).identifiers));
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
