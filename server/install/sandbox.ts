// Telling that a sandbox stands in the way, and finding a state folder that it leaves open.
import { mkdirSync, rmdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addressOf, checkPrivate } from './address.ts';
import { shortHash, stateFolder } from './folders.ts';

/** Whether a sandbox or a permission stood in the way. Making a folder below a read-only one may give ENOENT. */
export function isDenial(error: unknown): boolean {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  return ['EPERM', 'EACCES', 'EROFS'].includes(code) || (code === 'ENOENT' && syscall === 'mkdir');
}

/** The exit status of a daemon that was not allowed to listen. */
export const DENIED_STATUS = 77;

/** Only a write tells: in a sandbox, a folder may exist and have its rights, and still refuse. */
export function canWrite(folder: string): boolean {
  const probe = join(folder, `probe-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    mkdirSync(probe, { recursive: true, mode: 0o700 });
    rmdirSync(probe);
    return true;
  } catch {
    return false;
  }
}

/** The state folder, or else a stand-in in the runtime folder or the temporary one, which sandboxes leave open. */
export function usableStateFolder(root: string): string {
  const usual = stateFolder(root);
  if (canWrite(usual)) return usual;
  const inRuntime = (): string => {
    const { folder, name } = addressOf(root);
    return join(folder, `${name}.state`);
  };
  const inTemporary = (): string => {
    const folder = join(tmpdir(), `stet-${process.getuid?.() ?? 'state'}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    checkPrivate(folder, 0o022);
    return join(folder, `${shortHash(root)}.state`);
  };
  for (const standIn of [inRuntime, inTemporary]) {
    try {
      if (canWrite(standIn())) return standIn();
    } catch (error) {
      if (!isDenial(error)) throw error;
    }
  }
  return usual;
}
