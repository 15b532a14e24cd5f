// Where a symbol or a file that has been removed may still be used, in one other file. It goes by names alone.
import { allDeclarations } from '../../syntax/code/declarations.ts';
import { regionsOf } from '../../syntax/embedded/regions.ts';
import { hasSymbols } from '../../syntax/embedded/structure.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import {
  declarationNamedAt,
  hasIdentifier,
  isInImport,
  occurrencesOf,
} from '../../syntax/uses/identifiers.ts';
import { folderOf, moduleNameOf, pathFrom } from '../../syntax/uses/modules.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { wholeWords } from '../../syntax/uses/words.ts';
import type { Span } from '../../text/lines.ts';
import { findSymbols } from '../code/symbol.ts';

/** Something that a transaction takes from its place. */
export interface Removal {
  /** What a note calls it. */
  readonly title: string;
  /** A file that uses it holds one of these. */
  readonly words: readonly string[];
  /** Whether a file may use it, told without a parse. */
  mayBeIn(source: Source): boolean;
  usesIn(source: Source): readonly Span[];
}

/** So many of a file's names are looked for. */
const MAX_NAMES = 20;

/** `destination` is the path of the file that it moves to, if it is not deleted. */
export function removedSymbol(file: Source, symbol: string, destination?: string): Removal | undefined {
  for (const origin of [
    file,
    ...regionsOf(file).flatMap((region) => (hasSymbols(region) ? region.source : [])),
  ]) {
    const removal = removedFrom(origin, symbol, destination);
    if (removal) return removal;
  }
  return undefined;
}

/** Where a file uses what was removed, in its own text and in the languages inside it. */
export function remainingUses(source: Source, removal: Removal): Span[] {
  const regions = source.language.format === 'markdown' ? [] : regionsOf(source);
  const inner = regions
    .filter(
      ({ standing, text }) => standing !== 'example' && removal.words.some((word) => text.includes(word)),
    )
    .flatMap((region) => removal.usesIn(region.source).map((use) => region.toFile(use)));
  return [...removal.usesIn(source), ...inner];
}

function removedFrom(origin: Source, symbol: string, destination?: string): Removal | undefined {
  if (destination !== undefined && staysInScope(origin, destination)) return undefined;
  const name = identifierOf(origin, symbol);
  if (!findSymbols(origin, symbol).some(({ declaration }) => hasIdentifier(origin, declaration, name)))
    return undefined;
  return {
    title: name,
    words: [name],
    mayBeIn: ({ text }) => wholeWords(text, name).length > 0,
    usesIn(source) {
      if (source.path === destination || !isKin(source, origin)) return [];
      const uses = usesOfName(source, name);
      // An import that names the new place has been brought up to date.
      const moved = destination !== undefined && importsOf(source, destination, origin).length > 0;
      return moved && importsOf(source, origin.path, origin).length === 0 ? [] : uses;
    },
  };
}

export function removedFile(origin: Source, destination?: string): Removal {
  const rules = useRulesOf(origin);
  const isSeenByName = rules.folderScope && !(destination !== undefined && staysInScope(origin, destination));
  const declared = isSeenByName ? allDeclarations(origin).filter(({ parent }) => !parent) : [];
  const names = [...new Set(declared.map(({ name }) => identifierOf(origin, name)))].slice(0, MAX_NAMES);
  const module = moduleNameOf(origin.path, rules);
  return {
    title: origin.path,
    words: [module, ...names].filter(Boolean),
    mayBeIn: (source) =>
      names.some((name) => source.text.includes(name)) ||
      wholeWords(source.text, module).some((word) => mayLeadTo(source, word, origin.path, module)),
    usesIn(source) {
      if (source.path === destination || !isKin(source, origin)) return [];
      return [
        ...importsOf(source, origin.path, origin),
        ...names.flatMap((name) => usesOfName(source, name)),
      ];
    },
  };
}

function staysInScope(origin: Source, destination: string): boolean {
  return useRulesOf(origin).folderScope && folderOf(destination) === folderOf(origin.path);
}

/** Languages that share a lexicon may use one another's code, as C and C++ do. */
function isKin(a: Source, b: Source): boolean {
  return a.language.lexicon === b.language.lexicon;
}

/** A file that declares the name itself means its own, unless it also imports it. */
function usesOfName(source: Source, name: string): readonly Span[] {
  const { identifiers } = occurrencesOf(source, name);
  const declarations = identifiers.filter(({ role }) => role === 'declaration');
  const uses = identifiers.filter(({ role }) => role !== 'declaration');
  if (declarations.length === 0 || uses.some(({ role }) => role === 'import')) return uses;
  const hasOwn = declarations.some((each) => declarationNamedAt(source, each));
  return hasOwn ? [] : uses.filter(({ member, role }) => member || role === 'call');
}

/** The imports that name the file at `path`, which is in the language of `like`. */
function importsOf(source: Source, path: string, like: Source): Span[] {
  const module = moduleNameOf(path, useRulesOf(like));
  return wholeWords(source.text, module).filter(
    (word) => mayLeadTo(source, word, path, module) && (isRelative(source, word) || isInImport(source, word)),
  );
}

/** A relative path names its file outside an import too, as in `mock('./cart.js')`. */
function isRelative(source: Source, word: Span): boolean {
  return (
    /^\.\.?\//.test(quotedBefore(source, word) ?? '') && readSource(source).at(word.from)?.kind === 'string'
  );
}

/** The part of a quoted path that stands before a word. */
function quotedBefore({ text }: Source, { from }: Span): string | undefined {
  return /["']([\w@./-]*)$/.exec(text.slice(Math.max(0, from - 200), from))?.[1];
}

/** In a quoted path, the module must come last. A relative one must also lead to the file. */
function mayLeadTo(source: Source, { from, to }: Span, path: string, module: string): boolean {
  const { text, path: own } = source;
  const before = quotedBefore(source, { from, to });
  // Where a bare name means a package, every import is a quoted path.
  if (before === undefined) return !useRulesOf(source).barePackages || text[from - 1] === '/';
  const endsPath = /^(?:\/\w+(?=[."']))?(?:\.\w+)*\/?["']/.test(text.slice(to, to + 40));
  if (!endsPath || !/(?:^|[/.])$/.test(before)) return false;
  if (!before.startsWith('.')) return before !== '' || !useRulesOf(source).barePackages;
  const reached = pathFrom(own, before + module);
  return path.startsWith(`${reached}.`) || folderOf(path) === reached;
}
