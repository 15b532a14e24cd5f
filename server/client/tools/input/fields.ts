// A model's arguments under the protocol's names and types. No field that holds anything is dropped.
import { isTooDeep, TOO_DEEP } from '../../../protocol/depth.ts';
import { fieldsHolding } from '../../../protocol/fields.ts';
import { malformed } from '../result.ts';

export type Fields = Record<string, unknown>;

/** Those of several words, which a model may spell in snake case. */
const TEXTS = fieldsHolding('text', 'name', 'word', 'path').filter((name) => /[A-Z]/.test(name));
const BOOLEANS = [
  ...fieldsHolding('switch'),
  ...[
    'dryRun',
    'rebase',
    'sequential',
    'force',
    'changes',
    'history',
    'diagnostics',
    'undo',
    'files',
    'ignoreCase',
  ],
];
const NUMBERS = [...fieldsHolding('number'), 'depth', 'budget', 'limit', 'context', 'offset', 'insertLine'];
const STRUCTURES = [
  ...fieldsHolding('json', 'row', 'cells', 'names', 'lines', 'range'),
  'edits',
  'operation',
];

/** Keyed by a name in lower case and without `_` or `-`, so that `old_string` and `oldString` are one. */
const NAMES = new Map<string, string>([
  ...[...TEXTS, ...BOOLEANS, ...NUMBERS, ...STRUCTURES].map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    filepath: 'path',
    file: 'path',
    oldstring: 'oldText',
    oldstr: 'oldText',
    newstring: 'newText',
    newstr: 'newText',
    inserttext: 'newText',
    filetext: 'create',
    replaceall: 'all',
    allowmultiple: 'all',
    expectedreplacements: 'count',
    instruction: 'label',
    viewrange: 'lines',
    diff: 'patch',
  }),
]);

export function protocolName(given: string): string {
  return NAMES.get(given.toLowerCase().replace(/[_-]/g, '')) ?? given;
}

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An object, which may come as JSON text. `what` names it in an error. */
export function objectOf(given: unknown, what = 'The arguments'): Fields {
  const value = typeof given === 'string' ? parsed(given.trim() || '{}', what) : (given ?? {});
  if (!isObject(value)) throw malformed(`${what} must be an object.`);
  if (isTooDeep(value)) throw malformed(TOO_DEEP);
  return value;
}

/** What a host adds to every tool's schema for its own use, and then passes on. This one is Gemini CLI's. */
const HOST_FIELDS = ['wait_for_previous'];

/** A call's arguments, without its host's own fields. */
export function argumentsOf(input: unknown): Fields {
  return Object.fromEntries(Object.entries(objectOf(input)).filter(([key]) => !HOST_FIELDS.includes(key)));
}

function parsed(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const field = [...text.matchAll(/[{,]\s*"(\w{1,40})"\s*:/g)].at(-1)?.[1];
    const fault = /[\]}]\s*$/.test(text)
      ? (error as Error).message
      : `it stops in "${field ?? text.slice(0, 20)}"`;
    throw malformed(`${what}: the JSON is cut off or not valid (${fault}). Send all of the call again.`);
  }
}

/** Renames and retypes the fields that it knows, and leaves out those that are `null`, but for `value`. */
export function fieldsOf(given: Fields): Fields {
  const fields = new Map<string, { key: string; value: unknown }>();
  for (const [key, raw] of Object.entries(given)) {
    const name = protocolName(key);
    if (raw === undefined || (raw === null && name !== 'value')) continue;
    const value = typed(name, raw, key);
    const twin = fields.get(name);
    if (twin && twin.value !== value)
      throw malformed(`"${twin.key}" and "${key}" mean the same, and differ. Send one of them.`);
    fields.set(name, { key, value });
  }
  return Object.fromEntries([...fields].map(([name, { value }]) => [name, value]));
}

function typed(name: string, value: unknown, key: string): unknown {
  if (BOOLEANS.includes(name)) return booleanOf(value);
  if (NUMBERS.includes(name)) return numberOf(value);
  if (!STRUCTURES.includes(name)) return value;
  const structure = typeof value === 'string' && /^\s*[[{]/.test(value) ? parsed(value, `"${key}"`) : value;
  if (name === 'lines') return linesOf(structure);
  if (name === 'row' || name === 'document') return numberOf(structure);
  return ['within', 'outside', 'from'].includes(name) && isObject(structure)
    ? fieldsOf(structure)
    : structure;
}

export function booleanOf(value: unknown): unknown {
  return typeof value === 'string' && /^\s*(true|false)\s*$/i.test(value) ? /true/i.test(value) : value;
}

function numberOf(value: unknown): unknown {
  return typeof value === 'string' && /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
}

/** `[3, 7]`, `"3-7"`, `[3]` or `3`. */
function linesOf(value: unknown): unknown {
  const span =
    typeof value === 'string' ? /^\s*(\d+)\s*[-,:]\s*(-?\d+)\s*$/.exec(value)?.slice(1) : undefined;
  const numbers = (span ?? [value].flat()).map(numberOf);
  return numbers.length === 1 && typeof numbers[0] === 'number' ? [numbers[0], numbers[0]] : numbers;
}

/** Refuses, as the model spelt them, the fields that hold something and whose protocol name is not `known`. */
export function checkKnown(given: Fields, known: readonly string[], where = ''): void {
  const unknown = Object.keys(given).filter(
    (key) => given[key] != null && !known.includes(protocolName(key)),
  );
  if (unknown.length === 0) return;
  const names = unknown.slice(0, 5).map((key) => JSON.stringify(key.slice(0, 60)));
  throw malformed(`Unknown field ${names.join(', ')}${where}. Nothing was done.`);
}

/** A text that the call cannot do without. `shown` is its name in the caller's shape. */
export function required(value: unknown, shown: string): string {
  if (typeof value === 'string') return value;
  throw malformed(`"${shown}" ${value === undefined ? 'is missing' : 'must be a string'}. Nothing was done.`);
}
