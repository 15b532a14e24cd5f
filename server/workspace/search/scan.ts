// Loads the documents among many files that may hold some words, letting other requests in as it goes.
import { basename } from 'node:path';
import { isSystemError } from '../../disk/files.ts';
import { headOf } from '../../disk/readable.ts';
import { Refusal } from '../../operations/refusal.ts';
import { render } from '../../protocol/message.ts';
import { BINARY_PROBE, Content } from '../../text/content.ts';
import type { Words } from '../../text/words.ts';
import type { Client, FileRef } from '../access.ts';
import type { Document } from '../document.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import type { Files } from './globs.ts';
import { Sieve } from './sieve.ts';
import { Survey } from './survey.ts';
import type { Unsearched } from './unsearched.ts';

export type SearchParts = Pick<Parts, 'root' | 'documents' | 'buffers' | 'grammars'>;

export interface ScanOptions {
  readonly words?: Words;
  readonly ignoreCase?: boolean;
  /** Hears of the files that may hold the words, and are ignored or cannot be read as text. */
  readonly unsearched?: Unsearched;
}

export interface Scanned {
  readonly place: FileRef;
  readonly document: Document;
}

/** The real paths of the files that a client may read, new files in editors included. */
export async function listFiles(
  parts: SearchParts,
  client: Client,
  files: Files,
  job: Job,
): Promise<string[]> {
  return [...(await Survey.of(parts, client, files, job)).reals];
}

/** The text documents that may hold the words, in the order of `listFiles`. Some that lack them may come too. */
export async function* scan(
  parts: SearchParts,
  client: Client,
  files: Files,
  job: Job,
  { words = [], ignoreCase, unsearched }: ScanOptions = {},
): AsyncGenerator<Scanned> {
  const survey = await flushAndSurvey(parts, client, files, job);
  yield* sift(
    parts,
    client,
    { survey, sieve: new Sieve(parts.grammars, () => words, ignoreCase), unsearched },
    job,
  );
}

/** Editors send their latest typing first. */
export async function flushAndSurvey(
  parts: SearchParts,
  client: Client,
  files: Files,
  job: Job,
): Promise<Survey> {
  await parts.buffers.borrow?.([], parts.root);
  const open = parts.buffers.files().filter((real) => files.includes(real));
  await parts.buffers.flush(open, false);
  return Survey.of(parts, client, files, job);
}

/** The documents of a survey that pass a sieve. */
export async function* sift(
  parts: SearchParts,
  client: Client,
  { survey, sieve, unsearched }: { survey: Survey; sieve: Sieve; unsearched?: Unsearched },
  job: Job,
): AsyncGenerator<Scanned> {
  const pace = pacer(job);
  if (unsearched) await noteUnlisted(client, { survey, sieve, unsearched }, job);
  const { reals, passed } = await survey.candidates(sieve, job);
  for (const real of reals) {
    await pace();
    if (!passed?.has(real) && parts.buffers.of(real).length === 0 && !sieve.passes(real)) continue;
    const place = client.placeOf(real);
    const document = await loadText(parts, place, unsearched);
    if (document) yield { place, document };
  }
}

/** Tells `unsearched` of what the walk left out and may yet be meant: tracked files, and unreadable folders. */
export async function noteUnlisted(
  client: Client,
  { survey, sieve, unsearched }: { survey: Survey; sieve?: Sieve; unsearched: Unsearched },
  job: Job,
): Promise<void> {
  const pace = pacer(job);
  for (const real of survey.trackedAndIgnored()) {
    await pace();
    if (!sieve || sieve.passes(real)) unsearched.add(client.placeOf(real).path, IGNORED);
  }
  for (const { folder, closed } of survey.closedFolders()) {
    if (closed !== 'worktree' && client.mayRead(folder))
      unsearched.add(`${client.placeOf(folder).path || '.'}/`, unreadable(closed));
  }
}

const IGNORED = 'Tracked, but ignored: name its path to reach it.';
const BINARY = 'Binary: it holds NUL bytes.';

function unreadable(code: string | undefined): string {
  return `It cannot be read (${code}).`;
}

export async function loadText(
  { documents, grammars }: SearchParts,
  { real, path }: FileRef,
  unsearched?: Unsearched,
): Promise<Document | undefined> {
  const state = await documents.load(real, 'scan').catch((error: unknown) => {
    if (isSystemError(error)) return new Refusal('io-error', unreadable(error.code));
    throw error;
  });
  // Archives and compiled code hold many words, and nobody means them. A source file with a NUL in a string may be meant.
  const namesBinary = (): boolean => !!unsearched?.namesAll || grammars.languageOf(real).format !== 'text';
  if (state instanceof Refusal) {
    const isBinary = state.reason === 'too-large' && startsAsBinary(real);
    if (!isBinary || namesBinary()) unsearched?.add(path, render(state.problem));
    return undefined;
  }
  if (!state.document && basename(real).includes('\ufffd')) unsearched?.add(path, 'Its name is not UTF-8.');
  if (!state.document?.content.binary) return state.document;
  if (namesBinary()) unsearched?.add(path, BINARY);
  return undefined;
}

function startsAsBinary(real: string): boolean {
  const head = headOf(real, BINARY_PROBE);
  return head !== undefined && Content.decode(head).binary;
}
