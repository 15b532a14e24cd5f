// The daemon advises in fields and in paths from the root. A shell needs flags, and paths from the working folder.
import { render, type FieldPart, type Vocabulary } from '../protocol/message.ts';
import { commands } from './commands.ts';
import { single, transaction, type Flag } from './flags.ts';
import type { Folder } from './folder.ts';

const ALL_FLAGS = [...commands.edit.flags, ...Object.values(single)].filter(({ under }) => !under);
/** When the edits came as JSON, their fields keep their names. */
const REQUEST_FLAGS = transaction.filter(({ field }) => field !== 'version');
/** Each of these stands for a family of flags, such as --within-symbol and --within-lines. */
const FAMILIES = ['within', 'from'];

/** How the command was typed. */
export interface Typed {
  folder?: Folder;
  /** The edits were written as JSON, so advice keeps to their fields. */
  editsAsJson?: boolean;
  dryRun?: boolean;
  /** The file is standard input, so no later command can accept a candidate in it. */
  filtering?: boolean;
}

const flagPhrases: Vocabulary['phrases'] = {
  example: () => '',
  replaceSymbol: ({ symbol }) => `use --symbol=${JSON.stringify(symbol)} --new TEXT`,
  nestWithin: () => 'in a --within-… flag, as in --within-symbol parse',
  newVersion: () => 'the new --if-version',
  eitherPlace: ({ places }) => `--at ${places.join(' or ')}`,
  param: ({ name }) => asFlag(ALL_FLAGS, name) ?? `"${name}"`,
};

export function cliVocabulary({ folder, editsAsJson, dryRun, filtering }: Typed): Vocabulary {
  const flags = editsAsJson ? REQUEST_FLAGS : ALL_FLAGS;
  const vocabulary: Vocabulary = {
    field: ({ field, value }) => asFlag(flags, field, value),
    path: folder && ((path) => folder.shown(path)),
    phrases: {
      ...(!editsAsJson && flagPhrases),
      // An accepted edit is no dry run unless it asks to be one.
      accept: ({ id = 'ID' }) =>
        filtering
          ? 'make the target name just that'
          : `run \`stet edit --accept ${id}${dryRun ? ' --dry-run' : ''}\``,
      advice: ({ words, reason }) =>
        reason === 'outside-root' && folder?.isInRoot === false
          ? `Paths start at the working folder, even with --root. ${render(words, vocabulary)}`
          : render(words, vocabulary),
    },
  };
  return vocabulary;
}

function asFlag(flags: readonly Flag[], name: string, value?: FieldPart['value']): string | undefined {
  const flag = flags.find((each) => each.field === name || each.name === name);
  if (!flag) return undefined;
  const spelling = `--${flag.name}${FAMILIES.includes(name) ? '-…' : ''}`;
  return value === undefined || flag.kind === 'switch' ? spelling : `${spelling} ${asArgument(flag, value)}`;
}

function asArgument({ kind, name }: Flag, value: unknown): string {
  if (kind === 'lines' && Array.isArray(value)) return value.join('-');
  if (name === 'glob' && Array.isArray(value)) return value.map((one) => `'${String(one)}'`).join(' --glob ');
  if (typeof value === 'object') return `'${JSON.stringify(value)}'`;
  return typeof value === 'string' && /^[\w.-]+$/.test(value) ? value : JSON.stringify(value);
}
