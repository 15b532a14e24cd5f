// Where a user's stored state and settings are. Clients and the daemon work this out alike.
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

/** FNV-1a. It only names files, and spares the command line the time that node:crypto takes to load. */
export function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

/** The folder that a variable names. A relative path counts as none. */
export function fromEnvironment(name: string): string | undefined {
  const value = process.env[name];
  return value && isAbsolute(value) ? value : undefined;
}

export function stetHome(): string | undefined {
  return process.env.STET_HOME ? resolve(process.env.STET_HOME) : undefined;
}

/** Where a workspace's history, journal and lock are kept. */
export function stateFolder(root: string): string {
  const home = stetHome();
  const base =
    fromEnvironment(process.platform === 'win32' ? 'LOCALAPPDATA' : 'XDG_STATE_HOME') ??
    join(homedir(), '.local', 'state');
  return join(home ? join(home, 'state') : join(base, 'stet'), shortHash(root));
}

/** Where the user's settings and trusted roots are kept. */
export function settingsFolder(): string {
  const home = stetHome();
  const base =
    fromEnvironment(process.platform === 'win32' ? 'APPDATA' : 'XDG_CONFIG_HOME') ??
    join(homedir(), '.config');
  return home ? join(home, 'config') : join(base, 'stet');
}
