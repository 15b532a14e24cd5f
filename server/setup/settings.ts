// A host's settings files, read and edited by stet itself, so that their comments and layout stay.
import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Stet } from '../client/stet.ts';
import { isObject, type Fields } from '../client/tools/input/fields.ts';
import type { Edit } from '../protocol/targets.ts';
import { MARK, type Entry, type Installation } from './hosts.ts';
import { isOwnHook } from './launch.ts';

type Key = readonly (string | number)[];

const WHOLE = 2 ** 30;

export class Settings {
  private readonly values = new Map<string, Fields | undefined>();

  private constructor(
    readonly stet: Stet,
    private readonly installation: Installation,
  ) {}

  /** It starts no daemon, since the home folder is nobody's workspace. Close `stet` afterwards. */
  static async open(installation: Installation): Promise<Settings> {
    const files = new Set([installation.server, ...installation.hooks].map(({ file }) => file));
    const allow = [...files, ...Object.keys(installation.files)].map(realFolderOf);
    const stet = new Stet({ root: homedir(), allow, daemon: false, name: 'setup' });
    const settings = new Settings(stet, installation);
    for (const path of files) settings.values.set(path, await valueOf(stet, path));
    return settings;
  }

  /** The server's entry as it stands. */
  get server(): Fields | undefined {
    const value = this.at(this.installation.server);
    return isObject(value) ? value : undefined;
  }

  /** To apply in sequence. There are none if all is in place. */
  additions(): Edit[] {
    const { server, hooks, files } = this.installation;
    const missing = [...this.values].filter(([, value]) => value === undefined).map(([path]) => path);
    return [
      ...missing.map((path) => ({ path, create: path.endsWith('.toml') ? '' : '{}\n' })),
      ...this.serverEdits(server),
      ...hooks.flatMap((hook) => this.hookEdits(hook)),
      ...Object.entries(files).flatMap(([path, text]) => {
        const old = ownText(path);
        return old === text ? [] : [{ path, create: text }];
      }),
    ];
  }

  /** To apply in sequence. */
  removals(): Edit[] {
    const { server, hooks, files } = this.installation;
    const edits = this.server ? [this.removal(server.file, server.key)] : [];
    for (const hook of hooks) {
      const own = this.ownHook(hook);
      if (own) edits.push(this.removal(hook.file, own.key));
    }
    const written = Object.keys(files).filter((path) => ownText(path) !== undefined);
    const gone = edits.filter(({ symbol }) => symbol === undefined).map(({ path }) => path);
    return [
      ...edits.filter(({ path, symbol }) => symbol === undefined || !gone.includes(path)),
      ...written.map((path) => ({ path, delete: true })),
    ];
  }

  private serverEdits({ file, key, value, sets = [] }: Entry): Edit[] {
    const old = this.server;
    if (!old) return [setting(file, key, value)];
    return Object.entries(value).flatMap(([name, ours]) => {
      const theirs = old[name];
      const wanted = sets.includes(name) ? [...new Set([theirs ?? [], ours].flat())] : ours;
      return isDeepStrictEqual(theirs, wanted) ? [] : [setting(file, [...key, name], wanted)];
    });
  }

  private hookEdits(hook: Entry): Edit[] {
    const { file, key, value } = hook;
    const list = this.at(hook);
    if (list === undefined) return [setting(file, key, [value])];
    if (!Array.isArray(list)) throw new Error(`${key.join('.')} in ${file} is not a list.`);
    const own = this.ownHook(hook);
    if (!own) return [{ ...setting(file, key, value), at: 'end' }];
    return isDeepStrictEqual(this.at(own), own.value) ? [] : [setting(file, own.key, own.value)];
  }

  /** It takes along the parents that it empties, up to the file itself, unless those could hold a comment. */
  private removal(file: string, key: Key): Edit {
    const parentOf = (path: Key): object => this.at({ file, key: path.slice(0, -1) }) as object;
    let removed = key;
    while (removed.length > 0 && Object.keys(parentOf(removed)).length === 1 && isPlainJson(file))
      removed = removed.slice(0, -1);
    // Deleting a link would leave the entry in the file that it leads to.
    if (removed.length === 0 && lstatSync(file).isSymbolicLink()) return { path: file, create: '{}\n' };
    if (removed.length === 0) return { path: file, delete: true };
    Reflect.deleteProperty(parentOf(removed), removed.at(-1)!);
    return { path: file, symbol: symbolOf(removed), delete: true };
  }

  /** Where setup's group stands, and what it should hold. In a group that a person has added to, the one hook. */
  private ownHook(entry: Entry): { file: string; key: Key; value: unknown } | undefined {
    const { file, key, value } = entry;
    const groups = this.at(entry);
    for (const [i, group] of (Array.isArray(groups) ? groups : []).entries()) {
      const hooks: unknown[] = isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
      const j = hooks.findIndex(isOwnHook);
      if (j < 0) continue;
      if (hooks.length === 1) return { file, key: [...key, i], value };
      return { file, key: [...key, i, 'hooks', j], value: (value.hooks as unknown[])[0] };
    }
    return undefined;
  }

  private at({ file, key }: { file: string; key: Key }): unknown {
    return key.reduce<unknown>((value, name) => (value as Fields | undefined)?.[name], this.values.get(file));
  }
}

/** Nothing for a file that is missing or blank. */
async function valueOf(stet: Stet, path: string): Promise<Fields | undefined> {
  if (!existsSync(path) || readFileSync(path, 'utf8').trim() === '') return undefined;
  const { value } = await stet.read({ path, symbol: '', budget: WHOLE });
  if (!isObject(value)) throw new Error(`${path} does not hold an object.`);
  return value;
}

function setting(path: string, key: Key, value: unknown): Edit {
  return { path, symbol: symbolOf(key), value: value as Edit['value'] };
}

/** In brackets, a key is made at the top even if a project's settings have one of that name further down. */
function symbolOf(key: Key): string {
  return key.map((name) => `[${JSON.stringify(name)}]`).join('');
}

function isPlainJson(path: string): boolean {
  try {
    JSON.parse(readFileSync(path, 'utf8'));
    return true;
  } catch {
    return false;
  }
}

/** The text of a plugin's file, if there is one. It throws for a script that setup did not write. */
function ownText(path: string): string | undefined {
  const text = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  if (text === undefined || path.endsWith('.json') || text.startsWith(MARK)) return text;
  throw new Error(`${path} was not written by stet setup. Move it away first.`);
}

/** The folder that a path really lies in, which for linked dotfiles is outside the host's. */
function realFolderOf(path: string): string {
  return existsSync(path) ? dirname(realpathSync.native(path)) : realFolderOf(dirname(path));
}
