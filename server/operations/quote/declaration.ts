// What to show for a quote that is mostly invented: the declaration that it names, or else the file's outline.
import { spellPath } from '../../syntax/code/declarations.ts';
import type { Dialect } from '../../syntax/dialect.ts';
import type { Source } from '../../syntax/source.ts';
import { outline } from '../../syntax/structure.ts';
import type { Item } from '../../syntax/items.ts';
import { overlaps } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { briefOutline } from '../brief-outline.ts';
import { allNamed } from '../code/lookup.ts';
import { occurrences } from './exact.ts';
import { isNear, isSlip, piecesOf, similarityOf } from './likeness.ts';
import { splitsWord } from './quote.ts';

export interface NamedSpan extends Span {
  /** As a target would spell it. */
  readonly path: string;
  readonly name: string;
}

const PARSED_UP_TO = 150_000;
/** A function's head with no keyword, as in `int size(List items) {`. It captures the name. */
const SIGNATURE = /^[\w\s<>[\],*&:]*?(\w+)\s*\(.*[{(]\s*$/;

/** Every item, the shallowest first. */
function itemsOf(source: Source): NamedSpan[] {
  const queue = outline(source).map((item): [Item, string] => [item, item.name]);
  const separator = source.language.format === 'markdown' ? ' > ' : '.';
  for (const [item, path] of queue)
    for (const child of item.children) queue.push([child, path + separator + child.name]);
  return queue.map(([{ from, to, name }, path]) => ({ from, to, name, path }));
}

/** The quote's lines of code, each cut to a length that is safe to search. */
function quotedCode({ language }: Source, oldText: string): string[] {
  const lines = language.format === 'code' ? oldText.split('\n', 50) : [];
  return lines
    .map((line) => line.slice(0, 300))
    .filter((line) => /\w/.test(line) && !/^\s*(?:[@#*]|\/[/*]|--)/.test(line));
}

function declaringWordsOf({ grammars, language }: Source): Dialect['declarations'] {
  return grammars.dialect(language.dialect).declarations;
}

function nameDeclaredBy(source: Source, line: string): string | undefined {
  const { declaredName, notNames } = declaringWordsOf(source);
  const name = declaredName.exec(line)?.[1] ?? SIGNATURE.exec(line)?.[1];
  return name && !notNames.has(name) ? name : undefined;
}

function declarationsOf(source: Source, name: string | undefined, scope: Span): NamedSpan[] {
  if (!name || !source.text.includes(name)) return [];
  return allNamed(source, name, scope).map((one) => ({
    from: one.from,
    to: one.to,
    name,
    path: spellPath(source, one),
  }));
}

/** The declarations that the quote's first line names, or else its first function, the most alike first. */
export function declarationsMeant(source: Source, oldText: string, scope: Span): NamedSpan[] {
  const [first = '', ...later] = quotedCode(source, oldText);
  const firstFunction = later.find((line) => declaringWordsOf(source).functionKeyword.test(line)) ?? '';
  const name = nameDeclaredBy(source, first) ?? nameDeclaredBy(source, firstFunction);
  const likeness = ({ from, to }: Span): number =>
    similarityOf(oldText, source.text.slice(from, Math.min(to, from + oldText.length)));
  return declarationsOf(source, name, scope)
    .slice(0, 50)
    .map((item) => ({ item, score: likeness(item) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

function openingName(source: Source, text: string): string | undefined {
  return nameDeclaredBy(source, quotedCode(source, text)[0] ?? '');
}

/** The name that the quote's first line declares with a keyword, if the file has it nowhere. */
export function absentName(source: Source, oldText: string): string | undefined {
  const [first = ''] = quotedCode(source, oldText);
  const name = declaringWordsOf(source).declaredName.test(first) ? nameDeclaredBy(source, first) : undefined;
  return name && !source.text.includes(name) ? name : undefined;
}

/** Whether the file has the declaration that the quote opens with, and a place lies apart from it. */
export function missesDeclaration(source: Source, oldText: string, place: Span, scope: Span): boolean {
  const name = openingName(source, oldText);
  // `run(() => {` reads like a declaration, and its place has the name too.
  const [opening = ''] = quotedCode(source, source.text.slice(place.from, place.to));
  if (!name || piecesOf(opening).includes(name)) return false;
  const declarations = declarationsOf(source, name, scope);
  return declarations.length > 0 && !declarations.some((one) => overlaps(one, place));
}

/** Whether a text differs from the quote both in the name that it declares and in more: it is a like neighbour. */
export function declaresAnother(source: Source, oldText: string, real: string): boolean {
  const quoted = openingName(source, oldText);
  const found = quoted && openingName(source, real);
  if (!quoted || !found || isNear(quoted, found)) return false;
  return !isSlip(
    oldText.replace(quoted, () => found),
    real,
  );
}

/** The `symbol` for the quote's first line, if that names just one declaration. */
export function symbolFor(source: Source, oldText: string, scope: Span): string | undefined {
  const [first = ''] = quotedCode(source, oldText);
  const name = nameDeclaredBy(source, first);
  const keyword = declaringWordsOf(source).functionKeyword.exec(first)?.[0];
  // A hint is not worth parsing a large file for.
  if (name && keyword && source.text.length > PARSED_UP_TO) {
    const heads = occurrences(source.text, keyword + name, scope, ({ to }) => !splitsWord(source.text, to));
    return heads.length === 1 ? name : undefined;
  }
  const [only, other] = declarationsOf(source, name, scope);
  return other ? undefined : only?.path;
}

/** One line: the names and lines of what the file holds, as far as they fit. */
export function outlineHint(source: Source): string | undefined {
  // One line of a large file's outline would say little, and take long to make.
  if (source.text.length > PARSED_UP_TO) return undefined;
  const items = itemsOf(source);
  if (items.length === 0) return undefined;
  return `The file has, by line: ${briefOutline(source, items, ({ path }) => path, 'hint')}.`;
}
