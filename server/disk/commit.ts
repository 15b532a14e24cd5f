// Writes a set of files whole or not at all. New bytes are staged on each file's file system and the old
// kept by a hard link, so that committing and rolling back are renames, which need no free space.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { inBatches } from '../text/lists.ts';
import { letOthersIn } from '../text/turns.ts';
import { followAppends, startsWith } from './appends.ts';
import { OPEN_AT_ONCE } from './descriptors.ts';
import {
  rename,
  syncFolder,
  syncingTogether,
  unlessForbidden,
  writeNew,
  type Permissions,
  type WriteNew,
} from './durable.ts';
import type { EarlyWrite } from './early-write.ts';
import { bytesOf, errorCode, holds, inFolder, lstatOf, statOf } from './files.ts';
import { inTurns } from './in-turns.ts';
import {
  clearJournal,
  clearScratch,
  entryBytes,
  JOURNAL_FORMAT,
  putInPlace,
  rollBack,
  syncFolders,
  type Journal,
  type JournalFile,
} from './journal.ts';
import { linkAlias, originOf } from './renamed-root.ts';
import { keepAsSpare, writeInSpare } from './reuse.ts';
import { noteApart, ScratchFolders } from './scratch.ts';
import { isHeldOpen, isWindows } from './windows.ts';

/** A commit with more files or bytes than this waits for the disk on other threads. For less, the trip costs more. */
const SMALL = { files: 8, bytes: 4 * 1024 * 1024 };
/** Enough to keep the thread pool busy, and few enough that another request's work does not queue for long. */
const UNLINKED_TOGETHER = 64;
const SET_GROUP = 0o2000;

export interface Entry {
  /** A file's bytes, or where a link leads. */
  readonly bytes: Buffer;
  readonly version: string;
  readonly link?: boolean;
}

export interface Write {
  readonly path: string;
  readonly before: Entry | undefined;
  readonly after: Entry | undefined;
  /** For a file that is new here: the mode and owner it is to have. */
  readonly permissions?: Permissions;
  /** A file that is moving here unchanged, and so can stay the same file. */
  readonly sameAs?: string;
  readonly early?: EarlyWrite;
}

/** Someone else wrote a file between the reading and the commit. Their write stands. */
export class Overtaken extends Error {
  constructor(readonly path: string) {
    super(`${path} changed while it was being edited`);
  }
}

/** Two paths of one commit are one file on this disk, as `n.txt` and `N.txt` are where case is ignored. */
export class SameFile extends Error {
  constructor(one: string, other: string) {
    super(`${one} and ${other} are one file on this disk`);
  }
}

/** A commit failed halfway and could not be rolled back whole. */
export class Unsettled extends Error {
  constructor(
    message: string,
    readonly advice: string,
  ) {
    super(message);
  }
}

export function missingFolders(paths: readonly string[]): string[] {
  const missing = new Set<string>();
  for (const parent of new Set(paths.map(dirname))) {
    for (let folder = parent; !missing.has(folder) && !lstatOf(folder); folder = dirname(folder))
      missing.add(folder);
  }
  return [...missing].sort((a, b) => a.length - b.length);
}

/** One transaction's way to the disk: `stage`, `apply`, and always `close`. The caller holds the lock throughout. */
export class Commit {
  private readonly path: string;
  private readonly journal: Journal;
  /** The old paths of the files that move unchanged, by a hard link. */
  private readonly moving: ReadonlySet<string | undefined>;
  private readonly isLarge: boolean;
  /** Each file that gets new bytes, as it was when the way to write it was chosen. */
  private readonly found: readonly (fs.Stats | undefined)[];
  private state: 'old' | 'mixed' | 'new' = 'old';

