// The address language that read, locate and edit share, and the shape of one edit.
import * as z from 'zod';

const counting = z.int().min(1);
const position = z.strictObject({ line: z.int().min(0), character: z.int().min(0) });
const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const cells = z.record(z.string(), cell);

const conditionFields = {
  regex: z.string().optional(),
  /** The number of a capture that has the same tokens. */
  same: counting.optional(),
  pattern: z.string().optional(),
  kind: z.enum(['identifier', 'string', 'number', 'call', 'function']).optional(),
  /** It is a single node. */
  one: z.boolean().optional(),
  /** As an item of a list, it may be missing with its comma. */
  optional: z.boolean().optional(),
};

/** What one capture of a pattern must be. */
export interface Condition extends z.infer<z.ZodObject<typeof conditionFields>> {
  not?: Condition;
}

/** By the capture's number, from 1. */
export type Where = Record<string, Condition>;

const condition: z.ZodType<Condition, Condition> = z.strictObject({
  ...conditionFields,
  not: z.lazy(() => condition).optional(),
});

const targetFields = {
  oldText: z.string().optional(),
  pattern: z.string().optional(),
  where: z.record(z.string(), condition).optional(),
  symbol: z.string().optional(),
  /** Every identifier of this symbol's name. With `pattern`, the matches that start at one. */
  uses: z.string().optional(),
  /** With `uses`: the file that declares the symbol. */
  declaredIn: z.string().min(1).optional(),
  /** One document of a data file: by the values at some key paths, or by its number from 1. `symbol` starts there. */
  document: z.union([cells, counting]).optional(),
  section: z.string().optional(),
  /** A heading, or "" for any table in the file. */
  table: z.string().optional(),
  /** Headers that tell one table from the others under its heading. */
  columns: z.array(z.string()).optional(),
  /** Cells that the row holds, or its number from 1. */
  row: z.union([cells, counting]).optional(),
  column: z.string().optional(),
  task: z.string().optional(),
  /** A merge conflict, from its first marker to its last. */
  conflict: z.literal(true).optional(),
  /** A notebook's cell: its id, or its number from 1. */
  cell: z.union([z.string().min(1), counting]).optional(),
  regex: z.string().optional(),
  /** Flags for `regex`, in place of the default `m`. */
  flags: z.string().optional(),
  query: z.string().optional(),
  lines: z.tuple([counting, counting]).optional(),
  range: z.strictObject({ start: position, end: position }).optional(),
  occurrence: counting.optional(),
  all: z.boolean().optional(),
  count: z.int().min(0).optional(),
};

export interface Target extends z.infer<z.ZodObject<typeof targetFields>> {
  within?: Target;
  outside?: Target;
}

const within: z.ZodType<Target, Target> = z.lazy(() => target);
export const target = z.strictObject({
  ...targetFields,
  within: within.optional(),
  outside: within.optional(),
});

export const documentFields = {
  path: z.string().min(1).optional(),
  uri: z.string().min(1).optional(),
  encoding: z.string().optional(),
};

/** One glob, or a list in which those that start with `!` leave files out. */
export const globs = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]).optional();

/** Where `from` takes its text: a target, in another document if it names one. */
const origin = target.extend({ ...documentFields, version: z.string().optional() });

export const edit = origin.extend({
  glob: globs,
  newText: z.string().optional(),
  at: z.enum(['before', 'after', 'start', 'end']).optional(),
  tolerance: z.number().min(0.5).max(1).optional(),
  delete: z.boolean().optional(),
  value: z.json().optional(),
  /** With a key path: no key is created. */
  existing: z.boolean().optional(),
  rename: z.string().optional(),
  set: cells.optional(),
  /** With `row` and `set`: add the row when none matches. */
  upsert: z.boolean().optional(),
  addRow: cells.optional(),
  addColumn: z.string().optional(),
  /** With `section`, or with no target: a new table. */
  addTable: z
    .strictObject({ columns: z.array(z.string()).min(1), rows: z.array(cells).optional() })
    .optional(),
  align: z.boolean().optional(),
  /** With `conflict`: the side that stays. `both` is ours, then theirs. */
  take: z.enum(['ours', 'theirs', 'both', 'base']).optional(),
  /** What a new cell is. By default, code. */
  cellType: z.enum(['code', 'markdown', 'raw']).optional(),
  from: origin.optional(),
  move: z.boolean().optional(),
  create: z.string().optional(),
  moveTo: z.string().min(1).optional(),
  /** With `moveTo`: a language server updates the imports too. */
  imports: z.boolean().optional(),
  patch: z.string().optional(),
  /** With `patch`: the folder that its file names start at, in place of the root. */
  folder: z.string().optional(),
  accept: z.string().optional(),
});

export type Edit = z.infer<typeof edit>;
