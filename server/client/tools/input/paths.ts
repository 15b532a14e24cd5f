// The paths in a model's arguments, wherever they stand and however their fields are spelt.
import { isObject, protocolName, type Fields } from './fields.ts';

export interface NamedPath {
  readonly text: string;
  /** A `new` path may not exist yet. */
  readonly kind: 'existing' | 'new' | 'glob';
}

export interface PathMapper {
  path(named: NamedPath): string;
  /** The `folder` for a patch with these file names, if it needs one. */
  patchFolder(names: readonly NamedPath[]): string | undefined;
}

const NESTED = ['edits', 'from', 'operation'];
const ENVELOPE_NAME = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): *(.*\S)/gim;
const DIFF_NAMES = /^--- (?:a\/)?([^\t\r\n]+).*\r?\n\+\+\+ (?:b\/)?([^\t\r\n]+)/gm;
const BLOCK_NAME = /^(\S+)\r?\n(?:```.*\r?\n)?<{5,} SEARCH/gm;

/** The same arguments, with each path replaced. `outer` is the path that a request gives for all its edits. */
export function withPaths(given: Fields, mapper: PathMapper, outer?: unknown): Fields {
  const valueOf = (name: string): unknown =>
    Object.entries(given).find(([key]) => protocolName(key) === name)?.[1];
  const own = valueOf('path') || outer;
  const patch = valueOf('patch');
  const entries = Object.entries(given).map(([key, value]): [string, unknown] => {
    const name = protocolName(key);
    if (NESTED.includes(name)) return [key, nested(value, (inner) => withPaths(inner, mapper, own))];
    const kind = kindOf(name, given);
    const mapped = (text: unknown): unknown =>
      kind && typeof text === 'string' && text !== '' ? mapper.path({ text, kind }) : text;
    return [key, Array.isArray(value) ? value.map(mapped) : mapped(value)];
  });
  if (typeof patch === 'string' && patch !== '' && !given.folder && !given.type) {
    const names = namesIn(patch);
    const folder = names.length > 0 || !own ? mapper.patchFolder(names) : undefined;
    if (folder) entries.push(['folder', folder]);
  }
  return Object.fromEntries(entries);
}

function kindOf(name: string, edit: Fields): NamedPath['kind'] | undefined {
  if (name === 'glob') return 'glob';
  if (name === 'moveTo') return 'new';
  if (name === 'folder' || name === 'declaredIn') return 'existing';
  if (name !== 'path') return undefined;
  return creates(edit) ? 'new' : 'existing';
}

function creates(edit: Fields): boolean {
  return Object.entries(edit).some(([key, value]) => {
    const name = protocolName(key);
    if (name === 'edits') return [parsed(value)].flat().some((inner) => isObject(inner) && creates(inner));
    if (name === 'oldText') return value === '';
    return value === 'create_file' || (['create', 'content'].includes(name) && value != null);
  });
}

function nested(value: unknown, change: (inner: Fields) => Fields): unknown {
  const inner = parsed(value);
  if (Array.isArray(inner)) return inner.map((item) => nested(item, change));
  return isObject(inner) ? change(inner) : value;
}

/** JSON text that does not parse is left for the tool to refuse. */
function parsed(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function namesIn(patch: string): NamedPath[] {
  const named = (text: string, isNew: boolean): NamedPath => ({ text, kind: isNew ? 'new' : 'existing' });
  const enveloped = [...patch.matchAll(ENVELOPE_NAME)];
  if (enveloped.length > 0)
    return enveloped.map(([, verb, name]) => named(name!, /^(add|move)/i.test(verb!)));
  return [
    ...[...patch.matchAll(DIFF_NAMES)].map(([, old, fresh]) =>
      old === '/dev/null' ? named(fresh!, true) : named(old!, false),
    ),
    ...[...patch.matchAll(BLOCK_NAME)]
      .filter(([, name]) => /\w/.test(name!) && !name!.startsWith('```'))
      .map(([, name]) => named(name!, true)),
  ];
}
