// From the globs of a request to the set of files that they name.
import { isAbsolute, posix, sep } from 'node:path';
import picomatch from 'picomatch';
import { pathBelow, statOf } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import { isExclusion } from '../../protocol/globs.ts';
import { field, say } from '../../protocol/message.ts';
import type { Client } from '../access.ts';
import { checkGlobs, covering, GLOB_OPTIONS } from '../path-rules.ts';

/** Where a walk starts, and how many levels it goes down. `real` may be a file. */
export interface Start {
  readonly real: string;
  readonly depth?: number;
}

/** A set of files: those at or below `starts` that `includes` takes. */
export interface Files {
  readonly starts: readonly Start[];
  includes(real: string): boolean;
}

export function filesBelow(folder: string): Files {
  return { starts: [{ real: folder }], includes: (real) => pathBelow(folder, real) !== undefined };
}

/** In a list, a glob that starts with `!` leaves files out, and a list of only those starts from all files. */
export function filesOfGlob(client: Client, glob: string | readonly string[]): Files | Refusal {
  const globs = [glob].flat();
  const tooLarge = checkGlobs(globs);
  if (tooLarge) return tooLarge;
  if (typeof glob === 'string' && isExclusion(glob))
    return new Refusal('invalid-params', 'A glob cannot start with "!" unless it is in a list.', {
      advice: say`To leave names out, send ${field('glob', ['src/**', '!*.test.ts'])}.`,
    });
  const wanted = globs.filter((one) => !isExclusion(one));
  const sets: Files[] = [];
  for (const one of wanted.length > 0 ? wanted : ['.']) {
    const files = filesOfOne(client, one);
    if (files instanceof Refusal) return files;
    sets.push(files);
  }
  const excluded = covering(
    client.root,
    globs.filter(isExclusion).map((one) => one.slice(1)),
  );
  const starts = new Map(sets.flatMap((set) => set.starts).map((start) => [JSON.stringify(start), start]));
  return {
    starts: [...starts.values()],
    includes: (real) => sets.some((set) => set.includes(real)) && !excluded(client.placeOf(real).path),
  };
}

function filesOfOne(client: Client, glob: string): Files | Refusal {
  const { base, rest } = splitGlob(client, sep === '\\' ? glob.replaceAll('\\', '/') : glob);
  const place = client.resolve({ path: base || (isAbsolute(glob) ? '/' : '.') });
  if (place instanceof Refusal) return place;
  if (!rest) return filesBelow(place.real);
  const regex = picomatch.makeRe(rest, GLOB_OPTIONS);
  return {
    starts: [{ real: place.real, depth: rest.includes('**') ? undefined : rest.split('/').length }],
    includes(real) {
      const below = pathBelow(place.real, real);
      return !!below && (below === rest || regex.test(below));
    },
  };
}

/** A name such as `[id].ts` or `(group)` means itself where there is a file or folder of that name. */
function splitGlob(client: Client, glob: string): { base: string; rest: string } {
  const scanned = picomatch.scan(glob, { unescape: true });
  let { base } = scanned;
  const names = scanned.glob.split('/');
  while (names[0] && !/[*?\\]/.test(names[0])) {
    const path = posix.join(base || (isAbsolute(glob) ? '/' : '.'), names[0]);
    const place = client.resolve({ path });
    if (place instanceof Refusal || !statOf(place.real)) break;
    base = path;
    names.shift();
  }
  // Further down, plain parentheses are part of a name too, and no group.
  return { base, rest: names.join('/').replace(/(?<=^|\/)\(([^/()|*?]+)\)(?=\/|$)/g, '\\($1\\)') };
}
