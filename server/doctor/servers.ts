// Which language servers a workspace could use, and how those in use are doing. It runs none.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderServer } from '../client/render-checks.ts';
import { settingsFolder } from '../install/folders.ts';
import { packageFile } from '../install/package.ts';
import { isTrusted } from '../install/trust.ts';
import type { StatusResult } from '../protocol/results.ts';
import { installed } from '../servers/program.ts';
import { rowsOf } from '../servers/rows.ts';
import type { Check } from './check.ts';

export async function serverChecks(root: string, status: StatusResult | undefined): Promise<Check[]> {
  const inUse = (status?.servers ?? []).map((server): Check => ({
    name: 'Language server',
    state: server.state === 'failed' ? 'broken' : 'ok',
    text: renderServer(server),
  }));
  return [{ name: 'Type checks', ...(await availability(root)) }, ...inUse];
}

async function availability(root: string): Promise<Omit<Check, 'name'>> {
  const userFile = join(settingsFolder(), 'settings.json');
  const userRows = existsSync(userFile) ? new TextDecoder().decode(readFileSync(userFile)) : undefined;
  const rows = rowsOf(readFileSync(packageFile('grammars/servers.json'), 'utf8'), userRows);
  if ('fault' in rows) return { state: 'broken', text: `${userFile}: ${rows.fault}` };
  const found: string[] = [];
  for (const row of rows) {
    // Telling the version would run a project's program, which may not be trusted.
    if ((await installed(row, [root])).length > 0)
      found.push(row.version ? `${row.id} (if new enough)` : row.id);
  }
  if (found.length === 0)
    return {
      state: 'off',
      text: `No language server is installed. stet knows ${rows.map(({ id }) => id).join(', ')}.`,
    };
  return isTrusted(root)
    ? { state: 'ok', text: `Trusted, with ${found.join(', ')}.` }
    : { state: 'off', text: `Found ${found.join(', ')}. To let them run here, run: stet trust` };
}
