// What each request answers. Paths are relative to the root, with `/`; lines count from 1.

export interface Range {
  start: { line: number; character: number };
  end: { line: number; character: number };
}

export type Tier = 'exact' | 'whitespace' | 'typography' | 'tokens';

export type Role = 'declaration' | 'import' | 'call' | 'reference';

export interface OutlineItem {
  name: string;
  kind: string;
  lines: [number, number];
  signature?: string;
  /** A table's headers. */
  columns?: string[];
  /** A table's row count. */
  rows?: number;
  children: OutlineItem[];
}

export interface Partly {
  /** What the answer leaves out, and how to get it. */
  omitted?: string;
}

export interface FileOutline extends Partly {
  path: string;
  version: string;
  lineCount: number;
  items: OutlineItem[];
  /** For YAML and Markdown, unless `depth` was given: the file's length in characters, which a rendering stays within. */
  length?: number;
}

export interface FolderOutline extends Partly {
  /** The folders right below it, each with the number of files in it at any depth. */
  folders?: { path: string; files: number }[];
  /** A file that the budget or its type leaves unparsed has only its `path`. */
  documents: { path: string; version?: string; lineCount?: number; items?: OutlineItem[] }[];
}

export type OutlineResult = FileOutline | FolderOutline;

/** What a difference between two versions says, for a program. */
export interface DiffFacts {
  /** Set when the difference leaves changes out. */
  cut?: boolean;
  /** Lines after this one, in the older version, may have other numbers now. Unset if none has. */
  movedFrom?: number;
}

export interface ReadResult extends Partly, DiffFacts {
  path: string;
  version: string;
  /** With `since`, the difference. Line endings are `\n`. */
  text: string;
  /** Set when `text` is a notebook's code. `lines` are then those of the JSON that spells it. */
  decoded?: boolean;
  /** The indent of the first line, when `text` starts after it. */
  indent?: string;
  lines: [number, number];
  lineCount: number;
  enclosing?: string;
  columns?: string[];
  rows?: Record<string, string>[];
  /** What a key path, an XML path or a task holds. */
  value?: unknown;
  /** With `since`: the unified difference. */
  diff?: string;
  /** With `all`: each match by itself. */
  matches?: LocatedMatch[];
  notes?: string[];
}

export interface LocatedMatch {
  path: string;
  version: string;
  lines: [number, number];
  range: Range;
  text: string;
  captures?: string[];
  /** For a read with `values`. */
  value?: unknown;
  tier?: Tier;
  enclosing?: string;
  /** For `uses`. */
  role?: Role;
  /** For `uses`: whether it is known to mean the symbol, and not only to share its name. */
  certain?: boolean;
  /** Set when `text` is only the start of the match. */
  clipped?: boolean;
  /** With `context`: the match's lines and those around them. */
  context?: { lines: [number, number]; text: string };
}

export interface LocatedFile {
  path: string;
  /** How many matches it has, if there is a target. */
  count?: number;
}

export interface LocateResult extends Partly {
  matches: LocatedMatch[];
  /** With `files`, or with no target. */
  files?: LocatedFile[];
  /** How many matches there are, whatever `limit` and `budget` let through. With no target, how many files. */
  total: number;
  /** What was passed over, and why. */
  notes: string[];
}

export type ChangeKind = 'created' | 'changed' | 'deleted';

/** Its `cut` and `movedFrom` describe `missed`. */
export interface EditedDocument extends DiffFacts {
  path: string;
  /** `null` once the file is gone. */
  version: string | null;
  /** `null` for a new file. */
  previousVersion: string | null;
  view: string;
  notes: string[];
  /** `false` when the edit is in an editor's buffer and not on the disk. */
  saved?: boolean;
  /** In a dry run: what would change. */
  diff?: string;
  /** What others changed since the version named in `seen`. */
  missed?: string;
}

export interface Diagnostic {
  path: string;
  lines: [number, number];
  /** In one line. */
  message: string;
}

export interface Unchecked {
  cause: 'no-code' | 'no-server' | 'untrusted' | 'failed';
  /** The same, as a sentence. */
  why: string;
}

/** How far a language server got. `cause` and `why` go with `unchecked`. */
export interface CheckState extends Partial<Unchecked> {
  state: 'checked' | 'pending' | 'unchecked';
  /** What a check that was made is known to miss. */
  notes?: string[];
}

export interface Typecheck extends CheckState {
  /** The errors that the transaction adds, in other files too. */
  added: Diagnostic[];
  /** How many it takes away. */
  fixed: number;
}

export interface FileDiagnostic extends Diagnostic {
  severity: 'error' | 'warning';
  /** The version that it was found in. With `since`, there is none. */
  version?: string;
}

export interface DiagnosticsResult extends CheckState, Partly {
  /** Errors first. */
  diagnostics: FileDiagnostic[];
}

export interface ServerStatus {
  id: string;
  state: 'starting' | 'ready' | 'stopped' | 'failed';
  pid?: number;
  /** Resident bytes, with its own children. Only on Linux. */
  memory?: number;
  why?: string;
}

/** An edit that had many matches. The views show the first, and a file that has nothing else has an empty view. */
export interface Repeat {
  edit: number;
  total: number;
  files: { path: string; count: number }[];
}

export interface EditResult extends Partly {
  /** With `fold`. */
  repeats?: Repeat[];
  /** Set if the request had `typecheck`. */
  typecheck?: Typecheck;
  /** `null` for a dry run, and when nothing changed. */
  transaction: string | null;
  documents: EditedDocument[];
  /** How many matches its globs had. */
  total?: number;
  /** In a dry run: what would change, in all the documents. */
  diff?: string;
}

export interface TransactionSummary {
  id: string;
  /** The same as `id`, under the name that `stet/undo` takes. */
  transaction: string;
  author: string;
  label?: string;
  /** ISO 8601. */
  time: string;
  files: string[];
  /** How many more files it changed than `files` lists. */
  moreFiles?: number;
  undoes?: string;
  undone?: boolean;
}

export interface HistoryResult extends Partly {
  /** Newest first. */
  transactions: TransactionSummary[];
}

export interface FeedChange {
  path: string;
  kind: ChangeKind;
  version: string | null;
  /** A client's name, or `outside`. */
  author: string;
  transaction?: string;
  symbols?: string[];
  diff?: string;
}

export interface ChangesResult extends Partly {
  cursor: string;
  changes: FeedChange[];
  reset?: boolean;
  notes?: string[];
}

export interface StatusResult {
  pid: number;
  root: string;
  build: string;
  /** How many are connected. */
  clients: number;
  clientNames: string[];
  /** How many are loaded. */
  documents: number;
  /** Resident bytes. */
  memory: number;
  edits: Record<string, number>;
  refusals: Record<string, number>;
  /** The language servers that have been needed. */
  servers: ServerStatus[];
  notes: string[];
}
