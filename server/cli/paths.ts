// Files as a shell names them: several paths, folders and globs become the one `path` or `glob` of a request.
import { statSync } from 'node:fs';
import { targetFields } from '../protocol/fields.ts';
import { isExclusion, literalGlob } from '../protocol/globs.ts';
import type { Fields } from './fields.ts';
import type { Folder } from './folder.ts';
import { UsageError } from './usage.ts';

/** A search starts at the working folder, except one for `uses`, which is worth little unless it is whole. */
export function orHere(fields: Fields, folder: Folder): Fields {
  const named = ['path', 'uri', 'glob', 'uses'].some((field) => field in fields);
  return named || !folder.isInRoot ? fields : { ...fields, path: '.' };
}

export function hasTarget(fields: Fields): boolean {
  return Object.keys(targetFields).some((field) => field in fields);
}

/** `searching` says whether a folder stands for the files in it. For `--delete` with no target, it must not. */
export function withFiles({ path, glob, ...fields }: Fields, folder: Folder, searching: boolean): Fields {
  const paths = [path ?? []].flat() as string[];
  const globs = [glob ?? []].flat() as string[];
  const onlyExcludes = globs.every(isExclusion);
  const isFolder = (name: string): boolean => statOf(folder, name)?.isDirectory() === true;
  const asGlobs = paths.length > 1 || (onlyExcludes && paths.some((name) => searching && isFolder(name)));
  if (!asGlobs) {
    const whole = paths.length === 0 && globs.length > 1 && onlyExcludes ? ['.', ...globs] : globs;
    return {
      ...fields,
      ...(paths.length > 0 && { path: paths[0] }),
      ...(globs.length > 0 && { glob: whole.length === 1 ? whole[0] : whole }),
    };
  }
  const missing = paths.find((name) => !statOf(folder, name));
  if (missing !== undefined)
    throw new UsageError(`"${missing}" is no file or folder. Quote a text that has spaces.`);
  if (!searching)
    throw new UsageError(
      `"${paths[1]}" is one argument too many. Several paths need a target, such as --old.`,
    );
  if (!onlyExcludes)
    throw new UsageError("Beside several paths, a --glob can only leave files out, as '!*.test.ts' does.");
  return { ...fields, glob: [...paths.map(literalGlob), ...globs] };
}

function statOf(folder: Folder, path: string): { isDirectory(): boolean } | undefined {
  try {
    return statSync(folder.absolute(path));
  } catch {
    return undefined;
  }
}
