// How a host starts stet. It names Node and the script, since a host may have another PATH, and on Windows
// cannot start npm's `stet.cmd` without a shell.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { ConnectOptions } from '../client/connection/options.ts';
import { packageFile } from '../install/package.ts';
import { nodeProgram } from '../install/programs.ts';

/** The limits that setup passes on to the server, the hook and the plugin. */
export type Limits = Pick<ConnectOptions, 'readOnly' | 'allow' | 'deny'>;

export interface Launch {
  readonly node: string;
  readonly stet: string;
  readonly options: Limits;
  /** The same options, for the command line. */
  readonly flags: readonly string[];
  /** What else a person has given the server, such as `--root`. */
  readonly serverFlags?: readonly string[];
}

export function launchWith({ readOnly = false, allow: folders = [], deny = [] }: Limits): Launch {
  const allow = folders.map((folder) => resolve(folder));
  return {
    node: nodeProgram(),
    stet: packageFile('dist/stet.cjs'),
    options: { readOnly, allow, deny },
    flags: [
      ...(readOnly ? ['--read-only'] : []),
      ...allow.map((folder) => `--allow=${folder}`),
      ...deny.map((glob) => `--deny=${glob}`),
    ],
  };
}

/** The limits in the command line of a server that is set up already, and its other words after `mcp`. */
export function flagsIn(words: readonly unknown[]): { limits: Limits; others: string[] } {
  const args = words.map(String);
  const list = { type: 'string', multiple: true } as const;
  const options = { allow: list, deny: list, 'read-only': { type: 'boolean' } } as const;
  const { values, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const ofLimits = tokens.flatMap((token) => {
    if (token.kind !== 'option' || !Object.hasOwn(options, token.name)) return [];
    return token.inlineValue === false ? [token.index, token.index + 1] : [token.index];
  });
  const start = args.includes('mcp') ? args.indexOf('mcp') : args.length;
  return {
    limits: {
      readOnly: values['read-only'] === true,
      allow: values.allow?.map(String),
      deny: values.deny?.map(String),
    },
    others: args.filter((_, i) => i > start && !ofLimits.includes(i)),
  };
}

/** A line for the shell that the host runs its hooks in. */
export function hookCommand(
  { node, stet, flags }: Launch,
  host: string,
  platform = process.platform,
): string {
  const line = (program: string, quote: (word: string) => string): string =>
    [program, quote(stet), 'hook', host, ...flags.map(quote)].join(' ');
  if (platform !== 'win32') return line(forSh(node), forSh);
  if (host === 'gemini') return line(`& ${forPowerShell(node)}`, forPowerShell);
  // Codex may use PowerShell or cmd. Both take a bare first word and double quotes, and each expands some signs in those.
  const expanded = [stet, ...flags].find((word) => /["$`%]/.test(word));
  if (expanded) throw new Error(`Codex's shell would change ${expanded}, which holds one of " $ \` %.`);
  return line('node', (word) => `"${word}"`);
}

/** The lines for before and after an edit. Where `sh` runs them, the second starts Node only if the first left notes. */
export function hookCommandsAround(
  launch: Launch,
  host: string,
  notesFolder: string,
  platform = process.platform,
): { before: string; after: string } {
  const command = hookCommand(launch, host, platform);
  if (platform === 'win32') return { before: command, after: command };
  const before = `STET_HOOK_NOTES=${forSh(notesFolder)} ${command}`;
  return { before, after: `set -- ${forSh(notesFolder)}/*; if [ -e "$1" ]; then ${before}; fi` };
}

function forSh(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** PowerShell takes curly quotes for quotes too. */
function forPowerShell(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}

/** Whether a hook is one that setup made, from this install or another. */
export function isOwnHook(hook: unknown): boolean {
  return /stet\.cjs['"] hook /.test(String((hook as { command?: unknown } | null)?.command));
}