  constructor(
    private readonly folder: string,
    id: string,
    private readonly writes: readonly Write[],
    { root, ...about }: Pick<Journal, 'record' | 'elsewhere' | 'folders'> & { root: string },
  ) {
    this.moving = new Set(writes.map(({ sameAs }) => sameAs));
    this.path = join(folder, `${id}.json`);
    const bytes = writes.reduce((sum, { after }) => sum + (after?.bytes.length ?? 0), 0);
    this.isLarge = writes.length > SMALL.files || bytes > SMALL.bytes;
    this.found = writes.map(({ path, before, after }) =>
      before && after && !before.link ? lstatOf(path) : undefined,
    );
    const scratchFolders = new ScratchFolders(folder, id);
    const files = writes.map(({ path, before, after, permissions }, i): JournalFile => {
      // A file that moves here (it has `permissions`) is never written in place: the hard links of the one
      // that it replaces must keep their text.
      const inPlace =
        !!before &&
        !!after &&
        !before.link &&
        !after.link &&
        !permissions &&
        !canReplace(path, this.found[i]);
      const scratch = join(inPlace ? folder : scratchFolders.of(dirname(path)), `.stet-${id}-${i}`);
      return {
        path,
        before: before?.version ?? null,
        after: after?.version ?? null,
        staged: `${scratch}.new`,
        backup: `${scratch}.old`,
        inPlace,
      };
    });
    // One rename is atomic by itself, so its journal need only outlive the process, not the power.
    const severalSteps = files.length + about.elsewhere.length > 1 || files.some((file) => file.inPlace);
    const origin = severalSteps ? originOf(root, this.path) : undefined;
    this.journal = { format: JOURNAL_FORMAT, files, ...about, scratchFolders: scratchFolders.made, origin };
  }

  /** Does all that can fail for want of space or permission, and changes no document. */
  async stage(): Promise<void> {
    const { files, folders, scratchFolders = [], origin } = this.journal;
    if (this.isLarge) await letOthersIn();
    const text = JSON.stringify(this.journal);
    inFolder(this.folder, () => {
      if (origin) writeNew(this.path, Buffer.from(text), { mode: 0o600 });
      else writeInSpare(this.folder, this.path, text);
    });
    if (origin) linkAlias(origin);
    for (const folder of [...folders, ...scratchFolders]) fs.mkdirSync(folder, { recursive: true });
    if (!(await this.stageEarlyWrite())) await this.stageFiles();
    await inTurns(this.writes, (write, i) => keepOld(write, files[i]!));
    if (origin) new Set([this.folder, ...files.map(({ staged }) => dirname(staged))]).forEach(syncFolder);
  }

  private async stageFiles(): Promise<void> {
    const { writes, journal } = this;
    for (const batch of inBatches([...writes.keys()], OPEN_AT_ONCE)) {
      const stageBatch = (make: WriteNew): Promise<void> =>
        inTurns(batch, (i) => stageNew(writes[i]!, journal.files[i]!, this.found[i], make));
      await (this.isLarge ? syncingTogether(stageBatch) : stageBatch(writeNew));
    }
  }

  /** True if the commit rewrites one file, and an early write has become its staged file. */
  private async stageEarlyWrite(): Promise<boolean> {
    const [write, other] = this.writes;
    if (!write?.early || other || !this.isRewrite(0)) return false;
    const { staged } = this.journal.files[0]!;
    return dirname(staged) === this.folder && write.early.moveTo(staged, write.after!.bytes, this.found[0]);
  }

  /** Throws, with every file as it was, if one has changed since it was read or cannot be written. */
  apply(): void {
    const { files, folders } = this.journal;
    const checked = this.writes.map((_, i) => this.checkUnchanged(i));
    let started = 0;
    let finished = 0;
    const replaced = new Map<number, Write>();
    try {
      this.state = 'mixed';
      for (const [i, file] of files.entries()) {
        this.checkStill(i, checked[i]);
        started++;
        putInPlace(file);
        finished++;
      }
      syncFolders(files);
      for (const folder of folders) syncFolder(dirname(folder));
      for (const [i, file] of files.entries()) {
        const write = this.writes[i]!;
        // A write that came in between the check and the rename went to the file that is now the backup.
        const kept = file.inPlace || this.moving.has(file.path) ? undefined : lstatOf(file.backup);
        if (!kept || kept.ino !== checked[i]?.ino) continue;
        const follows = this.isRewrite(i);
        const written = !isSame(checked[i], kept);
        if (written && !(follows && startsWith(bytesOf(file.backup), write.before!.bytes)))
          throw new Overtaken(file.path);
        // On Windows the rename shows that nobody had the file open, and an open backup would stay listed.
        const mayGrow = !isWindows && replaced.size < OPEN_AT_ONCE;
        if (follows && (written || mayGrow)) replaced.set(fs.openSync(file.backup, 'r'), write);
      }
      this.state = 'new';
    } catch (error) {
      for (const fd of replaced.keys()) fs.close(fd, () => {});
      this.rollBackStarted(started, finished, error as Error);
      throw asOvertaken(error, files.slice(started - 1));
    }
    for (const [fd, { before, path }] of replaced) followAppends(fd, before!, path);
  }

