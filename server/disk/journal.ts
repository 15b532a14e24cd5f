// The record of a commit in progress, and how one that was cut short is finished or rolled back.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { versionOf } from '../text/content.ts';
import { rename, syncFolder, unlessForbidden, unlink, writeInPlace } from './durable.ts';
import { bytesOf, errorCode, linkOf, lstatOf, namesIn } from './files.ts';

export const JOURNAL_FORMAT = 1;

export interface JournalFile {
  readonly path: string;
  /** Versions; `null` where there is no file. */
  readonly before: string | null;
  readonly after: string | null;
  /** Holds the new bytes until they take the file's place. */
  readonly staged: string;
  /** Holds the old bytes until the commit is over. */
  readonly backup: string;
  readonly inPlace: boolean;
}

export interface Journal {
  readonly format: typeof JOURNAL_FORMAT;
  readonly files: readonly JournalFile[];
  /** Folders made for new files, outermost first. */
  readonly folders: readonly string[];
  /** Files that an editor saves as part of the same transaction. */
  readonly elsewhere: readonly { path: string; after: string }[];
  /** What the history is to hold once the commit is complete. */
  readonly record: unknown;
  /** Folders made to hold staged files and backups, outermost first. */
  readonly scratchFolders?: readonly string[];
  /** The root, this journal's path, and its second name: see renamed-root.ts. */
  readonly origin?: { readonly root: string; readonly journal: string; readonly alias: string };
}

/** Where the records of complete commits are kept. */
export interface Records {
  has(record: unknown): boolean;
  add(record: unknown): void;
  /** For a commit that could be neither finished nor rolled back whole, and stands in just these files. */
  addPart(record: unknown, paths: readonly string[]): void;
}

/** A file's bytes, a link's target, or nothing. */
export function entryBytes(path: string): Buffer | undefined {
  const stats = lstatOf(path);
  return stats && (stats.isSymbolicLink() ? linkOf(path) : bytesOf(path));
}

function versionAt(path: string): string | null {
  if (lstatOf(path)?.isDirectory()) return null;
  const bytes = entryBytes(path);
  return bytes ? versionOf(bytes) : null;
}

/** `foreign` is someone else's write, which is never overwritten. */
function stateOf(file: JournalFile): 'old' | 'new' | 'torn' | 'foreign' {
  const version = versionAt(file.path);
  if (version === file.before) return 'old';
  if (version === file.after) return 'new';
  const [now, old, fresh] = file.inPlace ? [file.path, file.backup, file.staged].map(bytesOf) : [];
  if (!now || !old || !fresh || versionOf(old) !== file.before) return 'foreign';
  let written = 0;
  while (written < now.length && now[written] === fresh[written]) written++;
  return now.length >= old.length && now.subarray(written).equals(old.subarray(written)) ? 'torn' : 'foreign';
}

/** Whether the new bytes still wait. A file that has them too was then written by someone else, such as `sed -i`. */
function isStillStaged({ path, staged, inPlace }: JournalFile): boolean {
  const stats = inPlace ? undefined : lstatOf(staged);
  return !!stats && stats.ino !== lstatOf(path)?.ino;
}

/** Puts one file's new state in place. A new file never replaces one that has appeared meanwhile. */
export function putInPlace(file: JournalFile): void {
  if (file.after === null) unlink(file.path);
  else if (file.inPlace) writeInPlace(file.path, fs.readFileSync(file.staged));
  else if (file.before !== null || lstatOf(file.staged)?.isSymbolicLink()) rename(file.staged, file.path);
  else
    unlessForbidden(
      () => {
        fs.linkSync(file.staged, file.path);
        // As for any other file, a backup with nothing staged shows that this one is in place.
        rename(file.staged, file.backup);
      },
      () => rename(file.staged, file.path),
    );
}

/** Restores the old files. Gives those that it left alone because someone else has written them. */
export function rollBack(files: readonly JournalFile[]): JournalFile[] {
  const foreign: JournalFile[] = [];
  for (const file of files.toReversed()) {
    const state = stateOf(file);
    if (state === 'foreign') foreign.push(file);
    if (state === 'old' || state === 'foreign' || isStillStaged(file)) continue;
    if (file.before === null) unlink(file.path);
    else if (!lstatOf(file.backup)) continue;
    else if (file.inPlace) writeInPlace(file.path, fs.readFileSync(file.backup));
    else rename(file.backup, file.path);
  }
  return foreign;
}

