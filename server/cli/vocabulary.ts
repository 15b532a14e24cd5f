// The daemon advises in fields, and a shell needs flags. Only its advice is reworded, never what it quotes.
import type { StetError } from '../client/error.ts';
import type { RefusalData } from '../protocol/refusals.ts';
import { commands } from './commands.ts';
import { single, transaction, type Flag } from './flags.ts';
import type { Folder } from './folder.ts';

const ALL_FLAGS = [...commands.edit.flags, ...Object.values(single)].filter(({ under }) => !under);
/** When the edits came as JSON, their fields keep their names. */
const REQUEST_FLAGS = transaction.filter(({ field }) => field !== 'version');

/** The daemon's own words in a problem, which otherwise may quote the file. */
const OWN_WORDS =
  /^"(?:oldText|newText)" (?=matches|is not|was)|(?<=^An edit by line numbers needs the )"version"|(?<=^The target has [^"]*)"count"/;

const PHRASES: readonly [RegExp, string][] = [
  [/ A right call: .*/, ''],
  [/send \{"symbol": ("(?:[^"\\]|\\.)*"), "newText": …\}/, 'use --symbol=$1 --new TEXT'],
  [
    /inside "within", as in "within": \{"symbol": "parse"\}/,
    'in a --within-… flag, as in --within-symbol parse',
  ],
  [/"lines": \[(\d+), (\d+)\]/, '--lines $1-$2'],
  [/"within"/g, '--within-…'],
  [/with the new version/, 'with the new --if-version'],
  [/"row": \{\}/, "--row '{}'"],
  [/"at": "(\w+)" or "(\w+)"/, '--at $1 or $2'],
  [/"(?:edits\[0\]\.(\w+)[^"]*|(lines)\[\d\])"/g, '"$1$2"'],
];

/** `quoted` is text that may hold names from the file; a field's name that stands there too is left alone. */
export function inFlags(advice: string, flags: readonly Flag[] = ALL_FLAGS, quoted = ''): string {
  const phrases = flags === ALL_FLAGS ? PHRASES : [];
  return phrases
    .reduce((text, [shape, words]) => text.replace(shape, words), advice)
    .replace(
      /(?<![=\w])"(\w+)"(?:: (true|\d+|"(?:[^"\\]|\\.)*"))?/g,
      (whole, field: string, value?: string) => {
        const flag = flags.find((each) => each.field === field || each.name === field);
        if (!flag || (value === undefined && quoted.includes(whole))) return whole;
        if (value === undefined || (value === 'true' && flag.kind === 'switch'))
          return `--${flagName(flag, field)}`;
        return `--${flagName(flag, field)} ${value.replace(/^"([\w.-]+)"$/, '$1')}`;
      },
    );
}

function flagName({ name }: Flag, field: string): string {
  return field === 'from' ? 'from-…' : name;
}

/** How the refused command was typed. */
export interface Typed {
  folder?: Folder;
  /** The edits were written as JSON, so advice keeps to their fields. */
  editsAsJson?: boolean;
  dryRun?: boolean;
}

export function reworded({ message, data }: StetError, typed: Typed): string {
  if (!data) return typed.editsAsJson ? message : inFlags(message);
  const others = data.others ?? [];
  const rest = others.map((other) => `\n${other.message}`).join('');
  const end = rest ? message.lastIndexOf(rest) : message.replace(/\nNothing was written\.$/, '').length;
  if (end < 0) return message;
  const failures = [{ ...data, message: message.slice(0, end) }, ...others];
  return (
    failures.map((failure) => rewordedFailure(failure, typed)).join('\n') + message.slice(end + rest.length)
  );
}

/** A failure is its place and problem, then what it quotes, then one line of advice. */
function rewordedFailure(failure: RefusalData & { message: string }, typed: Typed): string {
  const { message, problem = '', path, candidates = [], diff } = failure;
  const start = message.indexOf(problem);
  if (!problem || start < 0) return message;
  const shown = (name: string): string => typed.folder?.shown(name) ?? name;
  const place = message.slice(0, start);
  const lines = message.slice(start + problem.length).split('\n');
  const last = lines.at(-1)!;
  const quotes = [diff, ...candidates.map((candidate) => candidate.diff)];
  const isAdvice =
    /^[A-Z"]/.test(last) && !quotes.some((quote) => quote?.includes(last.replace(/\[…\]$/, '')));
  if (isAdvice) lines[lines.length - 1] = rewordedAdvice(last, failure, typed);
  const headed = lines.map((line) => {
    const other = candidates.find(({ id, path }) => line.startsWith(`[${id}] ${path} line`));
    return other ? line.replace(`] ${other.path}`, () => `] ${shown(other.path)}`) : line;
  });
  return [
    path && place.endsWith(`${path}: `) ? `${place.slice(0, -path.length - 2)}${shown(path)}: ` : place,
    problem.replace(OWN_WORDS, (words) => inFlags(words, flagsFor(typed))),
    headed.join('\n'),
  ].join('');
}

function rewordedAdvice(advice: string, { reason, problem }: RefusalData, typed: Typed): string {
  const { folder, dryRun } = typed;
  const alike = reason === 'no-such-file' ? /^Did you mean (.*)\?$/.exec(advice)?.[1] : undefined;
  if (alike)
    return `Did you mean ${alike
      .split(' or ')
      .map((path) => folder?.shown(path) ?? path)
      .join(' or ')}?`;
  if (reason === 'outside-root' && folder?.isInRoot === false)
    return `Paths start at the working folder, even with --root. ${advice}`;
  // An accepted edit is no dry run unless it asks to be one.
  const accept = `run \`stet edit --accept $1${dryRun ? ' --dry-run' : ''}\``;
  const command = advice.replace('"<id>"', '"ID"').replace(/send \{"accept": "(\w+)"\} as the edit/, accept);
  return inFlags(command, flagsFor(typed), problem);
}

function flagsFor({ editsAsJson }: Typed): readonly Flag[] {
  return editsAsJson ? REQUEST_FLAGS : ALL_FLAGS;
}
