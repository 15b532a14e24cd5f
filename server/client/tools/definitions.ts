// stet's four tools, as a model is told of them. Every word is paid for in each of its requests, so the
// rarer fields are accepted but not listed. Those that an answer may suggest are listed, and not described.

/** A type alias, so that it fits where an SDK asks for `Record<string, unknown>`. */
export type JsonSchema = {
  type?: string;
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  enum?: string[];
  anyOf?: JsonSchema[];
};

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: JsonSchema & { type: 'object' };
}

const string = { type: 'string' };
const integer = { type: 'integer' };
const boolean = { type: 'boolean' };
const object = { type: 'object' };
/** OpenAI refuses an array with no `items`. */
const list = { type: 'array', items: {} };
const lines = { type: 'array', items: integer };

const edit: JsonSchema = {
  type: 'object',
  properties: {
    path: string,
    glob: string,
    oldText: string,
    pattern: string,
    regex: string,
    flags: string,
    symbol: string,
    uses: string,
    declaredIn: string,
    document: object,
    existing: boolean,
    section: string,
    table: string,
    row: { anyOf: [object, integer] },
    column: string,
    cell: string,
    cellType: string,
    conflict: boolean,
    take: string,
    columns: { type: 'array', items: string },
    lines,
    version: string,
    within: object,
    outside: object,
    where: object,
    occurrence: integer,
    all: boolean,
    newText: string,
    at: { type: 'string', enum: ['before', 'after', 'start', 'end'] },
    delete: boolean,
    set: object,
    addRow: object,
    addColumn: string,
    addTable: object,
    upsert: boolean,
    rename: string,
    from: object,
    move: boolean,
    value: { anyOf: [string, { type: 'number' }, boolean, object, list, { type: 'null' }] },
    create: string,
    moveTo: string,
    imports: boolean,
    patch: string,
    accept: string,
  },
};

export const toolDefinitions: ToolDefinition[] = [
  {
    name: 'outline',
    description:
      "Use before reading whole files: maps a folder, or a file's symbols, headings, tables and keys with their lines.",
    inputSchema: { type: 'object', properties: { path: string, depth: integer, budget: integer } },
  },
  {
    name: 'read',
    description:
      "Shows a file, or one symbol (Class.method, or a data key path), Markdown section, table or lines [first,last]. changes:true tells what others changed; editor:true, the user's selection; diagnostics:true, type errors.",
    inputSchema: {
      type: 'object',
      properties: {
        path: string,
        symbol: string,
        section: string,
        table: string,
        cell: string,
        lines,
        range: object,
        occurrence: integer,
        within: object,
        all: boolean,
        since: string,
        encoding: string,
        budget: integer,
        changes: boolean,
        diagnostics: boolean,
        editor: boolean,
      },
    },
  },
  {
    name: 'locate',
    description:
      'Searches a path, glob or everything by oldText (plain text), regex, symbol, uses (every identifier of a name), pattern (code where … is any balanced run: log(…)). files:true counts by file; a glob alone lists files.',
    inputSchema: {
      type: 'object',
      properties: {
        path: string,
        glob: string,
        oldText: string,
        regex: string,
        symbol: string,
        uses: string,
        declaredIn: string,
        pattern: string,
        ignoreCase: boolean,
        context: integer,
        files: boolean,
        flags: string,
        limit: integer,
        budget: integer,
      },
    },
  },
  {
    name: 'edit',
    description: [
      'Use for every file change. All edits land or none; the answer shows the new lines: do not re-read. An edit is a path, one target and one action.',
      'Targets: oldText (short unique quote); symbol or section (by name); pattern (each … in newText puts back its match; add uses:name to reach x.name(…) in every file); lines (with their version). all:true for every match, also over a glob.',
      'Actions: newText replaces, or inserts with at; delete; value sets a key (a[name=x], a[*]); rename a symbol in every file, a section or column; from:{path,symbol} with at copies or moves without retyping.',
      'within is a target to search in, outside one to skip. where:{"1":{regex}} limits a …. Cells: {table:"Heading" ("" in CSV),row:{"ID":"7"},set:{"Result":"ok"}}.',
      'Files: create (its text), moveTo (imports:true updates them), patch (any diff).',
      'undo:true alone reverts your last edit.',
    ].join('\n'),
    inputSchema: {
      type: 'object',
      properties: {
        path: string,
        edits: { type: 'array', items: edit },
        dryRun: boolean,
        force: boolean,
        sequential: boolean,
        rebase: boolean,
        encoding: string,
        undo: { anyOf: [boolean, string] },
      },
    },
  },
];
