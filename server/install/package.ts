// The installed package's own files.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nearestWith } from './roots.ts';

let installed: string | undefined;

/** A file of the installed package. */
export function packageFile(path: string): string {
  installed ??= nearestWith(dirname(fileURLToPath(import.meta.url)), 'grammars');
  if (!installed)
    throw new Error('stet cannot find its own files. If you bundle your program, leave stet-lsp external.');
  return join(installed, path);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}

/** A digest of everything that went into this build. */
export function buildId(): string {
  return readFileSync(packageFile('dist/build-id'), 'utf8').trim();
}
