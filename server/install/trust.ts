// The roots in which a person has let language servers run. Each is a file in the user's settings folder.
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { settingsFolder, shortHash } from './folders.ts';

const TRUST_VERSION = 1;

function trustFile(root: string): string {
  return join(settingsFolder(), 'trust', `${shortHash(root)}.json`);
}

function recordOf(root: string): string {
  return `${JSON.stringify({ version: TRUST_VERSION, root })}\n`;
}

/** A workspace that holds the settings folder could have brought its own trust. */
function holdsSettings(root: string): boolean {
  return (realpathSync.native(settingsFolder()) + sep).startsWith(root.endsWith(sep) ? root : root + sep);
}

export function isTrusted(root: string): boolean {
  const file = trustFile(root);
  return existsSync(file) && readFileSync(file, 'utf8') === recordOf(root) && !holdsSettings(root);
}

export function grantTrust(root: string): void {
  const file = trustFile(root);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  if (holdsSettings(root))
    throw new Error(
      `${root} cannot be trusted, as it holds ${settingsFolder()}, where trust is kept. Run this in a project.`,
    );
  writeFileSync(file, recordOf(root), { mode: 0o600 });
}

export function revokeTrust(root: string): void {
  rmSync(trustFile(root), { force: true });
}
