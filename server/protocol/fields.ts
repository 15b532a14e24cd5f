// The fields of the schema in `targets.ts` as plain data, for the fronts, which do not load zod.
// A field that the schema gains fails to compile until it has a row here.
import type { Edit, Target } from './targets.ts';

/** What a field holds. `text` is verbatim, a `name` is one line, and a `word` is short and never read from a file. */
export type Holds =
  | 'switch'
  | 'text'
  | 'name'
  | 'names'
  | 'word'
  | 'path'
  | 'number'
  | 'lines'
  | 'range'
  | 'cells'
  | 'row'
  | 'value'
  | 'json';

export interface FieldRow {
  readonly holds: Holds;
  /** Its command-line flag, and what the help calls the value. */
  readonly usage: string;
  readonly help: string;
  /** Set if the field is no target or action itself, and only qualifies this one. */
  readonly of?: keyof Edit;
}

/** The fields that go with any target or action, and those of edits that have no target. */
const otherFields = {
  within: 'json',
  outside: 'json',
  occurrence: 'number',
  all: 'switch',
  count: 'number',
  path: 'path',
  uri: 'word',
  glob: 'word',
  version: 'word',
  encoding: 'word',
  tolerance: 'number',
  from: 'json',
  move: 'switch',
  create: 'text',
  moveTo: 'path',
  imports: 'switch',
  patch: 'text',
  folder: 'path',
  accept: 'word',
} as const satisfies Partial<Record<keyof Edit, Holds>>;

type OtherField = keyof typeof otherFields;

// prettier-ignore
export const targetFields = {
  oldText: { holds: 'text', usage: 'old TEXT', help: 'This text' },
  pattern: { holds: 'text', usage: 'pattern CODE', help: 'Code with wildcards' },
  where: { of: 'pattern', holds: 'json', usage: 'where JSON', help: 'Limit the captures: {"1": {"kind": "string"}}' },
  symbol: { holds: 'name', usage: 'symbol NAME', help: 'A declaration, or a key path in a data file' },
  uses: { holds: 'name', usage: 'uses NAME', help: 'Every identifier of this name, in all files by default' },
  declaredIn: { of: 'uses', holds: 'path', usage: 'declared-in PATH', help: 'With --uses: the file that declares it' },
  document: { holds: 'row', usage: 'document KEY=VALUE', help: 'The YAML document with this value, or of this number' },
  section: { holds: 'name', usage: 'section HEADING', help: 'The body under a Markdown heading' },
  table: { holds: 'name', usage: 'table HEADING', help: 'The Markdown table under this heading, or "" for a CSV file' },
  columns: { of: 'table', holds: 'names', usage: 'columns HEADER', help: 'The table that has this header' },
  row: { of: 'table', holds: 'row', usage: 'row HEADER=CELL', help: 'The row with this cell, or of this number' },
  column: { of: 'table', holds: 'name', usage: 'column HEADER', help: 'A column of the table' },
  task: { holds: 'name', usage: 'task TEXT', help: 'A Markdown task item' },
  conflict: { holds: 'switch', usage: 'conflict', help: 'A merge conflict' },
  cell: { holds: 'word', usage: 'cell ID', help: 'The notebook cell with this id, or of this number' },
  regex: { holds: 'name', usage: 'regex REGEX', help: 'A JavaScript regular expression' },
  flags: { of: 'regex', holds: 'word', usage: 'flags LETTERS', help: 'The flags of --regex (default: m)' },
  query: { holds: 'text', usage: 'query QUERY', help: 'A tree-sitter query' },
  lines: { holds: 'lines', usage: 'lines FIRST-LAST', help: 'These lines, counted from 1' },
  range: { holds: 'range', usage: 'range L:C-L:C', help: 'An LSP range, counted from 0' },
} as const satisfies Record<Exclude<keyof Target, OtherField>, FieldRow>;

// prettier-ignore
export const actionFields = {
  set: { holds: 'cells', usage: 'set HEADER=CELL', help: 'Set this cell of the row' },
  upsert: { of: 'set', holds: 'switch', usage: 'upsert', help: 'With --set: add the row if none matches' },
  addRow: { holds: 'cells', usage: 'add-row HEADER=CELL', help: 'Add a row with this cell' },
  addColumn: { holds: 'name', usage: 'add-column HEADER', help: 'Add a column' },
  align: { holds: 'switch', usage: 'align', help: 'Pad the table so that its pipes line up' },
  newText: { holds: 'text', usage: 'new TEXT', help: 'The new text' },
  at: { of: 'newText', holds: 'word', usage: 'at PLACE', help: 'Insert, at: before, after, start or end' },
  value: { holds: 'value', usage: 'value VALUE', help: 'The new value: JSON if it parses, else text' },
  existing: { of: 'value', holds: 'switch', usage: 'existing', help: 'With --value: create no key' },
  rename: { holds: 'name', usage: 'rename NAME', help: 'Rename the symbol with its uses, or the key, heading or column' },
  delete: { holds: 'switch', usage: 'delete', help: 'Delete the target, or with no target the file' },
  take: { holds: 'word', usage: 'take SIDE', help: 'Resolve the conflict: ours, theirs, both or base' },
  cellType: { of: 'newText', holds: 'word', usage: 'cell-type TYPE', help: 'What a new cell is: code, markdown or raw' },
  addTable: { holds: 'json', usage: 'add-table JSON', help: 'Add a table: {"columns": [], "rows": []}' },
} as const satisfies Record<Exclude<keyof Edit, keyof Target | OtherField>, FieldRow>;

type Unqualified<Rows> = { [F in keyof Rows]: Rows[F] extends { of: string } ? never : F }[keyof Rows];

/** A field that names a kind of target: `table`, but not `row`. */
export type KindField = Unqualified<typeof targetFields>;
/** A field that says what to do with a match: `set`, but not `upsert`. */
export type Action = Unqualified<typeof actionFields> | 'from';

/** The fields of an edit that hold one of these. */
export function fieldsHolding(...wanted: Holds[]): string[] {
  const rows = Object.entries<FieldRow>({ ...targetFields, ...actionFields });
  const all = [...rows.map(([field, { holds }]) => [field, holds] as const), ...Object.entries(otherFields)];
  return all.filter(([, holds]) => wanted.includes(holds)).map(([field]) => field);
}
