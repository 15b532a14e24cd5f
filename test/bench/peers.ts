// The tools that stet is measured against. They are installed here at first use, apart from the project's own.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const folder = resolve('test/bench/peers');

function installed(path: string): string {
  if (!existsSync(join(folder, 'node_modules', path)))
    execSync('npm install --ignore-scripts', { cwd: folder, stdio: ['ignore', 2, 2] });
  return join(folder, 'node_modules', path);
}

/** A program in the package for this platform, so that no launcher script is timed. */
function native(scope: string, name: string): string {
  const base = installed(scope);
  const wanted = new RegExp(`${process.platform}-${process.arch}(?!-musl).*[\\\\/]${name}(\\.exe)?$`);
  const found = (readdirSync(base, { recursive: true, withFileTypes: true }) as any[])
    .map((entry) => entry.isFile() && join(entry.parentPath, entry.name))
    .find((path) => path && wanted.test(path));
  if (!found) throw new Error(`${scope} has no ${name} for this platform`);
  return found;
}

export const astGrep = () => native('@ast-grep', 'ast-grep');
export const codex = () => native('@openai', 'codex');
const filesystemServer = () => installed('@modelcontextprotocol/server-filesystem/dist/index.js');

export async function filesystemClient(root: string) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [filesystemServer(), root],
      stderr: 'ignore',
    }),
  );
  return client;
}