export function syncFolders(files: readonly JournalFile[]): void {
  for (const folder of new Set(files.map(({ path }) => dirname(path))))
    if (lstatOf(folder)) syncFolder(folder);
}

/** Removes those of these folders that are empty, innermost first. */
export function removeEmpty(folders: readonly string[]): void {
  for (const folder of folders.toReversed()) {
    try {
      fs.rmdirSync(folder);
    } catch (error) {
      if (!['ENOENT', 'ENOTEMPTY', 'EEXIST', 'ENOTDIR'].includes(errorCode(error) ?? '')) throw error;
    }
  }
}

export function clearScratch({ files, folders, scratchFolders = [] }: Journal, committed: boolean): void {
  for (const file of files)
    for (const scratch of [file.backup, file.staged]) if (lstatOf(scratch)) unlink(scratch);
  removeEmpty(scratchFolders);
  if (!committed) removeEmpty(folders);
}

/** The journal goes last, since it is how scratch files are found. */
export function clearJournal(path: string, { origin }: Journal): void {
  if (origin && lstatOf(origin.alias)) unlink(origin.alias);
  if (lstatOf(path)) unlink(path);
}

/**
 * Finishes or rolls back the commits that dead processes left. The caller holds the lock. A commit is rolled back
 * unless it was complete, or an editor or another writer has already built on its new state.
 */
export function recover(folder: string, records: Records): void {
  for (const name of namesIn(folder).filter((name) => name.endsWith('.json'))) {
    const path = join(folder, name);
    try {
      const journal = readJournal(path);
      if (!journal) continue;
      clearScratch(journal, records.has(journal.record) || finishOrRollBack(journal, records));
      clearJournal(path, journal);
    } catch (error) {
      // A folder that has since been closed to us must not stop the edits of all the others.
      if (!['EACCES', 'EPERM', 'EROFS', 'ELOOP', 'EISDIR'].includes(errorCode(error) ?? '')) throw error;
    }
  }
}

/** True if it finished the commit, and false if it rolled it back. */
function finishOrRollBack({ files, elsewhere, record }: Journal, records: Records): boolean {
  const states = files.map(stateOf);
  // A backup is made after its staged file and cleared before it, so a backup alone shows a rename done.
  const builtOn = files.map(
    (file, i) =>
      states[i] === 'foreign' && !!lstatOf(file.backup) && !lstatOf(file.staged) && file.after !== null,
  );
  const done = states.map((state, i) => state === 'new' || builtOn[i]!);
  const saved = elsewhere.every((file) => versionAt(file.path) === file.after);
  const canFinish = files.every(
    (file, i) =>
      done[i] || (states[i] !== 'foreign' && (file.after === null || versionAt(file.staged) === file.after)),
  );
  const committed =
    saved && canFinish && (done.every(Boolean) || builtOn.includes(true) || elsewhere.length > 0);
  if (committed) files.filter((_, i) => !done[i]).forEach(putInPlace);
  else rollBack(files);
  syncFolders(files);
  // A backup may have been cleaned away, or a folder renamed with the new file in it.
  const stands = (file: JournalFile): boolean =>
    ['new', 'torn'].includes(stateOf(file)) && !isStillStaged(file);
  const left = committed ? [] : files.filter((file, i) => builtOn[i] || stands(file));
  if (committed) records.add(record);
  else if (left.length > 0)
    records.addPart(
      record,
      left.map(({ path }) => path),
    );
  return committed;
}

export function readJournal(path: string): Journal | undefined {
  try {
    const journal = JSON.parse(fs.readFileSync(path, 'utf8')) as Journal;
    // One of a later format is left for the release that wrote it.
    if (journal.format > JOURNAL_FORMAT) return undefined;
    const { files, folders, elsewhere } = journal;
    const paths = [
      ...files.flatMap(({ path, staged, backup }) => [path, staged, backup]),
      ...folders,
      ...elsewhere.map(({ path }) => path),
    ];
    if (paths.every((path) => typeof path === 'string')) return journal;
  } catch (error) {
    if (errorCode(error) && !['EISDIR', 'ENOENT'].includes(errorCode(error)!)) throw error;
  }
  // A journal is complete before any file is touched, so a torn one can be removed.
  fs.rmSync(path, { force: true, recursive: true });
  return undefined;
}
