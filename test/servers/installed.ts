// Finds the real language servers for tests.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import which from 'which';
import { sandbox } from '../support/sandbox.ts';
import { writeSettings } from './projects.ts';

/** CI installs these. The other rows are tested where they happen to be installed. */
const REQUIRED = ['tsc', 'ty', 'gopls'];
const rows = JSON.parse(readFileSync('grammars/servers.json', 'utf8'));

/** A row of settings that puts this server first. Where it is missing, the test is skipped, and says so. */
export function serverRow(id: string, context: { skip(note: string): never }) {
  const { command, version } = rows.find((row) => row.id === id);
  const fits = (file) =>
    !version ||
    new RegExp(version.matches).test(spawnSync(file, version.args, { encoding: 'utf8' }).stdout ?? '');
  if (which.sync(command[0], { all: true, nothrow: true })?.some(fits)) return { id, patienceMs: 120_000 };
  const missing = `The language server ${id} is not on the PATH.`;
  if (REQUIRED.includes(id) && process.env.STET_REQUIRE_TOOLS === '1') throw new Error(missing);
  console.warn(`Skipped: ${missing}`);
  return context.skip(missing);
}

export const waitMs = 120_000;

/** A trusted root whose server has started. */
export async function trusted(id, context, files) {
  const row = serverRow(id, context);
  const box = sandbox(files);
  writeSettings(box, [row]);
  expect((await box.run(['trust'])).status).toBe(0);
  // A request with no `waitMs` would give up on a server that starts slowly.
  expect(await box.stet.diagnostics({ waitMs })).toMatchObject({ state: 'checked' });
  return box;
}
