// Every command, as data.
import {
  actions,
  file,
  filling,
  from,
  picking,
  recording,
  scripting,
  single,
  tableActions,
  tableTarget,
  target,
  transaction,
  within,
  type Flag,
} from './flags.ts';

export interface Command {
  readonly summary: string;
  /** The fields that its arguments set, in order. One that ends in `?` may be left out, and one with `...` repeats. */
  readonly takes: readonly string[];
  readonly flags: readonly Flag[];
  readonly examples: readonly string[];
}

const { encoding, glob, wildcard, budget, limit, cursor, as, allowNone, quiet } = single;
const targeting = [...target, ...picking, ...within, wildcard];

export const commands = {
  outline: {
    summary: 'List the symbols, headings or keys of a file, or map a folder',
    takes: ['path?'],
    flags: [single.depth, budget, ...file, as, encoding],
    examples: ['outline src/app.ts', 'outline src --depth 2'],
  },
  read: {
    summary: 'Print a file or a part of it, with line numbers and its version',
    takes: ['path?'],
    flags: [...targeting, single.raw, single.since, budget, ...file, as, encoding],
    examples: [
      'read src/app.ts --symbol total',
      'read src/app.ts --lines 1-3',
      'read report.md --section Summary --raw',
    ],
  },
  get: {
    summary: 'Print the value at a key path of a data file, as jq -r would',
    takes: ['path', 'key'],
    flags: [...target.filter(({ field }) => field === 'document'), ...picking, allowNone, as, encoding],
    examples: ['get package.json version', 'get - package.name --as Cargo.toml < Cargo.toml'],
  },
  locate: {
    summary: 'Find a target in files, folders or globs',
    takes: ['path...?'],
    flags: [
      ...targeting,
      glob,
      single.ignoreCase,
      single.files,
      single.context,
      single.wholeLines,
      single.matchFormat,
      allowNone,
      quiet,
      limit,
      budget,
      ...file,
      as,
      encoding,
    ],
    examples: [
      "locate --glob 'src/**/*.ts' --pattern 'log(…)'",
      'locate --symbol total',
      'locate src report.md --old total --format grep',
    ],
  },
  edit: {
    summary: 'Replace, insert, delete, create or move, and show the result',
    takes: ['path...?'],
    flags: [
      ...targeting,
      glob,
      ...actions,
      ...from,
      ...transaction,
      ...scripting,
      budget,
      ...file,
      as,
      encoding,
    ],
    examples: [
      "edit src/app.ts --old 'sum = 0' --new 'sum = 1'",
      "edit --glob 'src/**/*.ts' --pattern 'log(…)' --new 'trace(…)' --all",
      "edit src --wildcard ___ --pattern 'debug(___)' --delete --all --check --quiet",
      'edit package.json --symbol scripts.test --value vitest',
      "edit report.md --section Summary --at end --new 'All passed.' --dry-run",
    ],
  },
  patch: {
    summary: 'Apply an apply_patch, a unified diff or SEARCH/REPLACE blocks from standard input',
    takes: ['path?'],
    flags: [
      single.patch,
      ...transaction,
      ...scripting.filter((flag) => flag !== allowNone),
      budget,
      ...file,
      encoding,
    ],
    examples: ['patch --dry-run < fix.diff', 'patch --patch-file fix.diff'],
  },
  table: {
    summary: 'Print a Markdown or CSV table, fill it from data, or edit its cells, rows and columns',
    takes: ['path?', 'table?'],
    flags: [
      ...tableTarget,
      ...picking,
      ...within,
      ...tableActions,
      ...filling,
      ...from,
      ...transaction,
      ...scripting,
      single.tableFormat,
      budget,
      ...file,
      as,
      encoding,
    ],
    examples: [
      'table report.md Evidence --format csv > answers.csv',
      'table report.md Evidence --fill answers.csv',
      "table report.md Evidence --row ID=ACC-002 --set 'Answer=42'",
      'table report.md Evidence --add-row ID=ACC-003 --add-row Answer=7',
    ],
  },
  undo: {
    summary: "Undo a transaction: by default, this author's latest",
    takes: ['transaction?'],
    flags: [single.transaction, ...recording, quiet, budget],
    examples: ['undo --dry-run', 'undo'],
  },
  diagnostics: {
    summary: "List a language server's errors and warnings for a file, a folder or a glob",
    takes: ['path?'],
    flags: [glob, single.sinceTransaction, single.waitForServer, limit, ...file],
    examples: ['diagnostics src/app.ts', "diagnostics --glob 'src/**' --json"],
  },
  trust: {
    summary: "Let language servers run in this root. They run the project's code",
    takes: [],
    flags: [single.revoke],
    examples: ['trust', 'trust --revoke'],
  },
  history: {
    summary: 'List transactions, newest first',
    takes: ['path?'],
    flags: [limit, ...file],
    examples: ['history src/app.ts --limit 5'],
  },
  changes: {
    summary: 'List what changed since a cursor, and print the next cursor',
    takes: ['cursor?'],
    flags: [cursor, single.waitMs],
    examples: ['changes', 'changes --wait-ms 100 --json'],
  },
  watch: {
    summary: 'Show each change as it happens, with its author, until Ctrl-C',
    takes: [],
    flags: [cursor],
    examples: ['watch', 'watch --json'],
  },
  editors: {
    summary: "Show each editor's cursor, selection, open files and diagnostics",
    takes: [],
    flags: [],
    examples: ['editors --json'],
  },
  status: { summary: 'Describe the daemon', takes: [], flags: [], examples: ['status --json'] },
  stop: { summary: 'Stop the daemon, if one is running', takes: [], flags: [], examples: ['stop'] },
  call: {
    summary: 'Send any request: JSON params on standard input, JSON on standard output',
    takes: ['method'],
    flags: [],
    examples: ['call stet/read < params.json'],
  },
  lsp: {
    summary: 'Serve LSP on standard input and output',
    takes: [],
    flags: [single.stdio],
    examples: ['lsp --read-only'],
  },
  mcp: {
    summary: 'Serve MCP on standard input and output',
    takes: [],
    flags: [single.stdio],
    examples: ["mcp --deny '*.env'"],
  },
  setup: {
    summary: 'Set stet up in an agent host: claude, codex, gemini, opencode or pi',
    takes: ['host'],
    flags: [...recording.filter(({ name }) => name === 'dry-run'), single.remove],
    examples: ['setup claude --dry-run', "setup codex --deny '*.env' --dry-run"],
  },
  hook: {
    summary: "Check a host's built-in edit, sent as JSON on standard input",
    takes: ['host'],
    flags: [],
    examples: ['hook codex < params.json'],
  },
  doctor: {
    summary: 'Check the daemon, folders, hosts and editors, and say how to mend them',
    takes: [],
    flags: [],
    examples: ['doctor'],
  },
  completions: {
    summary: 'Print completions for bash, zsh, fish or powershell',
    takes: ['shell'],
    flags: [],
    examples: ['completions bash'],
  },
  guide: {
    summary: 'Print a short guide for an agent that has a shell',
    takes: [],
    flags: [],
    examples: ['guide >> AGENTS.md'],
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof commands;

export function isCommand(name: string): name is CommandName {
  return Object.hasOwn(commands, name);
}