  private checkUnchanged(i: number): fs.Stats | undefined {
    const { path, before } = this.writes[i]!;
    const stats = lstatOf(path);
    if (!isUnchanged(path, before, stats) || this.wouldLoseTraits(i, stats)) throw new Overtaken(path);
    return stats;
  }

  /** The quicker check, just before a file's own rename. */
  private checkStill(i: number, checked: fs.Stats | undefined): void {
    const { path } = this.writes[i]!;
    const stats = lstatOf(path);
    if (!isSame(checked, stats)) throw whyChanged(path, this.journal.files.slice(0, i));
    if (this.wouldLoseTraits(i, stats)) throw new Overtaken(path);
  }

  /** Whether a write gives a file new bytes by a rename. */
  private isRewrite(i: number): boolean {
    const { path, before, after, permissions } = this.writes[i]!;
    const stays = !permissions && !this.moving.has(path);
    return !!before && !!after && !before.link && !after.link && stays && !this.journal.files[i]!.inPlace;
  }

  /** Whether a rename would take back a `chmod`, a `chown` or an `ln` that came while the file was staged. */
  private wouldLoseTraits(i: number, now: fs.Stats | undefined): boolean {
    if (!this.isRewrite(i)) return false;
    const then = this.found[i];
    if (!then || !now) return true;
    // The backup is one more link.
    return (
      now.mode !== then.mode || now.uid !== then.uid || now.gid !== then.gid || now.nlink > then.nlink + 1
    );
  }

  /** Throws unless every file is rid of the transaction, since planning it again would then apply it twice. */
  private rollBackStarted(started: number, finished: number, cause: Error): void {
    const { files } = this.journal;
    const restored = new Set<JournalFile>();
    let foreign: JournalFile[];
    try {
      for (const [i, file] of [...files.slice(0, finished).entries()].reverse()) {
        const { after } = this.writes[i]!;
        if (!this.isRewrite(i) || !startsWith(entryBytes(file.path), after!.bytes)) continue;
        restore(file, after!);
        restored.add(file);
      }
      foreign = rollBack(files.slice(0, started).filter((file) => !restored.has(file)));
    } catch {
      throw new Unsettled(
        `The write failed (${cause.message}), and so did rolling it back`,
        'Once the disk works again, the next edit first makes the transaction whole or takes it all back.',
      );
    }
    this.state = 'old';
    const stuck = foreign.filter((file) => files.indexOf(file) < finished).map(({ path }) => path);
    if (stuck.length > 0)
      throw new Unsettled(
        `The transaction failed (${cause.message}) and was taken back, except in ${stuck.join(', ')}, which someone else had written meanwhile`,
        'Read what is there before you send any of it again.',
      );
  }

  /** Whether `close` has much to do, and nothing that shows in the workspace, such as a second link to a file. */
  get mayCloseLater(): boolean {
    const isUnseen =
      this.journal.scratchFolders?.length === 0 && this.writes.every((_, i) => this.isRewrite(i));
    return this.isLarge && this.state === 'new' && isUnseen;
  }

  /** Never throws: whatever is left, the next holder of the lock finds by the journal. */
  async close(): Promise<void> {
    if (this.state === 'mixed') return;
    try {
      for (const batch of this.isLarge ? inBatches(this.journal.files, UNLINKED_TOGETHER) : [])
        await Promise.allSettled(batch.map(({ backup }) => fs.promises.unlink(backup)));
      const isDone = this.state === 'new';
      clearScratch(this.journal, isDone);
      if (!isDone || this.journal.origin || !keepAsSpare(this.folder, this.path))
        clearJournal(this.path, this.journal);
    } catch {
      // The journal is still there.
    }
  }
}

