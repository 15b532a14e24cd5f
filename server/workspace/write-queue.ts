// Whose turn it is to write: one transaction at a time for each file, and one process at a time for the root.
import { join } from 'node:path';
import { namesIn } from '../disk/files.ts';
import { recover } from '../disk/journal.ts';
import { SharedLock } from '../disk/lock.ts';
import type { Documents } from './documents/store.ts';
import { unlessDamaged, type History, type CommitRecord, type RequestKey } from './history/transactions.ts';
import { Queues } from './jobs.ts';

export class WriteQueue {
  readonly journalFolder: string;
  /** Settles once the commits that a dead process left are finished or rolled back. */
  readonly recovered: Promise<void>;
  private readonly lock: SharedLock;
  private readonly queues = new Queues();
  /** The request ids and files of the edits that an editor has not yet answered. */
  private readonly awaited = new Set<string>();

  constructor(
    stateFolder: string,
    history: History,
    private readonly documents: Pick<Documents, 'sparingDrafts'>,
  ) {
    this.journalFolder = join(stateFolder, 'journal');
    this.lock = new SharedLock(join(stateFolder, 'lock'), () =>
      recover(this.journalFolder, {
        has: (record) => history.has((record as CommitRecord | undefined)?.transaction?.id),
        add: (record) => history.add((record ?? {}) as CommitRecord),
      }),
    );
    this.recovered = this.afterCommits();
  }

  /** Runs `work` after earlier work on the same keys, while no other process writes. */
  exclusively<T>(keys: readonly string[], work: () => Promise<T>): Promise<T> {
    return this.queues.run(keys, () => this.lock.during(() => this.documents.sparingDrafts(work)));
  }

  /** Waits for another process's commit, if a journal shows one. Taking the lock recovers that of a dead process. */
  async afterCommits(): Promise<void> {
    const journals = unlessDamaged(() => namesIn(this.journalFolder), []);
    if (journals.length > 0) await this.lock.during(async () => {}).catch(console.error);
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
}
