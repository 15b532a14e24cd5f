// Every flag, as data: the parser, the help, the completions and the wording of refusals all read this.
import { actionFields, targetFields, type FieldRow, type Holds } from '../protocol/fields.ts';

/** How a flag's text becomes a field. `text` is taken whole from a file, and `name` without its last line ending. */
export type Kind = Holds | 'words';

export interface Flag {
  readonly name: string;
  /** The field that it sets. */
  readonly field: string;
  readonly kind: Kind;
  /** What the help calls its value. */
  readonly takes: string;
  readonly help: string;
  /** The inner target that the field belongs to. */
  readonly under?: 'within' | 'from';
}

function flag(usage: string, kind: Kind, help: string, field?: string): Flag {
  const [name = '', takes = ''] = usage.split(' ');
  return {
    name,
    takes,
    kind,
    help,
    field: field ?? name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()),
  };
}

function flagsOf(rows: Record<string, FieldRow>): Flag[] {
  return Object.entries(rows).map(([field, { usage, holds, help }]) => flag(usage, holds, help, field));
}

export function hasFileTwin({ kind }: Flag): boolean {
  return ['text', 'name', 'names', 'cells', 'row', 'value', 'json'].includes(kind);
}

export function repeats({ kind }: Flag): boolean {
  return ['names', 'words', 'cells', 'row'].includes(kind);
}

/** The flag's own name, and its twin's. */
export function spellings(flag: Flag): string[] {
  return hasFileTwin(flag) ? [flag.name, `${flag.name}-file`] : [flag.name];
}

export const everywhere = [
  flag('json', 'switch', 'Print the result, or the error, as JSON'),
  flag('root DIR', 'word', 'The workspace (default: the nearest folder with .git)'),
  flag('no-daemon', 'switch', 'Do the work in this process'),
  flag('read-only', 'switch', 'Refuse every write'),
  flag('deny GLOB', 'words', 'Neither read nor write these files'),
  flag('allow DIR', 'words', 'Also use this folder outside the root'),
  flag('name AUTHOR', 'word', 'The author of edits (default: STET_NAME, or cli)'),
  flag('help', 'switch', 'Show the flags and examples'),
  flag('version', 'switch', 'Show the version of stet'),
];

export const file = [
  flag('path PATH', 'path', 'The same as the PATH argument'),
  flag('uri URI', 'word', 'A file: URI in place of the path'),
];

export const target = flagsOf(targetFields);

export const tableTarget = target.filter(({ field }) =>
  ['table', 'columns', 'row', 'column'].includes(field),
);

const occurrence = flag('occurrence N', 'number', 'The Nth of several matches');

export const picking = [
  occurrence,
  flag('all', 'switch', 'Every match'),
  flag('count N', 'number', 'With --all: how many there must be'),
];

function inner(under: 'within' | 'from'): Flag[] {
  return [...target, occurrence].map((outer) => ({ ...outer, name: `${under}-${outer.name}`, under }));
}

export const within = [
  flag('within JSON', 'json', 'Look only inside this target; or --within-symbol, --within-lines and so on'),
  ...inner('within'),
  flag('outside JSON', 'json', 'Leave out the matches inside this target'),
];

export const from = [
  flag('from PATH', 'path', 'Copy from this file, at --from-symbol, --from-section and so on', 'fromPath'),
  flag('from-version VERSION', 'word', 'The version of that file'),
  ...inner('from'),
  flag('move', 'switch', 'Remove what was copied'),
];

const asString = flag('string TEXT', 'text', 'The new value, always as text');
const matchActions = flagsOf(actionFields).flatMap((each) =>
  each.field === 'value' ? [each, asString] : [each],
);

export const tableActions = matchActions.filter(({ field }) => field !== 'addTable');

export const actions = [
  ...matchActions,
  flag('create TEXT', 'text', 'Create the file with this text'),
  flag('move-to PATH', 'path', 'Move the file'),
  flag('imports', 'switch', 'With --move-to: update the imports of the file'),
  flag('edits JSON', 'json', 'A list of edits, as one transaction'),
];

