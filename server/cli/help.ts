// The texts that explain the command line: the help, and the guide for agents.
import { commands, type Command, type CommandName } from './commands.ts';
import {
  actions,
  everywhere,
  filling,
  from,
  hasFileTwin,
  picking,
  repeats,
  target,
  within,
  type Flag,
} from './flags.ts';

const TARGETS = [...target, ...picking, ...within];
const ACTIONS = [...actions, ...filling, ...from];

const TYPING_THE_WILDCARD = `The wildcard … is one character, U+2026, and not three dots. Type it with Option+; on macOS,
Alt+0133 on Windows, or Ctrl+Shift+U 2026 on Linux. Or spell it your own way:
  --wildcard ___ --pattern 'log(___)'`;

export function overview(): string {
  return paragraphs(
    'stet edits files by text, pattern, symbol, section or table, and leaves every other byte as it was.',
    'Usage: stet COMMAND [FLAGS]',
    titled('Commands', columns(Object.entries(commands).map(([name, { summary }]) => [name, summary]))),
    titled('Flags of every command', flagLines(everywhere)),
    examples(
      [commands.outline, commands.read, commands.locate, commands.edit].map(({ examples }) => examples[0]!),
    ),
    TYPING_THE_WILDCARD,
    'Exit status: 0 done, 1 refused, nothing found or a failed --check, 2 bad usage, 3 stale, 4 failure.',
    'For the flags of one command, run: stet COMMAND --help',
  );
}

export function commandHelp(name: CommandName): string {
  const command: Command = commands[name];
  const twinned = command.flags.find(hasFileTwin);
  const flags = command.flags.filter(({ under }) => !under);
  const operands = command.takes.map((taken) => taken.toUpperCase().replace(/(.*)\?/, '[$1]'));
  return paragraphs(
    `${command.summary}.`,
    ['Usage: stet', name, ...operands, '[FLAGS]'].join(' '),
    examples(command.examples),
    titled('Targets', flagLines(flags.filter((flag) => TARGETS.includes(flag)))),
    titled('Actions', flagLines(flags.filter((flag) => ACTIONS.includes(flag)))),
    titled('Options', flagLines(flags.filter((flag) => !TARGETS.includes(flag) && !ACTIONS.includes(flag)))),
    flags.some(({ name }) => name === 'wildcard') ? TYPING_THE_WILDCARD : '',
    twinned
      ? `A flag marked * has a twin, such as --${twinned.name}-file, that reads a file, or - for standard input.`
      : '',
    titled('Flags of every command', flagLines(everywhere)),
  );
}

export const guide = `## Editing files with stet

\`\`\`sh
stet outline FILE_OR_DIR
stet read FILE --symbol Parser.parse # or --section TITLE, --lines 3-9
stet locate src --pattern 'log(…)' # or --uses NAME
stet edit FILE --old 'x = 1' --new 'x = 2'
stet edit FILE --symbol parse --new-file - <<'EOF'
the whole new declaration
EOF
stet edit src --pattern 'log(…)' --new 'trace(…)' --all
stet edit FILE --symbol parse --rename decode --typecheck report
stet edit package.json --symbol scripts.test --value vitest
stet table FILE.md HEADING --row ID=7 --set Result=pass
stet patch < FILE # apply_patch, unified diff or SEARCH/REPLACE
stet undo
\`\`\`

- \`…\` matches any balanced code, and puts it back in \`--new\`.
- \`--at before|after|start|end\` inserts. \`--delete\` removes. \`--create TEXT\` makes a file. \`--dry-run\` previews.
- Matches and diffs come whole: bound them with \`--budget TOKENS\` or \`--limit N\`.
- An edit prints the new lines: do not read them again.
- A refusal writes nothing and says what to send. If it lists the right place, run \`stet edit --accept ID\`.
- An edit by \`--lines\` needs the \`--if-version\` that \`read\` printed.
- Exit status: 1 refused, 2 bad usage, 3 stale, 4 failure.
`;

function flagLines(flags: readonly Flag[]): string[] {
  return columns(
    flags.map((flag) => [
      `--${flag.name} ${flag.takes}${hasFileTwin(flag) ? ' *' : ''}`,
      `${flag.help}${repeats(flag) ? ' (repeatable)' : ''}`,
    ]),
  );
}

function examples(lines: readonly string[]): string {
  return titled(
    'Examples',
    lines.map((line) => `stet ${line}`),
  );
}

function columns(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `${left.padEnd(width)}  ${right}`);
}

function titled(title: string, lines: readonly string[]): string {
  return lines.length > 0 ? [`${title}:`, ...lines].join('\n  ') : '';
}

function paragraphs(...texts: string[]): string {
  return `${texts.filter(Boolean).join('\n\n')}\n`;
}
