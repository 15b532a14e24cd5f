// Other programs on this machine.
import { statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';

/** The file that a shell would run for a name. Relative folders of the PATH, which a project could fill, do not count. */
export function findProgram(name: string): string | undefined {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && (process.platform === 'win32' || (stats.mode & 0o111) !== 0);
  } catch {
    return false;
  }
}

/** Inside a host that is built on Bun or Electron, `process.execPath` would start that host again. */
export function nodeProgram(): string {
  const isNode = /^node/i.test(basename(process.execPath)) && !process.versions.bun;
  const program = isNode ? process.execPath : findProgram('node');
  if (!program)
    throw new Error(`stet's daemon needs Node. ${process.execPath} is not Node, and none is on the PATH.`);
  return program;
}
