// From a symbol's name to its declarations.
import { allDeclarations, declarationsAt, pathOf, type Declaration } from '../../syntax/code/declarations.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import { signatureOf } from '../../syntax/code/signature.ts';
import type { Analysis, Source } from '../../syntax/source.ts';
import { contains, type Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';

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
  for (const name of spellings(symbol.trim())) {
    const found = matching(source, name, scope);
    if (found.length > 0) return found;
  }
  // `show(int n)` picks an overload by how its parameters start.
  const [, name, parameters] = /^(.+?)(\(.*)\)$/s.exec(symbol.trim()) ?? [];
  if (!name) return [];
  const named = matching(source, name, scope);
  const holding = (text: string): Declaration[] =>
    named.filter((one) => squeeze(signatureOf(source, one)).includes(squeeze(text)));
  const exact = holding(`${parameters})`);
  return exact.length > 0 ? exact : holding(parameters!);
}

/** Every declaration of a plain name, at any depth. */
export function allNamed(source: Source, name: string, scope: Span): Declaration[] {
  const word = lastWord(name);
  return declaring(source, word).filter((one) => contains(scope, one) && !one.extends && !isConstructor(one));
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
      : squeeze(path).replace(/::|->|(?<=\w)[:#\\]/g, '.');
  const wanted = plain(name);
  const isFull = (path: readonly string[]): boolean => plain(path.join(separator ?? '.')) === wanted;
  const isSuffix = (path: readonly string[]): boolean =>
    separator
      ? path.some((_, i) => isFull(path.slice(i)))
      : `.${plain(path.join('.'))}`.endsWith(`.${wanted}`);

  const near = declaring(source, lastWord(name)).filter((one) => contains(scope, one));
  const tests: ((one: Declaration) => boolean)[] = [
    (one) => isFull(pathOf(one)) || isFull(outlinePath(one)),
    (one) => !one.extends && (isSuffix(pathOf(one)) || isSuffix(outlinePath(one))),
    (one) => one.extends !== undefined && (isSuffix([one.extends]) || isSuffix(outlinePath(one))),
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

/** The path by the names that an outline shows: `impl Display for Point.fmt`. */
function outlinePath(declaration: Declaration): string[] {
  const names: string[] = [];
  for (let one: Declaration | undefined = declaration; one; one = one.parent) names.unshift(one.name);
  return names;
}

/** Each declaration once, however often it was found. */
export function distinct(found: readonly Declaration[]): Declaration[] {
  return [...new Map(found.map((one) => [one.nameAt, one])).values()];
}
