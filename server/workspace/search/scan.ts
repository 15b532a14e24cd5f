// Loads the documents among many files that may hold some words, letting other requests in as it goes.
import { isSystemError, statOf } from '../../disk/files.ts';
import { walk } from '../../disk/walk.ts';
import { Refusal } from '../../operations/refusal.ts';
import { render } from '../../protocol/message.ts';
import type { Client, FileRef } from '../access.ts';
import type { Document } from '../document.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import type { Files } from './globs.ts';
import type { Unsearched } from './unsearched.ts';

export type SearchParts = Pick<Parts, 'root' | 'documents' | 'buffers' | 'grammars'>;

export interface ScanOptions {
  /** What a file must hold: every entry, and of an entry that is a list, any one. */
  readonly words?: readonly (string | readonly string[])[];
  readonly ignoreCase?: boolean;
  /** Hears of the files that may hold the words, and cannot be read as text. */
  readonly unsearched?: Unsearched;
}

/** The real paths of the files that a client may read, new files in editors included. */
export async function listFiles(
  { root, buffers }: SearchParts,
  client: Client,
  files: Files,
  job: Job,
): Promise<string[]> {
  const pace = pacer(job);
  const found = new Set<string>();
  for (const start of files.starts) {
    for (const real of statOf(start.real)?.isFile() ? [start.real] : walk(root, start.real, start.depth)) {
      await pace();
      found.add(real);
    }
  }
  for (const real of buffers.files()) if (!statOf(real)) found.add(real);
  return [...found].filter((real) => files.includes(real) && client.mayRead(real));
}

/** The text documents that may hold the words, in the order of `listFiles`. Some that lack them may come too. */
export async function* scan(
  parts: SearchParts,
  client: Client,
  files: Files,
  job: Job,
  { words = [], ignoreCase, unsearched }: ScanOptions = {},
): AsyncGenerator<{ place: FileRef; document: Document }> {
  const { documents, buffers } = parts;
  await buffers.flush(
    buffers.files().filter((real) => files.includes(real)),
    false,
  );
  const pace = pacer(job);
  for (const real of await listFiles(parts, client, files, job)) {
    await pace();
    const place = client.placeOf(real);
    const state = await documents.load(real, 'scan').catch((error: unknown) => {
      if (isSystemError(error)) return new Refusal('io-error', `It cannot be read (${error.code}).`);
      throw error;
    });
    if (state instanceof Refusal) unsearched?.add(place.path, render(state.problem));
    else if (state.document && !state.document.content.binary) {
      const { text } = state.document.source;
      if (ignoreCase || words.every((entry) => [entry].flat().some((word) => text.includes(word))))
        yield { place, document: state.document };
    }
  }
}
