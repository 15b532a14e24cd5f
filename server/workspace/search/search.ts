// Goes through many files for one target.
import { kindOf } from '../../operations/kinds.ts';
import { locateIgnoringCase } from '../../operations/ignore-case.ts';
import { locateAll } from '../../operations/locate.ts';
import type { PassedOver } from '../../operations/passed-over.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Match, Step } from '../../operations/target.ts';
import { render } from '../../protocol/message.ts';
import type { Client, FileRef } from '../access.ts';
import { decodedFor, type Document } from '../document.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Job } from '../jobs.ts';
import type { Files } from './globs.ts';
import { Unsearched } from './unsearched.ts';
import { scan, type SearchParts } from './scan.ts';

export interface Found {
  readonly place: FileRef;
  readonly document: Document;
  readonly matches: readonly Match[];
}

export interface Query {
  readonly files: Files;
  readonly step: Step;
  readonly ignoreCase?: boolean;
  /** Counts the near matches in all the files. */
  readonly passedOver?: PassedOver;
  /** The matches are to be edited. */
  readonly editing?: boolean;
}

/**
 * Hands each file that it searches to `take`, with or without matches, until that says it has enough.
 * Gives notes on the files that it passed over.
 */
export async function search(
  parts: SearchParts,
  client: Client,
  { files, step, ignoreCase, passedOver }: Query,
  job: Job,
  take: (found: Found) => Promise<'enough' | undefined> | void,
): Promise<{ notes: string[] } | Refusal> {
  const unsearched = new Unsearched();
  let firstRefusal: Refusal | undefined;
  let searched = 0;
  for await (const { place, document: loaded } of scan(parts, client, files, job, { unsearched })) {
    const document = decodedFor(loaded, step);
    if (document instanceof Refusal) return document;
    const { source } = document;
    const words = (!ignoreCase && kindOf(source, step).requires?.(step)) || [];
    // The first file is always searched, so that a broken target is refused and not just left unmatched.
    if (searched > 0 && words.some((word) => !source.text.includes(word))) continue;
    const locate = ignoreCase ? locateIgnoringCase : locateAll;
    const matches = await locate(source, { ...step, occurrence: undefined }, { runRegex, passedOver });
    if (matches instanceof Refusal) {
      if (matches.reason === 'timeout' || matches.reason === 'too-large')
        return matches.with({ path: place.path });
      firstRefusal ??= step.regex === undefined ? matches.with({ path: place.path }) : matches;
      if (matches.reason !== 'invalid-params') unsearched.add(place.path, render(matches.problem));
      continue;
    }
    searched++;
    if ((await take({ place, document, matches })) === 'enough') break;
  }
  if (firstRefusal && searched === 0) return firstRefusal;
  return { notes: searched === 0 && unsearched.isEmpty ? [NO_FILE] : unsearched.notes() };
}

export const NO_FILE =
  'No file was searched: the glob matches none that .gitignore leaves in. Only "**/" reaches into subfolders.';
