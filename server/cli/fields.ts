// Turns the texts of flags and arguments into the fields of a request. The daemon judges what they mean.
import { existsSync } from 'node:fs';
import type { Given, Invocation } from './arguments.ts';
import { commands } from './commands.ts';
import { everywhere } from './flags.ts';
import { readText } from './input.ts';
import { UsageError } from './usage.ts';

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The command's own fields: all but those of the flags that hold everywhere. */
export async function fieldsOf({ command, operands, given }: Invocation): Promise<Fields> {
  const fields: Fields = {};
  const inner: { within?: Fields; from?: Fields } = {};
  const inTable = command === 'table' || given.some(({ flag }) => flag.name === 'table');
  for (const each of given.filter(({ flag }) => !everywhere.includes(flag))) {
    const { field, under, kind } = each.flag;
    const holder = under ? (inner[under] ??= {}) : fields;
    const text = await textOf(each);
    holder[field] = kind === 'value' && inTable ? text : convert(each, text, holder[field]);
  }
  if (inner.within && fields.within !== undefined)
    throw new UsageError('--within cannot go with a --within-… flag.');
  addOperands(fields, command ? commands[command].takes : [], operands);
  return { ...fields, ...inner };
}

function addOperands(fields: Fields, takes: readonly string[], operands: readonly string[]): void {
  const takesMany = takes.at(-1)?.includes('...');
  if (operands.length > takes.length && !takesMany) {
    const advice = takes[0]?.startsWith('path') ? ' Quote a text with spaces.' : '';
    throw new UsageError(`"${operands[takes.length]}" is one argument too many.${advice}`);
  }
  for (const [i, taken] of takes.entries()) {
    const field = taken.replace(/[.?]+$/, '');
    if (i < operands.length && field in fields)
      throw new UsageError(`The ${field} is given twice: as "${operands[i]}", and by --${field}.`);
    if (i < operands.length) fields[field] = operands.length > takes.length ? operands.slice(i) : operands[i];
    if (field === taken && !(field in fields)) throw new UsageError(`${field.toUpperCase()} is missing.`);
  }
}

async function textOf({ flag, text, inFile }: Given): Promise<string> {
  if (!inFile) return text;
  const keyed = flag.kind === 'cells' || flag.kind === 'row';
  const start = keyed && !existsSync(text) ? text.indexOf('=') + 1 : 0;
  const whole = text.slice(0, start) + (await readText(text.slice(start)));
  return flag.kind === 'text' || flag.kind === 'value' ? whole : whole.replace(/\r?\n$/, '');
}

function convert({ flag }: Given, text: string, earlier: unknown): unknown {
  const wrong = (example: string): never => {
    throw new UsageError(`--${flag.name} takes ${example}, and got ${JSON.stringify(text.slice(0, 60))}.`);
  };
  switch (flag.kind) {
    case 'switch':
      return true;
    case 'names':
    case 'words':
      return [...((earlier as string[] | undefined) ?? []), text];
    case 'number':
      return /^\d*\.?\d+$/.test(text) ? Number(text) : wrong('a number');
    case 'lines':
      return linesOf(text) ?? wrong('3 or 3-7');
    case 'range':
      return rangeOf(text) ?? wrong('0:4-0:9');
    case 'row':
    case 'cells':
      if (isRowNumber(flag, text, earlier)) return Number(text);
      return joined(flag.name, earlier ?? {}, cellsOf(text) ?? wrong(`${flag.takes} or a JSON object`));
    case 'value':
      return valueOf(text);
    case 'json':
      return parseJson(
        text,
        `--${flag.name}${flag.name === 'within' ? ' (unlike --within-symbol NAME)' : ''}`,
      );
    default:
      return text;
  }
}

function isRowNumber({ kind }: Given['flag'], text: string, earlier: unknown): boolean {
  return kind === 'row' && earlier === undefined && /^\d+$/.test(text);
}

function linesOf(text: string): [number, number] | undefined {
  const match = /^(\d+)(?:(?:[-,: ]|\.\.)(\d+))?$/.exec(text);
  return match ? [Number(match[1]), Number(match[2] ?? match[1])] : undefined;
}

function rangeOf(text: string): Fields | undefined {
  const numbers = /^(\d+):(\d+)-(\d+):(\d+)$/.exec(text)?.slice(1).map(Number);
  return (
    numbers && {
      start: { line: numbers[0], character: numbers[1] },
      end: { line: numbers[2], character: numbers[3] },
    }
  );
}

function cellsOf(text: string): Fields | undefined {
  const object = jsonOrNothing(text);
  if (isFields(object)) return withExactNumbers(object, text);
  const split = text.indexOf('=');
  return split < 0 || text.startsWith('{"') ? undefined : { [text.slice(0, split)]: text.slice(split + 1) };
}

function joined(name: string, earlier: unknown, cells: Fields): Fields {
  if (!isFields(earlier)) throw new UsageError(`--${name} takes a number or cells, not both.`);
  const repeated = Object.keys(cells).find((key) => Object.hasOwn(earlier, key));
  if (repeated !== undefined) throw new UsageError(`--${name} names "${repeated}" twice.`);
  return { ...earlier, ...cells };
}

function valueOf(text: string): unknown {
  const value = jsonOrNothing(text);
  const typed = text.trim();
  // A version such as 1.10 is also a JSON number, and another one than was meant.
  if (typeof value === 'number' && String(value) !== typed)
    throw new UsageError(
      `--value ${typed} would be written as ${value}. For text, use --string ${typed}; for the number as typed, --new ${typed}.`,
    );
  if (value !== undefined) return withExactNumbers(value, text);
  if (/^[[{]\s*"/.test(typed))
    throw new UsageError('--value starts like JSON, but does not parse. If it is text, use --string.');
  return text;
}

/** JSON.parse rounds a long integer in silence. */
function withExactNumbers<T>(value: T, json: string): T {
  for (const [, digits] of json.replace(/\\./g, '').matchAll(/"[^"]*"|(?<![\d.])(\d{16,})(?![\d.eE])/g))
    if (digits && String(Number(digits)) !== digits)
      throw new UsageError(
        `JSON would round the number ${digits}. Quote it, or write it as source text with --new or "newText".`,
      );
  return value;
}

function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseJson(text: string, what: string): unknown {
  try {
    return withExactNumbers(JSON.parse(text), text);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${what} must be JSON: ${(error as Error).message}.`);
  }
}
