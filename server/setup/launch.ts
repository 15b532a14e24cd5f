// How a host starts stet. It names Node and the script, since a host may have another PATH, and on Windows
// cannot start npm's `stet.cmd` without a shell.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { ConnectOptions } from '../client/connection/options.ts';
import { packageFile } from '../install/address.ts';
import { nodeProgram } from '../install/programs.ts';

/** The limits that setup passes on to the server, the hook and the plugin. */
export type Limits = Pick<ConnectOptions, 'readOnly' | 'allow' | 'deny'>;

export interface Launch {
  readonly node: string;
  readonly stet: string;
  readonly options: Limits;
  /** The same options, for the command line. */
  readonly flags: readonly string[];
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

/** The limits in the arguments of a server that is set up already. */
export function limitsIn(args: readonly unknown[]): Limits {
  const list = { type: 'string', multiple: true } as const;
  const { values } = parseArgs({
    args: args.map(String),
    options: { allow: list, deny: list },
    strict: false,
  });
  return {
    readOnly: values['read-only'] === true,
    allow: values.allow?.map(String),
    deny: values.deny?.map(String),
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

function forSh(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** PowerShell takes curly quotes for quotes too. */
function forPowerShell(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}

/** Whether an item of a host's list of hooks is one that setup made, from this install or another. */
export function isOwnHook(item: unknown): boolean {
  const hooks = (item as { hooks?: { command?: unknown }[] } | null)?.hooks;
  return Array.isArray(hooks) && hooks.length === 1 && /stet\.cjs['"] hook /.test(String(hooks[0]?.command));
}
