// Spells TOML keys, values and whole tables.
import type { Style } from '../../syntax/data/node.ts';
import { parseData } from '../../syntax/data/tree.ts';
import type { NewValue } from './values.ts';

const NEEDS_ESCAPE = /(?![\t\n])\p{Cc}/u;

export function spellKey(name: string, old = ''): string {
  return /^[\w-]+$/.test(name) && !/^["']/.test(old) ? name : spellString(name, old.slice(0, 1));
}

function spellString(value: string, like: string): string {
  const literal = like[0] === "'" && !NEEDS_ESCAPE.test(value);
  const basic = JSON.stringify(value).replaceAll('\x7f', '\\u007F');
  if (!/^(?:"""|''')/.test(like)) return literal && !/['\n]/.test(value) ? `'${value}'` : basic;
  // A newline right after the opening quotes is no part of the value.
  const lead = like[3] === '\n' || value.startsWith('\n') ? '\n' : '';
  if (literal && !/'''|'$/.test(value)) return `'''${lead}${value}'''`;
  const body = basic.slice(1, -1).replace(/\\./g, (escape) => (escape === '\\n' ? '\n' : escape));
  return `"""${lead}${body}"""`;
}

function isDate(value: string): boolean {
  if (!/^\d[\d:.TZ +-]*$/i.test(value)) return false;
  const node = parseData('toml', `a = ${value}`).roots[0]?.children[0];
  return node?.style === 'date' && node.value === value;
}

/** `like` and `style` are those of the value it replaces, so that a date stays a date and a float a float. */
export function spellValue(shape: NewValue, like = '', style?: Style): string {
  const { raw, value, kind, children } = shape;
  if (raw !== undefined) return raw;
  if (kind === 'array') return `[${children.map((item) => spellValue(item)).join(', ')}]`;
  if (kind === 'object')
    return children[0] ? `{ ${children.map((child) => spellEntry(child)).join(', ')} }` : '{}';
  if (typeof value === 'string') return style === 'date' && isDate(value) ? value : spellString(value, like);
  const float = typeof value === 'number' && (style === 'float' || Math.abs(value) >= 2 ** 63);
  return float && /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value);
}

export const spellKeys = (keys: readonly string[]): string => keys.map((key) => spellKey(key)).join('.');

export function spellEntry(
  shape: NewValue,
  prefix: readonly string[] = [],
  equals = (key: string): string => `${key} = `,
): string {
  return equals(spellKeys([...prefix, shape.key!])) + spellValue(shape);
}

/** Whether a value can be written under headers. */
export function isTabular({ raw, kind, children }: NewValue): boolean {
  if (raw !== undefined) return false;
  return (
    kind === 'object' ||
    (kind === 'array' && children.length > 0 && children.every((item) => item.kind === 'object'))
  );
}

export function spellTables(header: readonly string[], shape: NewValue, listed = false): string {
  if (shape.underHeader) return shape.underHeader(header);
  if (shape.kind === 'array')
    return shape.children.map((item) => spellTables(header, item, true)).join('\n\n');
  const lines = shape.children
    .filter((child) => !isTabular(child))
    .map((child) => spellEntry(child) + (child.comment ?? ''));
  const tables = shape.children.filter(isTabular).map((child) => spellTables([...header, child.key!], child));
  const own = [listed ? `[[${spellKeys(header)}]]` : `[${spellKeys(header)}]`, ...lines].join('\n');
  // A table that holds only tables is implied by their headers.
  return (listed || lines.length > 0 || tables.length === 0 ? [own, ...tables] : tables).join('\n\n');
}
