// From a symbol's name to its declarations.
import { isTest, withoutTypeArguments } from '../../syntax/code/captures.ts';
import { allDeclarations, declarationsAt, type Declaration } from '../../syntax/code/declarations.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import { signatureOf } from '../../syntax/code/signature.ts';
import type { Analysis, Source } from '../../syntax/source.ts';
import { limits } from '../../text/limits.ts';
import { contains, type Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { withParameters } from './parameters.ts';
import { chainOf, otherPaths, outlinePath, usualPaths, type Path } from './paths.ts';
import { isInTest, titleMatch } from './titles.ts';

/** Past this many occurrences looked up in one source, indexing all its declarations is cheaper. */
const PROBES_PER_CHARACTER = 1 / 400;
/** Each search of the text counts as this share of the budget. */
const SEARCH_SHARE = 1 / 50;

const LAST_WORD = /([\p{L}\p{N}_]+)[^\p{L}\p{N}_.:>#]*$/u;

/** The last identifier of a name or path, which its declaration must hold: `c` for `A::b.c`. An operator has none. */
export function lastWord(name: string): string {
  return LAST_WORD.exec(name.slice(-200))?.[1] ?? '';
}

const probing: Analysis<{ left: number }> = { compute: () => ({ left: 1 }) };

const byLastWord: Analysis<Map<string, Declaration[]>> = {
  compute(source) {
    const index = new Map<string, Declaration[]>();
    for (const declaration of allDeclarations(source)) addTo(index, lastWord(declaration.name), declaration);
    return index;
  },
};

/** The declarations whose name ends in a word. It looks where the word is written, and not at the whole tree. */
function declaring(source: Source, word: string): readonly Declaration[] {
  const { text } = source;
  if (text.length > limits.treeCharacters) return [];
  const budget = source.get(probing);
  const offsets: number[] = [];
  budget.left -= word ? SEARCH_SHARE : 1;
  for (let at = -1; budget.left > 0 && (at = text.indexOf(word, at + 1)) >= 0;) {
    if (/\w/.test(text[at - 1] ?? '') || /\w/.test(text[at + word.length] ?? '')) continue;
    offsets.push(at);
    budget.left -= 1 / (20 + text.length * PROBES_PER_CHARACTER);
  }
  if (budget.left <= 0) return source.get(byLastWord).get(word) ?? [];
  const found = offsets
    .flatMap((at) => declarationsAt(source, at))
    .filter(({ name }) => lastWord(name) === word);
  return distinct(found).sort((a, b) => a.from - b.from);
}

/** The declarations that a name means. A full path wins over a suffix. */
export function lookUp(source: Source, symbol: string, scope: Span): Declaration[] {
  const given = symbol.trim();
  const found = asWritten(source, given, scope);
  if (found.length > 0 || !outlineRulesOf(source)) return found;
  return firstFound([
    () => asSpelt(source, given, scope),
    () => afterWords(source, given, scope),
    () => bySignature(source, given, scope),
  ]);
}

function firstFound(searches: readonly (() => Declaration[])[]): Declaration[] {
  for (const search of searches) {
    const found = search();
    if (found.length > 0) return found;
  }
  return [];
}

/** By a path of names or titles. A test loses to a declaration only if the path is all of that one's. */
function asWritten(source: Source, path: string, scope: Span): Declaration[] {
  const declared = firstFound([...spellings(path)].map((name) => () => matching(source, name, scope)));
  if (declared.some((one) => !isInTest(one) && outlinePath(one).join('.') === path)) return declared;
  const titled = byTitle(source, path, scope);
  if (titled.length === 0) return declared;
  const tests = titled.filter(isTest);
  return distinct([...(declared.length > 0 ? declared : titled), ...tests]).sort((a, b) => a.from - b.from);
}

function byTitle(source: Source, path: string, scope: Span): Declaration[] {
  const spaced = path.replace(/\s+/g, ' ');
  const near = declaring(source, lastWord(spaced)).filter((one) => contains(scope, one) && isInTest(one));
  const matched = (how: string) => (): Declaration[] => near.filter((one) => titleMatch(spaced, one) === how);
  return firstFound([matched('full'), matched('suffix')]);
}

/** As the language spells it, with type arguments and parameters: `<P as From<u8>>::from`, `A.put(int)`. */
function asSpelt(source: Source, symbol: string, scope: Span): Declaration[] {
  let spelt = symbol;
  for (const { regex, replacement } of outlineRulesOf(source)!.aliases)
    spelt = spelt.replace(regex, replacement);
  const named = (name: string): Declaration[] => {
    const plain = withoutTypeArguments(name);
    const found = firstFound([...spellings(plain)].map((one) => () => matching(source, one, scope)));
    return withTypeArguments(source, found, name);
  };
  const [, name, parameters, last] = /^(.+?(?:\(\))?)\s*(\(.*\))(?: *(\w+))?$/s.exec(spelt) ?? [];
  if (!name) return named(spelt);
  // With parameters, a type's name means its constructors.
  const callable = (): Declaration[] => [
    ...named(name),
    ...named(`${name}.${lastWord(name)}`).filter(isConstructor),
  ];
  const endsRight = (one: Declaration): boolean =>
    !last || signatureOf(source, one).split(')').at(-1)!.split(/\W+/).includes(last);
  return firstFound([
    () => named(spelt),
    () => withParameters(source, distinct(callable()), parameters!).filter(endsRight),
  ]);
}

/** The declarations that have a name's type arguments in their own header, or in one around them. */
function withTypeArguments(source: Source, found: readonly Declaration[], name: string): Declaration[] {
  const wanted = name.match(/\w+ ?<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>/g)?.map(squeeze) ?? [];
  const headers = (one: Declaration): string =>
    chainOf(one)
      .map((link) => signatureOf(source, link))
      .join('\n');
  const withoutBounds = (header: string): string =>
    header.replace(/(?<=[<,] ?'?\w+)(?: ?:(?!:)| extends )[^,<>]*(?:<[^<>]*>)?/g, '');
  const holding = (read: (header: string) => string) => (): Declaration[] =>
    found.filter((one) => wanted.every((part) => squeeze(read(headers(one))).includes(part)));
  return firstFound([holding(String), holding(withoutBounds)]);
}

/** With its kind or the words of its header before its name: `test adds`, `pub fn run`, `Cart.get size`. */
function afterWords(source: Source, symbol: string, scope: Span): Declaration[] {
  const searches = [1, 2, 3].map((count) => (): Declaration[] => {
    const [, path = '', words, name] =
      new RegExp(`^([\\w.]+\\.)?((?:\\w+ ){${count}})(.+)$`, 's').exec(symbol) ?? [];
    if (!name) return [];
    const says = (one: Declaration): boolean => {
      const own = [one.kind, ...source.text.slice(one.from, one.nameAt).split(/\W+/)];
      return words!
        .trim()
        .split(' ')
        .every((word) => own.includes(word));
    };
    return [
      ...byTitle(source, path + name, scope).filter(isTest),
      ...asSpelt(source, path + name, scope),
    ].filter(says);
  });
  return firstFound(searches);
}

/** By the line that an outline prints for it. */
function bySignature(source: Source, symbol: string, scope: Span): Declaration[] {
  if (!/[\s(]/.test(symbol)) return [];
  const wanted = squeeze(symbol);
  return allDeclarations(source).filter(
    (one) =>
      contains(scope, one) &&
      symbol.includes(lastWord(one.name)) &&
      squeeze(signatureOf(source, one)) === wanted,
  );
}

/** Every declaration of a plain name, at any depth. */
export function allNamed(source: Source, name: string, scope: Span): Declaration[] {
  const word = lastWord(name);
  return declaring(source, word).filter(
    (one) => contains(scope, one) && !one.extends && !isConstructor(one) && !isTest(one),
  );
}

/** The name as given, then without the marks that other notations add. */
function spellings(name: string): Set<string> {
  return new Set([
    name,
    name.replace(/(?<=\w)#/, '.#'),
    name.replace(/^\(\*?(\w+)\)/, '$1').replace(/(^|[.:>])[$#](?=\w)|^::/g, '$1'),
    name.replace(/(\w+)$/, '$$$1'),
  ]);
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}

function matching(source: Source, name: string, scope: Span): Declaration[] {
  const separator = outlineRulesOf(source)?.separator;
  const plain = (path: string): string =>
    separator
      ? path.replace(/\s*([,>+~:])\s*/g, '$1').replace(/\s+/g, ' ')
      : squeeze(path)
          .replaceAll('`', '')
          .replace(/::|->|(?<=\w)[:#\\]/g, '.');
  const wanted = plain(name);
  const isFull = (path: Path): boolean => plain(path.join(separator ?? '.')) === wanted;
  const isSuffix = (path: Path): boolean =>
    separator
      ? path.some((_, i) => isFull(path.slice(i)))
      : `.${plain(path.join('.'))}`.endsWith(`.${wanted}`);

  const near = declaring(source, lastWord(name)).filter((one) => contains(scope, one) && !isTest(one));
  const tests: ((one: Declaration) => boolean)[] = [
    (one) => usualPaths(one).some(isFull),
    (one) => !one.extends && usualPaths(one).some(isSuffix),
    (one) => one.extends !== undefined && (isSuffix([one.extends]) || isSuffix(outlinePath(one))),
    (one) => otherPaths(source, one).some(isFull),
    (one) => otherPaths(source, one).some(isSuffix),
  ];
  for (const test of tests) {
    const found = near.filter(test);
    // A class's name means the class, and not its constructors too.
    const nameOffsets = new Set(found.map(({ nameAt }) => nameAt));
    if (found.length > 0)
      return found.filter((one) => !(isConstructor(one) && nameOffsets.has(one.parent!.nameAt)));
  }
  return [];
}

function isConstructor({ name, kind, parent }: Declaration): boolean {
  return (kind === 'constructor' || kind === 'method') && name === parent?.name;
}

/** Each declaration once, however often it was found. */
export function distinct(found: readonly Declaration[]): Declaration[] {
  return [...new Map(found.map((one) => [one.nameAt, one])).values()];
}
