// Picks overloads by their parameters. A type matches whole or not at all: `String` is no `StringBuilder`.
import { withoutTypeArguments } from '../../syntax/code/captures.ts';
import type { Declaration } from '../../syntax/code/declarations.ts';
import { headOf } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize, tokensIn, type Token } from '../../syntax/tokens.ts';

/** Enough of a declaration to hold its parameters. */
const HEADER_CHARACTERS = 4000;

/** A parameter's tokens, without its annotations and its default. */
type Parameter = readonly string[];

interface Declared {
  readonly whole: Parameter;
  readonly type: Parameter;
  /** Its name, and the label that a caller gives it. */
  readonly names: readonly string[];
}

/** The declarations with the parameters in `list`, such as `(int, String s)`. A whole list wins over the start of one. */
export function withParameters(source: Source, named: readonly Declaration[], list: string): Declaration[] {
  const labelled = /^\((?:\w+:)+\)$/.test(list);
  const wanted = labelled
    ? list.match(/\w+/g)!.map((label) => [label])
    : (parametersIn(source, tokenize(list, source.language)) ?? []);
  const overloads = named.map((declaration) => ({ declaration, has: parametersOf(source, declaration) }));
  const tests = labelled ? [isLabel] : [isExactly, isLoosely];
  for (const whole of [true, false]) {
    for (const test of tests) {
      const found = overloads.filter(
        ({ has }) =>
          has &&
          (!whole || has.length === wanted.length) &&
          wanted.every((one, i) => has[i] && test(source, one, has[i])),
      );
      if (found.length > 0) return found.map(({ declaration }) => declaration);
    }
  }
  return [];
}

/** Whether a name such as `put(String)` lists only the first of a declaration's parameters. */
export function listsOnlySome(source: Source, declaration: Declaration, symbol: string): boolean {
  const list = /(?<=.)\(.+\)$/s.exec(symbol)?.[0];
  // Swift's `put(_:to:)` lists labels, with no commas.
  if (!list || list.endsWith(':)') || !symbol.slice(0, -list.length).trimEnd().endsWith(declaration.name))
    return false;
  const listed = parametersIn(source, tokenize(list, source.language))?.length ?? 0;
  return listed < (parametersOf(source, declaration)?.length ?? 0);
}

/** How many parameters stand in the brackets right after a declaration's name. */
export function parameterCount(source: Source, declaration: Declaration): number {
  const hasList = /^ *\(/.test(
    source.text.slice(declaration.nameAt + declaration.name.length, declaration.to),
  );
  return (hasList && parametersOf(source, declaration)?.length) || 0;
}

function parametersOf(source: Source, { nameAt, name, to, body }: Declaration): Declared[] | undefined {
  const end = Math.min(body?.from ?? to, nameAt + HEADER_CHARACTERS);
  const tokens = tokensIn(source, { from: nameAt, to: end });
  // The first brackets of `operator()(int a)` are its name.
  const start = name.endsWith('()') ? tokens.findIndex(({ text }) => text === ')') + 1 : 0;
  const parameters = parametersIn(source, tokens.slice(start));
  return parameters?.map((whole, i) => ({ whole, ...typeAndNames(source, parameters, i) }));
}

/** The items of the first `( … )` among some tokens. */
function parametersIn(source: Source, tokens: readonly Token[]): Parameter[] | undefined {
  const opener = tokens.findIndex(({ text }) => text === '(');
  if (opener < 0) return undefined;
  const items: Token[][] = [[]];
  let depth = 0;
  let angles = 0;
  let inDefault = false;
  for (const token of tokens.slice(opener + 1)) {
    depth += Number(token.kind === 'open') - Number(token.kind === 'close');
    if (depth < 0) break;
    if (!inDefault && /^(?:<|>+)$/.test(token.text)) angles += token.text === '<' ? 1 : -token.text.length;
    const outside = depth === 0 && angles <= 0;
    if (outside && token.text === ',') items.push([]);
    else if (outside && token.text === '=') inDefault = true;
    else if (!inDefault && token.kind !== 'comment') items.at(-1)!.push(token);
    if (items.at(-1)!.length === 0) inDefault = false;
  }
  return items.filter((item) => item.length > 0).map((item) => withoutAnnotations(source, item));
}

function withoutAnnotations(source: Source, tokens: readonly Token[]): Parameter {
  const spaced = tokens
    .map((token, i) => (token.from > (tokens[i - 1]?.to ?? Infinity) ? ' ' : '') + token.text)
    .join('');
  const start = headOf(source, spaced).findLast(({ kind }) => kind === 'decorator')?.to ?? 0;
  return tokenize(spaced.slice(start), source.language).map(({ text }) => text);
}

const isWord = (token: string | undefined): boolean => /^[\p{L}_$]/u.test(token ?? '');

function typeAndNames(source: Source, all: readonly Parameter[], index: number): Omit<Declared, 'whole'> {
  const { nameFirst, typeWords, parameterModifiers } = outlineRulesOf(source)!;
  const whole = all[index]!;
  const colon = whole.indexOf(':');
  if (colon >= 0) return { names: whole.slice(0, colon), type: whole.slice(colon + 1) };
  if (nameFirst) {
    // In `a, b int` both have that type. If none has a second part, none has a name.
    const typed = all.slice(index).find((one) => one.length > 1 && isWord(one[0]) && one[1] !== '.');
    return typed ? { names: [whole[0]!], type: typed.slice(1) } : { names: [], type: whole };
  }
  // The name may stand before the brackets of an array: `int a[]`.
  const array = whole.findIndex((token, i) => token === '[' && whole.slice(i).every((rest) => !isWord(rest)));
  const last = (array < 0 ? whole.length : array) - 1;
  const before = whole.slice(0, last).filter((token) => !parameterModifiers.has(token));
  const named =
    isWord(whole[last]) &&
    !typeWords.has(whole[last]!) &&
    before.length > 0 &&
    !/^(?:\.|::)$/.test(whole[last - 1]!);
  return named ? { names: [whole[last]!], type: whole.toSpliced(last, 1) } : { names: [], type: whole };
}

const joined = (tokens: Parameter): string => tokens.join(' ').replace(/ ?([^\p{L}\p{N}_$ ]) ?/gu, '$1');

function isLabel(_source: Source, [label]: Parameter, { names }: Declared): boolean {
  return names[0] === label;
}

function isExactly(_source: Source, wanted: Parameter, { whole, type }: Declared): boolean {
  return joined(wanted) === joined(whole) || joined(wanted) === joined(type);
}

/** The same type, but for modifiers, a reference, a qualifier or type arguments that one side leaves out. Or the name. */
function isLoosely(source: Source, wanted: Parameter, { type, names }: Declared): boolean {
  if (wanted.length === 1 && names.includes(wanted[0]!)) return true;
  const { parameterModifiers } = outlineRulesOf(source)!;
  const plain = (tokens: Parameter): string =>
    joined(tokens.filter((token) => !parameterModifiers.has(token)));
  const own = plain(type);
  const forms = [own, withoutTypeArguments(own)].flatMap((form) => [form, form.replace(/^&|(?<!&)&$/, '')]);
  const unqualified = (form: string): string => form.replace(/\w+(?:\.(?!\.)|::|\\)/g, '');
  const unnamed = typeAndNames(source, [wanted], 0).type;
  return [plain(wanted), plain(unnamed)].some((given) =>
    forms.some((form) => form === given || unqualified(form) === given || form === unqualified(given)),
  );
}
