// Spells YAML scalars so that readers of versions 1.1 and 1.2 both get the value back, type included.
import type { Scalar } from '../../syntax/data/node.ts';

const WORDS = /^(?:y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(?:inf|nan))$/i;
const NUMBER =
  /^[-+]?(?:0[xob][\da-f_]+|(?:\d[\d_]*(?::[0-5]?\d)*(?:\.[\d_]*)?|\.[\d_]*)(?:e[-+]?\d+)?|e[-+]?\d+)$/i;
const DATE = /^\d{4}-\d\d?-\d\d?(?:[Tt ]\s*\d\d?:\d\d?:\d\d?\S*(?: +\S+)?)?$/;
const MISREAD = /^[\s,[\]{}#&*!|>'"%@`]|^[-?:](?:\s|$)|^(?:---|\.\.\.)|:(?:\s|$)|\s#|\s$|[\t\n]/;
/** Characters that must be escaped, and so need double quotes. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;

export interface Surroundings {
  readonly flow: boolean;
  /** The text whose quoting is to be followed: the old value, or a neighbour. */
  readonly like?: string;
  /** The file's quote, for a string that needs one. */
  readonly quote: string;
}

export function spellScalar(value: Scalar, { flow, like = '', quote }: Surroundings): string {
  // Version 1.1 takes `1e+21` for a string.
  if (typeof value === 'number') return String(value).replace(/^(-?\d+)e/, '$1.0e');
  if (typeof value !== 'string') return String(value);
  const quoted = like[0] === '"' || like[0] === "'";
  const printable = !UNPRINTABLE.test(value);
  const typed = WORDS.test(value) || NUMBER.test(value) || (DATE.test(value) && !DATE.test(like));
  const breaks = value === '' || MISREAD.test(value) || (flow && /[,[\]{}?]|^:/.test(value));
  if (!quoted && printable && !typed && !breaks) return value;
  if ((quoted ? like[0] : quote) === "'" && printable && !value.includes('\n'))
    return `'${value.replaceAll("'", "''")}'`;
  return JSON.stringify(value).replace(
    new RegExp(UNPRINTABLE, 'gu'),
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A string as a block scalar's header and lines, if one can hold it. `like` is the old header. */
export function spellBlockScalar(value: string, like: string): { header: string; body: string } | undefined {
  const body = value.endsWith('\n') ? value.slice(0, -1) : value;
  if (UNPRINTABLE.test(value) || /^\s|^$|\n$|\n[ \t]+$/.test(body)) return undefined;
  const style = like[0] === '>' && !body.includes('\n') ? '>' : '|';
  return { header: style + (body === value ? '-' : ''), body };
}
