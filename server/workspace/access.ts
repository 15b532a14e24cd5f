// Who is asking, and which files they may reach.
import { resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { entryPath, lstatOf, pathBelow, realPath } from '../disk/files.ts';
import { fromUnixShell, isReservedName, isWindows } from '../disk/windows.ts';
import { Refusal } from '../operations/refusal.ts';
import { field, say } from '../protocol/message.ts';
import type { ClientOptions } from '../protocol/requests.ts';
import { covering } from './path-rules.ts';

export interface FileRef {
  /** As answers name it: from the root, with `/`. */
  readonly path: string;
  /** The absolute path with every symbolic link resolved. Documents are keyed by it. */
  readonly real: string;
  /** As `real`, but with the last name unresolved: for a symbolic link, the link itself. */
  readonly entry: string;
}

export class Client {
  readonly readOnly: boolean;
  private readonly folders: readonly string[];
  private readonly denied: (path: string) => boolean;

  constructor(
    readonly root: string,
    readonly name: string,
    { readOnly = false, allow = [], deny = [] }: ClientOptions = {},
  ) {
    this.readOnly = readOnly;
    this.folders = [root, ...allow.map((folder) => realPath(resolve(root, folder)))];
    this.denied = covering(root, deny);
  }

  /** For a path whose links are resolved already. */
  placeOf(real: string): FileRef {
    return { path: shownPath(this.root, real), real, entry: real };
  }

  mayRead(real: string): boolean {
    return this.reaches(real) && !this.denied(shownPath(this.root, real));
  }

  /** With `follow` off, a symbolic link names itself and not its target, as for a move or a delete. */
  resolve(named: { path?: string; uri?: string }, follow = true): FileRef | Refusal {
    const given = named.path ?? (named.uri === undefined ? undefined : pathOfUri(named.uri));
    if (given instanceof Refusal) return given;
    if (given === undefined)
      return new Refusal('invalid-params', 'No file is named.', { advice: say`Add ${field('path')}.` });
    if (given.includes('\0')) return new Refusal('invalid-params', 'The path holds a NUL character.');
    const absolute = resolve(this.root, isWindows ? fromUnixShell(given) : given);
    const real = follow ? realPath(absolute) : entryPath(absolute);
    const entry = real === absolute ? real : entryPath(absolute);
    const path = pathBelow(this.root, absolute) ?? shownPath(this.root, this.reaches(entry) ? entry : real);
    if (!this.reaches(real)) {
      const how = pathBelow(this.root, absolute) === undefined ? 'is' : 'leads by a link to a place';
      return new Refusal('outside-root', `The path ${how} outside the root, ${this.root}.`, {
        path: given,
        advice: 'A client started with --allow DIR may use other folders.',
      });
    }
    if (
      [path, shownPath(this.root, real), shownPath(this.root, entry)].some(
        (name) => name && this.denied(name),
      )
    ) {
      return new Refusal('outside-root', 'This client was started with a --deny that covers the path.', {
        path,
      });
    }
    return { path: path || '.', real, entry: this.reaches(entry) ? entry : real };
  }

  /** Why this client may not write there, if it may not. */
  refuseWrite({ path, real, entry }: FileRef, dryRun: boolean): Refusal | undefined {
    // Windows takes `.git.` and `GIT~1` for `.git` too.
    if ([real, entry].some((name) => name.split(sep).some((part) => /^(\.git[. ]*|git~1)$/i.test(part)))) {
      return new Refusal('read-only', 'stet writes nothing inside .git.', { path });
    }
    const reserved = isWindows ? entry.split(sep).slice(1).find(isReservedName) : undefined;
    if (reserved !== undefined && !lstatOf(entry)?.isFile())
      return new Refusal('invalid-params', `Windows does not allow the name ${JSON.stringify(reserved)}.`, {
        path,
        advice:
          'Choose a name that is no device (such as nul or aux), has none of <>:"|?*, and ends in no dot or space.',
      });
    return this.readOnly && !dryRun
      ? new Refusal('read-only', 'This client is connected read-only.', { path })
      : undefined;
  }

  private reaches(real: string): boolean {
    return this.folders.some((folder) => pathBelow(folder, real) !== undefined);
  }
}

export function shownPath(root: string, real: string): string {
  return pathBelow(root, real) ?? real.replaceAll(sep, '/');
}

function pathOfUri(uri: string): string | Refusal {
  try {
    return fileURLToPath(uri);
  } catch {
    return new Refusal(
      'invalid-params',
      say`${field('uri')} must be a file: URI of this machine, and is ${JSON.stringify(uri.slice(0, 200))}.`,
    );
  }
}
