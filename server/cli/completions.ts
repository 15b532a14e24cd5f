// Completion scripts, made from the tables that the parser reads.
import { methods } from '../protocol/methods.ts';
import { commands } from './commands.ts';
import { everywhere, spellings, type Flag } from './flags.ts';
import { UsageError } from './usage.ts';

const scripts: Record<string, () => string> = { bash, zsh, fish, powershell };

/** The words that may follow a command or a flag, in place of a file's name. */
const choices = {
  '--at': 'before after start end',
  '--format': 'grep paths csv json',
  '--typecheck': 'report refuse',
  '--take': 'ours theirs both base',
  '--cell-type': 'code markdown raw',
  completions: Object.keys(scripts).join(' '),
  // `stet stop` is the way to stop the daemon.
  call: Object.keys(methods)
    .filter((method) => method !== 'stet/stop')
    .join(' '),
};

export function completions(shell: string): string {
  const name = shell === 'pwsh' ? 'powershell' : shell.toLowerCase();
  if (!Object.hasOwn(scripts, name))
    throw new UsageError(`There are no completions for "${shell}". Choose from: ${choices.completions}.`);
  return scripts[name]!();
}

function words(flags: readonly Flag[]): string {
  return flags
    .flatMap(spellings)
    .map((name) => `--${name}`)
    .join(' ');
}

function eachCommand(line: (name: string, flags: string) => string): string {
  return Object.entries(commands)
    .map(([name, { flags }]) => line(name, words(flags)))
    .join('\n');
}

function eachChoice(line: (after: string, words: string) => string): string {
  return Object.entries(choices)
    .map(([after, list]) => line(after, list))
    .join('\n');
}

function commandNames(): string {
  return Object.keys(commands).join(' ');
}

function bash(): string {
  return `_stet() {
  local current=\${COMP_WORDS[COMP_CWORD]} offered='${commandNames()}' flags= word
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in
${eachCommand((name, flags) => `      ${name}) offered= flags='${flags}'; break ;;`)}
    esac
  done
  case \${COMP_WORDS[COMP_CWORD-1]} in
${eachChoice((after, list) => `    ${after}) offered='${list}' ;;`)}
  esac
  [[ $current == -* ]] && offered="$flags ${words(everywhere)}"
  COMPREPLY=($(compgen -W "$offered" -- "$current"))
}
complete -o default -F _stet stet
`;
}

function zsh(): string {
  return `#compdef stet
_stet() {
  local offered='${commandNames()}' flags= word
  for word in \${words[2,CURRENT-1]}; do
    case $word in
${eachCommand((name, flags) => `      ${name}) offered= flags='${flags}'; break ;;`)}
    esac
  done
  case \${words[CURRENT-1]} in
${eachChoice((after, list) => `    ${after}) offered='${list}' ;;`)}
  esac
  [[ $PREFIX == -* ]] && offered="$flags ${words(everywhere)}"
  if [[ -n $offered ]]; then compadd -- \${=offered}; else _files; fi
}
if [[ \${funcstack[1]} == _stet ]]; then _stet; else compdef _stet stet; fi
`;
}

function fish(): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const options = (flags: readonly Flag[], condition: string): string[] =>
    flags.flatMap((flag) =>
      spellings(flag).map((name) => {
        const required = flag.kind === 'switch' ? '' : ' -r';
        const list = (choices as Record<string, string>)[`--${name}`];
        const value = list ? ` -x -a '${list}'` : required;
        return `complete -c stet${condition} -l ${name}${value} -d ${quoted(flag.help)}`;
      }),
    );
  const after = (name: string): string => ` -n '__fish_seen_subcommand_from ${name}'`;
  return [
    ...options(everywhere, ''),
    ...Object.entries(commands).flatMap(([name, { summary, flags }]) => [
      `complete -c stet -n 'not __fish_seen_subcommand_from ${commandNames()}' -f -a ${name} -d ${quoted(summary)}`,
      ...options(flags, after(name)),
    ]),
    ...(['completions', 'call'] as const).map(
      (name) => `complete -c stet${after(name)} -f -a '${choices[name]}'`,
    ),
    '',
  ].join('\n');
}

function powershell(): string {
  return `Register-ArgumentCompleter -Native -CommandName stet -ScriptBlock {
  param($current, $ast, $cursor)
  $flags = @{
${eachCommand((name, flags) => `    '${name}' = '${flags}'`)}
  }
  $choices = @{
${eachChoice((after, list) => `    '${after}' = '${list}'`)}
  }
  $before = @($ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  $command = $before | Where-Object { $flags.ContainsKey($_) } | Select-Object -First 1
  $offered = if ($current -like '-*') { $flags["$command"] + ' ${words(everywhere)}' }
    elseif ($choices.ContainsKey($before[-1])) { $choices[$before[-1]] }
    elseif (-not $command) { '${commandNames()}' }
  -split "$offered" | Where-Object { $_.StartsWith($current) } |
    ForEach-Object { [System.Management.Automation.CompletionResult]::new($_) }
}
`;
}
