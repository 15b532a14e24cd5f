// Whose turn it is to write: one transaction at a time for each file, and one process at a time, whatever its root.
//
// A process takes the lock of its own root, and a share in that of every other root that holds one of its files.
// Two that reach one file therefore meet at a lock, and two roots side by side in a third do not.
import { accessSync, constants, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { namesIn, pathBelow, statOf, succeeds } from '../disk/files.ts';
import { guestFolder, guestPlace } from '../disk/guest-lock.ts';
import { recover } from '../disk/journal.ts';
import { lock, ProcessLock, type LockMode } from '../disk/lock.ts';
import { unlessDamaged } from '../disk/readable.ts';
import { adoptJournals } from '../disk/renamed-root.ts';
import { makeSparesSoon } from '../disk/reuse.ts';
import type { Documents } from './documents/store.ts';
import { recordsOf } from './history/recovered.ts';
import { History, type RequestKey } from './history/transactions.ts';
import { Queues } from './jobs.ts';
import type { Root, Roots } from './roots.ts';

export class WriteQueue {
  readonly journalFolder: string;
  readonly earlyFolder: string;
  /** Settles once the commits that a dead process left are finished or rolled back. */
  readonly recovered: Promise<void>;
  private readonly locks = new Map<string, ProcessLock>();
  private readonly queues = new Queues();
  /** The request ids and files of the edits that an editor has not yet answered. */
  private readonly awaited = new Set<string>();
  private readonly afterAnswers = new Set<Promise<void>>();

  constructor(
    private readonly roots: Roots,
    private readonly history: History,
    private readonly documents: Pick<Documents, 'sparingDrafts'>,
    /** Whether work may go on after an answer. In a client's own process it may not: that may exit or block at once. */
    readonly outlivesAnswers: boolean,
  ) {
    this.journalFolder = join(roots.own.stateFolder, 'journal');
    this.earlyFolder = join(roots.own.stateFolder, 'early');
    this.recovered = adoptJournals(roots.own.path, this.journalFolder)
      .catch(console.error)
      .then(() => this.afterCommits());
  }

  /** Runs `work` after earlier work on the same files or request, while no other process writes those files. */
  exclusively<T>(files: readonly string[], work: () => Promise<T>, requestId?: string): Promise<T> {
    const keys = requestId === undefined ? files : [...files, `request ${requestId}`];
    return this.queues
      .run(keys, () => holding(this.locksFor(files), () => this.documents.sparingDrafts(work)))
      .finally(makeSparesSoon);
  }

  /** Runs the last work of a transaction once it has answered. Other processes wait for that too. */
  afterAnswer(work: () => Promise<void>): void {
    const done = this.lockOf(this.roots.own, 'exclusive')
      .keepFor(() => nextTurn().then(work))
      .catch(console.error)
      .finally(() => this.afterAnswers.delete(done));
    this.afterAnswers.add(done);
  }

  /** Settles once the transactions that have answered are cleared up. */
  async cleared(): Promise<void> {
    await Promise.all(this.afterAnswers);
  }

  /** Throws if this process was silent so long that another has taken its turn. */
  confirmTurn(): void {
    for (const held of this.locks.values()) held.confirm();
  }

  /** Waits for another process's commit, if a journal shows one. Taking the lock recovers that of a dead process. */
  async afterCommits(): Promise<void> {
    if (!unlessDamaged(() => hasJournal(this.roots.own), false)) return;
    await this.lockOf(this.roots.own, 'exclusive')
      .during(async () => {})
      .catch(console.error);
  }

  /** Holds off retries, and other edits of these files, until an editor's late answer is dealt with. */
  awaitOutcome(key: RequestKey | undefined, files: readonly string[], settled: Promise<unknown>): void {
    const names = key ? [key.id, ...files] : files;
    for (const name of names) this.awaited.add(name);
    void settled.catch(console.error).then(() => names.forEach((name) => this.awaited.delete(name)));
  }

  isAwaited(requestIdOrFile: string): boolean {
    return this.awaited.has(requestIdOrFile);
  }

  /** In the order of their folders, so that no two processes wait for each other. */
  private locksFor(files: readonly string[]): ProcessLock[] {
    const { own } = this.roots;
    // The folder of a file that `--allow` reaches counts as a root, so that two who reach it from outside meet.
    const outside = new Set(files.filter((file) => pathBelow(own.path, file) === undefined).map(dirname));
    for (const folder of outside)
      succeeds(() =>
        mkdirSync(join(this.roots.at(folder).stateFolder, 'lock'), { recursive: true, mode: 0o700 }),
      );
    const others = this.roots.holding(files).filter((root) => root.path !== own.path && isWritable(root));
    const locks = [own, ...others]
      .sort((a, b) => (a.stateFolder < b.stateFolder ? -1 : 1))
      .map((root) => this.lockOf(root, root === own || outside.has(root.path) ? 'exclusive' : 'shared'));
    return [...this.guestLock(), ...locks];
  }

  /** With a stand-in for its state folder, a process shares no lock with the daemon but this one. */
  private guestLock(): ProcessLock[] {
    const { own } = this.roots;
    const usual = this.roots.at(own.path);
    // Its file lies in the root, and must not make a deleted one again.
    if (usual.stateFolder === own.stateFolder || !statOf(own.path)) return [];
    const place = !this.locks.has('guest') && guestPlace(own.path, join(usual.stateFolder, 'lock'));
    if (place) this.locks.set('guest', new ProcessLock(place, 'exclusive', async () => {}));
    return this.locks.has('guest') ? [this.locks.get('guest')!] : [];
  }

  private lockOf(root: Root, mode: LockMode): ProcessLock {
    const key = `${mode} ${root.stateFolder}`;
    if (!this.locks.has(key)) {
      // A guest would find its own file among the guests'.
      const isUsual = root.stateFolder === this.roots.at(root.path).stateFolder;
      const place = {
        folder: join(root.stateFolder, 'lock'),
        peer: isUsual ? guestFolder(root.path) : undefined,
        keepsSpare: true,
      };
      this.locks.set(key, new ProcessLock(place, mode, () => this.recoverIn(root)));
    }
    return this.locks.get(key)!;
  }

  /** The root's own process is locked out, so a journal is a dead one's. Others with a share may find it too. */
  private async recoverIn(root: Root): Promise<void> {
    if (!hasJournal(root)) return;
    const history = root === this.roots.own ? this.history : new History(root.stateFolder);
    const release = await lock(join(root.stateFolder, 'recovery'));
    try {
      recover(join(root.stateFolder, 'journal'), recordsOf(root, history));
    } finally {
      release();
    }
  }
}

function holding<T>([first, ...rest]: readonly ProcessLock[], work: () => Promise<T>): Promise<T> {
  return first ? first.during(() => holding(rest, work)) : work();
}

function hasJournal({ stateFolder }: Root): boolean {
  return namesIn(join(stateFolder, 'journal')).some((name) => name.endsWith('.json'));
}

/** A sandbox may show another root's state and not let this process write there. */
function isWritable({ stateFolder }: Root): boolean {
  return succeeds(() => accessSync(stateFolder, constants.W_OK));
}