/** A path that has changed during the renames may only be another spelling of an `earlier` one. */
function whyChanged(path: string, earlier: readonly JournalFile[]): Error {
  const folded = (name: string): string => name.normalize().toLowerCase();
  const twin = earlier.find(
    (file) => folded(file.path) === folded(path) && isSame(lstatOf(file.path), lstatOf(path)),
  );
  return twin ? new SameFile(twin.path, path) : new Overtaken(path);
}

/** The failure to put the first of `rest` in place, as `Overtaken` if another try may succeed. */
function asOvertaken(error: unknown, rest: readonly JournalFile[]): unknown {
  const code = errorCode(error);
  if (code === 'EXDEV') for (const { staged, path } of rest) noteApart(dirname(staged), dirname(path));
  return code === 'EXDEV' || code === 'EEXIST' ? new Overtaken(rest[0]!.path) : error;
}

/** Puts the old file back, with whatever has been appended to the new one. */
function restore({ path, backup }: JournalFile, after: Entry): void {
  // Windows renames nothing over a file that is open.
  if (isWindows) {
    const appended = fs.readFileSync(path).subarray(after.bytes.length);
    rename(backup, path);
    return fs.appendFileSync(path, appended);
  }
  const fd = fs.openSync(path, 'r');
  try {
    rename(backup, path);
  } catch (error) {
    fs.closeSync(fd);
    throw error;
  }
  followAppends(fd, after, path);
}

function isUnchanged(path: string, before: Entry | undefined, stats: fs.Stats | undefined): boolean {
  if (!before) return !stats;
  return stats?.isFile() ? holds(path, before.bytes) : !!entryBytes(path)?.equals(before.bytes);
}

function isSame(a: fs.Stats | undefined, b: fs.Stats | undefined): boolean {
  return a?.ino === b?.ino && a?.size === b?.size && a?.mtimeMs === b?.mtimeMs;
}

/** Whether a rename can stand in for a write: it would break hard links, and may lose the owner. */
function canReplace(path: string, stats: fs.Stats | undefined): boolean {
  const user = process.getuid?.();
  if (stats && (stats.nlink > 1 || (user && user !== stats.uid))) return false;
  if (isHeldOpen(path)) return false;
  let writable = true;
  unlessForbidden(
    () => fs.accessSync(dirname(path), fs.constants.W_OK),
    () => (writable = false),
  );
  return writable;
}

function stageNew(
  { path, before, after, permissions, sameAs }: Write,
  { staged, inPlace }: JournalFile,
  own: Permissions | undefined,
  write: WriteNew,
): void {
  if (!after) return;
  if (after.link) return fs.symlinkSync(after.bytes, staged);
  let isLinked = !!sameAs && !inPlace;
  if (isLinked)
    unlessForbidden(
      () => fs.linkSync(sameAs!, staged),
      () => (isLinked = false),
    );
  if (!isLinked) write(staged, after.bytes, inPlace ? { mode: 0o600 } : (permissions ?? own));
  if (!before && !permissions) takeGroupOfFolder(staged, dirname(path));
}

/** A new file takes the group of a set-group-ID folder, as it would if it had been made there. */
function takeGroupOfFolder(staged: string, folder: string): void {
  const stats = statOf(folder);
  if (stats && stats.mode & SET_GROUP) unlessForbidden(() => fs.chownSync(staged, -1, stats.gid));
}

function keepOld({ path, before }: Write, { backup, inPlace }: JournalFile): void {
  if (!before) return;
  const copy = (): void => writeNew(backup, before.bytes, inPlace ? { mode: 0o600 } : fs.lstatSync(path));
  try {
    if (before.link) fs.symlinkSync(before.bytes, backup);
    else if (inPlace) copy();
    else unlessForbidden(() => fs.linkSync(path, backup), copy);
  } catch (error) {
    throw lstatOf(path) ? error : new Overtaken(path);
  }
}
