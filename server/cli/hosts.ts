// The commands for agent hosts. Each is a bundle of its own, which the other commands need not load.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { ConnectOptions } from '../client/connection/options.ts';
import type * as Doctor from '../doctor/index.ts';
import type * as Hooks from '../hooks/index.ts';
import { loadBundle } from '../install/bundle.ts';
import type * as Setup from '../setup/index.ts';
import { exit } from './failure.ts';
import type { Fields } from './fields.ts';
import { readText } from './input.ts';
import { print, printJson, write } from './terminal.ts';
import { UsageError } from './usage.ts';

export async function runSetup(fields: Fields, options: ConnectOptions, json: boolean): Promise<number> {
  const { setup, hostNames } = loadBundle<typeof Setup>('setup').exports;
  const host = String(fields.host);
  if (!hostNames.includes(host))
    throw new UsageError(`There is no host "${host}". There are ${hostNames.join(', ')}.`);
  if (options.root !== undefined)
    throw new UsageError('--root cannot go with setup, which holds for every project.');
  const result = await setup({ ...options, host, dryRun: 'dryRun' in fields, remove: 'remove' in fields });
  const changed = (path: string): string => `Changed ${resolve(homedir(), path)}`;
  const changes = result.diff === undefined ? result.files.map(changed) : [result.diff.trimEnd()];
  await (json ? printJson(result) : print([...changes, ...result.notes].filter(Boolean).join('\n')));
  return exit.done;
}

export async function runDoctor(options: ConnectOptions, json: boolean): Promise<number> {
  const checks = await loadBundle<typeof Doctor>('doctor').exports.doctor(options);
  const lines = checks.map(({ state, name, text }) => `${state.padEnd(6)}  ${name}: ${text}`);
  await (json ? printJson({ checks }) : print(lines.join('\n')));
  return checks.some(({ state }) => state === 'broken') ? exit.refused : exit.done;
}

export async function runHook(fields: Fields, options: ConnectOptions): Promise<number> {
  const hooks = loadBundle<typeof Hooks>('hooks').exports;
  const answer = await hooks.runHook(String(fields.host), await readText('-'), options);
  // Not `printJson`: the answer is for a program, whatever the terminal is.
  if (answer) await write(process.stdout, `${JSON.stringify(answer)}\n`);
  return exit.done;
}
