// From a symbol as a target spells it to the identifier that its uses spell.
import { outlineRulesOf } from '../code/rules.ts';
import type { Source } from '../source.ts';
import { useRulesOf } from './rules.ts';

const QUALIFIER = /^.*(?:\.|::|->|(?<=\w)[:#\\])(?=.)/s;
const PARAMETERS = /(?<=.)\([^()]*\)$/s;

/** `Set` for `Context.Set`, and `show` for `View::show(int)`. */
export function identifierOf(source: Source, symbol: string): string {
  const path = symbol.trim().replace(PARAMETERS, '');
  // Where a path has a separator of its own, a dot or a colon may be part of a name.
  const separator = outlineRulesOf(source)?.separator;
  const name = separator && !isPlainPath(path) ? lastStep(path, separator) : path.replace(QUALIFIER, '');
  return name.replace(useRulesOf(source).sigil, '');
}

function isPlainPath(path: string): boolean {
  return /^\w+(?:\.\w+)+$/.test(path);
}

/** A selector's mark is no part of its name: `card` for `.card`. */
function lastStep(path: string, separator: string): string {
  return path.split(` ${separator} `).at(-1)!.replace(/^[.#]/, '');
}
