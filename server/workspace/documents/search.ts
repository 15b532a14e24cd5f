// Goes through many files for one target, letting other requests in as it goes.
import { isAbsolute, posix, sep } from 'node:path';
import picomatch from 'picomatch';
import { render } from '../../protocol/message.ts';
import { isSystemError, pathBelow, statOf } from '../../disk/files.ts';
import { walk } from '../../disk/walk.ts';
import { kindOf } from '../../operations/kinds.ts';
import { locateAll } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Match, Step } from '../../operations/target.ts';
import type { Client, FileRef } from '../access.ts';
import { decodedFor, type Document } from '../document.ts';
import { runRegex } from './regex-runner.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Buffers } from '../editors/buffers.ts';
import type { Documents } from './store.ts';

export interface SearchParts {
  readonly root: string;
  readonly documents: Documents;
  readonly buffers: Buffers;
}

/** A set of files: those below `folder`, to `depth`, that `includes` takes. */
export interface Files {
  readonly folder: string;
  readonly depth?: number;
  includes(real: string): boolean;
}

export function filesBelow(folder: string): Files {
  return { folder, includes: (real) => pathBelow(folder, real) !== undefined };
}

/** A name such as `[id].ts` or `(group)` means itself where there is a file or folder of that name. */
function splitGlob(client: Client, glob: string): { base: string; glob: string; negated: boolean } {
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
  const rest = names.join('/').replace(/(?<=^|\/)\(([^/()|*?]+)\)(?=\/|$)/g, '\\($1\\)');
  return { base, glob: rest, negated: scanned.negated };
}

export function filesOfGlob(client: Client, glob: string): Files | Refusal {
  const slashed = sep === '\\' ? glob.replaceAll('\\', '/') : glob;
  const { base, glob: rest, negated } = splitGlob(client, slashed);
  if (negated)
    return new Refusal('invalid-params', 'A glob cannot start with "!".', {
      advice: 'To leave names out, write "src/**/!(*.test).ts".',
    });
  const place = client.resolve({ path: base || (isAbsolute(glob) ? '/' : '.') });
  if (place instanceof Refusal) return place;
  if (!rest) return filesBelow(place.real);
  const matches = picomatch(rest, { dot: true });
  return {
    folder: place.real,
    depth: rest.includes('**') ? undefined : rest.split('/').length,
    includes: (real) => matches(pathBelow(place.real, real) ?? ''),
  };
}

/** The text documents among some files. `skipped` hears of those that cannot be read. */
export async function* scan(
  parts: SearchParts,
  client: Client,
  files: Files,
  job: Job,
  skipped?: (place: FileRef, why: string) => void,
): AsyncGenerator<{ place: FileRef; document: Document }> {
  const { root, documents, buffers } = parts;
  const open = buffers.files().filter((real) => files.includes(real));
  await buffers.flush(open, false);
  const pace = pacer(job);
  function* reals(): Generator<string> {
    yield* statOf(files.folder)?.isFile() ? [files.folder] : walk(root, files.folder, files.depth);
    yield* open.filter((real) => !statOf(real));
  }
  for (const real of reals()) {
    await pace();
    if (!files.includes(real) || !client.mayRead(real)) continue;
    const place = client.placeOf(real);
    const state = await documents.load(real, 'scan').catch((error: unknown) => {
      if (isSystemError(error)) return new Refusal('io-error', `It cannot be read (${error.code}).`);
      throw error;
    });
    if (state instanceof Refusal) skipped?.(place, render(state.problem));
    else if (state.document && !state.document.content.binary) yield { place, document: state.document };
  }
}

export interface Found {
  readonly place: FileRef;
  readonly document: Document;
  readonly matches: readonly Match[];
}

/** Hands each file with matches to `take`, until that says it has enough. Gives a sentence on the files it could not search. */
export async function search(
  parts: SearchParts,
  client: Client,
  files: Files,
  step: Step,
  job: Job,
  take: (found: Found) => 'enough' | undefined,
): Promise<{ skipped?: string } | Refusal> {
  const skipped: string[] = [];
  const skip = (place: FileRef, why: string): void => void skipped.push(`${place.path}: ${why}`);
  let firstRefusal: Refusal | undefined;
  let searched = 0;
  for await (const { place, document: loaded } of scan(parts, client, files, job, skip)) {
    const document = decodedFor(loaded, step);
    if (document instanceof Refusal) return document;
    const { source } = document;
    // The first file is always searched, so that a broken target is refused and not just left unmatched.
    if (
      searched > 0 &&
      kindOf(source, step)
        .requires?.(step)
        .some((word) => !source.text.includes(word))
    )
      continue;
    const matches = await locateAll(source, { ...step, occurrence: undefined }, { runRegex });
    if (matches instanceof Refusal) {
      if (matches.reason === 'timeout' || matches.reason === 'too-large')
        return matches.with({ path: place.path });
      firstRefusal ??= step.regex === undefined ? matches.with({ path: place.path }) : matches;
      if (matches.reason !== 'invalid-params') skip(place, render(matches.problem));
      continue;
    }
    searched++;
    if (matches.length > 0 && take({ place, document, matches }) === 'enough') break;
  }
  if (firstRefusal && searched === 0) return firstRefusal;
  if (searched + skipped.length === 0)
    return {
      skipped:
        'No file was searched: the glob matches none that .gitignore leaves in. Only "**/" reaches into subfolders.',
    };
  return skipped.length > 0
    ? { skipped: `${skipped.length} of the files could not be searched. The first is ${skipped[0]}` }
    : {};
}
