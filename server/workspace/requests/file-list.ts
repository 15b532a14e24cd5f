// The files of an answer, within its limits: those of a glob, or those with matches.
import type { LocatedFile, LocateResult } from '../../protocol/results.ts';
import type { ListOptions } from './match-list.ts';

/** What a file costs besides its path, in characters. */
const OVERHEAD = 8;

export function fileList(
  all: readonly LocatedFile[],
  { room, limit = Infinity }: ListOptions,
): Pick<LocateResult, 'matches' | 'files' | 'omitted'> {
  const files: LocatedFile[] = [];
  let left = room;
  for (const file of all) {
    if (files.length >= limit || left <= 0) break;
    files.push(file);
    left -= file.path.length + OVERHEAD;
  }
  const omitted =
    files.length < all.length
      ? `More files follow the first ${files.length}, of ${all.length}: narrow the search.`
      : undefined;
  return { matches: [], files, omitted };
}