export const recording = [
  flag('dry-run', 'switch', 'Show the difference and write nothing'),
  flag('label TEXT', 'name', 'A label for the history'),
  flag('request-id ID', 'word', 'Makes a repeat of this command edit nothing'),
];

export const transaction = [
  flag('if-version VERSION', 'word', 'Refuse if the file is no longer this version', 'version'),
  flag('rebase', 'switch', 'With --if-version: refuse only if the same lines changed'),
  flag('seen PATH=VERSION', 'cells', 'Refuse only to overwrite what changed since this version'),
  flag('accept ID', 'words', 'Run a refused edit again at this candidate'),
  flag('tolerance N', 'number', 'Take a near match that is this alike, from 0.5 to 1'),
  flag('sequential', 'switch', 'Locate each edit in the result of the one before'),
  flag('fold', 'switch', 'Show a change that is made many times once'),
  flag('typecheck MODE', 'word', 'Ask a language server what this breaks: report or refuse'),
  flag('wait-ms MS', 'number', 'With --typecheck: wait this long for the server'),
  flag('force', 'switch', 'Override a guard'),
  ...recording,
];

const allowNone = flag('allow-none', 'switch', 'No match is success');
const quiet = flag('quiet', 'switch', 'Print nothing but errors');

export const scripting = [
  flag('check', 'switch', 'Write nothing, and exit with 1 if something would change'),
  allowNone,
  quiet,
  flag('interactive', 'switch', 'Confirm each match'),
];

export const filling = [
  flag('fill FILE', 'path', 'Set cells from the rows of this CSV or JSON, or - for standard input'),
  flag('key HEADER', 'words', "With --fill: the column that finds a row (default: the table's first)"),
];

export const single = {
  allowNone,
  quiet,
  as: flag('as NAME', 'word', 'Take standard input, given as the path -, for a file of this name'),
  matchFormat: flag('format NAME', 'word', 'grep for path:line:column:text, or paths'),
  tableFormat: flag('format NAME', 'word', 'Print the table as csv or json'),
  encoding: flag('encoding NAME', 'word', 'The encoding of the file, in place of a guess'),
  glob: flag('glob GLOB', 'words', 'Every file that matches; quote it. A first ! leaves files out'),
  wildcard: flag('wildcard TEXT', 'word', 'Type this in place of …, as in --wildcard ___'),
  budget: flag('budget TOKENS', 'number', 'About how long the answer may be'),
  limit: flag('limit N', 'number', 'List at most this many'),
  wholeLines: flag('whole-lines', 'switch', 'Show each match with the rest of its lines'),
  files: flag('files', 'switch', 'List the files, each with its count of matches'),
  context: flag('context N', 'number', 'Show this many lines around each match'),
  ignoreCase: flag('ignore-case', 'switch', 'Match letters in either case'),
  depth: flag('depth N', 'number', 'How many levels to show'),
  since: flag('since VERSION', 'word', 'Only the difference from this version'),
  raw: flag('raw', 'switch', 'Only the text, with no line numbers'),
  patch: flag('patch TEXT', 'text', 'The patch (default: standard input)'),
  transaction: flag('transaction ID', 'word', 'The same as the ID argument'),
  cursor: flag('cursor CURSOR', 'word', 'Start after this cursor'),
  waitMs: flag('wait-ms MS', 'number', 'Wait this long for a change'),
  sinceTransaction: flag('since ID', 'words', 'Only the errors that this checked transaction added'),
  waitForServer: flag('wait-ms MS', 'number', 'Wait this long for the server'),
  revoke: flag('revoke', 'switch', 'Take the trust back'),
  remove: flag('remove', 'switch', 'Take stet out of the host'),
  stdio: flag('stdio', 'switch', 'Accepted, since editors pass it'),
};
