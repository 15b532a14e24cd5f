// Tests by their titles. A title may hold dots and quotes, so a path is read from its end, one known title at a time.
import { isTest } from '../../syntax/code/captures.ts';
import type { Declaration } from '../../syntax/code/declarations.ts';

const SEPARATOR = /(?: ?[>›] ?|\.| |(?<=\w))$/;

export function isInTest(declaration: Declaration | undefined): boolean {
  return declaration !== undefined && (isTest(declaration) || isInTest(declaration.parent));
}

/** Whether a path names a declaration from the top of the file, by the end of its path only, or not at all. */
export function titleMatch(path: string, { name, parent }: Declaration): 'full' | 'suffix' | undefined {
  const escaped = name.replace(/["']/g, '\\$&');
  const spellings = [name, escaped, name.replace(/^(?:\w+::)+(?=\w+$)/, '')].flatMap((title) => [
    `"${title}"`,
    `'${title}'`,
    `\`${title}\``,
    title,
  ]);
  const spelling = spellings.find((title) => path.endsWith(title));
  if (spelling === undefined) return undefined;
  const rest = path.slice(0, -spelling.length);
  if (rest === '') return parent ? 'suffix' : 'full';
  const separator = SEPARATOR.exec(rest)?.[0];
  // RSpec joins `Cart` and `#total` with nothing between them.
  if (!parent || separator === undefined || (separator === '' && !/^[#.]/.test(name))) return undefined;
  return titleMatch(rest.slice(0, rest.length - separator.length), parent);
}
