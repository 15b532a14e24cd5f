// What one run of a hook leaves for the next, since each is a process of its own.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addressOf } from '../install/address.ts';
import { shortHash } from '../install/folders.ts';

const KEPT_MS = 3_600_000;

export function folderOf(root: string): string {
  const { folder, name } = addressOf(root);
  return join(folder, `${name}.hooks`);
}

export function remember(folder: string, key: unknown, text: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(fileOf(folder, key), text);
}

/** Gives it once. */
export function recall(folder: string, key: unknown): string | undefined {
  forgetOld(folder);
  const path = fileOf(folder, key);
  if (!statSync(path, { throwIfNoEntry: false })) return undefined;
  const text = readFileSync(path, 'utf8');
  rmSync(path, { force: true });
  return text;
}

function forgetOld(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (/^[\da-z]{1,13}\.txt$/.test(name) && Date.now() - written > KEPT_MS) rmSync(path, { force: true });
  }
}

function fileOf(folder: string, key: unknown): string {
  return join(folder, `${shortHash(JSON.stringify(key))}.txt`);
}
