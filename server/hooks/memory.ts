// What one run of a hook leaves for the next, since each is a process of its own.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addressOf, shortHash } from '../install/address.ts';

const KEPT_MS = 3_600_000;

function folderOf(root: string): string {
  const { folder, name } = addressOf(root);
  return join(folder, `${name}.hooks`);
}

export function remember(root: string, key: unknown, text: string): void {
  const folder = folderOf(root);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > KEPT_MS) rmSync(path, { force: true });
  }
  writeFileSync(join(folder, shortHash(JSON.stringify(key))), text);
}

/** Gives it once. */
export function recall(root: string, key: unknown): string | undefined {
  const path = join(folderOf(root), shortHash(JSON.stringify(key)));
  if (!statSync(path, { throwIfNoEntry: false })) return undefined;
  const text = readFileSync(path, 'utf8');
  rmSync(path, { force: true });
  return text;
}
