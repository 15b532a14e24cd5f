// One root's documents, buffers, history and feed. Only this folder changes a document,
// and it knows nothing of sockets or LSP messages.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { EditorConfigs } from '../disk/editorconfig.ts';
import { isSystemError, namesIn } from '../disk/files.ts';
import { recover } from '../disk/journal.ts';
import { SharedLock } from '../disk/lock.ts';
import { Watcher } from '../disk/watcher.ts';
import type { StatusResult } from '../protocol/results.ts';
import type { Grammars } from '../syntax/grammars.ts';
import type { Client } from './access.ts';
import { ShownVersions } from './history/shown.ts';
import { Buffers } from './editors/buffers.ts';
import { FeedFollower } from './feed/follower.ts';
import { Documents } from './documents/store.ts';
import { History, type Landing, type RequestKey } from './history/transactions.ts';
import { Queues } from './jobs.ts';

export interface WorkspaceOptions {
  readonly root: string;
  readonly grammars: Grammars;
  readonly build: string;
  /** Private folders for the history, the journal and the lock. The first that can be used is. */
  readonly stateFolders: readonly string[];
}

export class Workspace {
  readonly root: string;
  readonly grammars: Grammars;
  readonly clients = new Set<Client>();
  readonly buffers = new Buffers();
  readonly changes = new FeedFollower(this);
  readonly watcher: Watcher;
  readonly settings: EditorConfigs;
  readonly documents: Documents;
  readonly history: History;
  readonly archive: ShownVersions;
  readonly journalFolder: string;
  /** Settles once the commits that a dead process left are dealt with. */
  readonly recovered: Promise<void>;
  private readonly lock: SharedLock;
  private readonly queues = new Queues();
  /** The request ids and files of the edits that an editor has not yet answered. */
  private readonly awaited = new Set<string>();
  private readonly counts = { edits: {}, refusals: {} } as Pick<StatusResult, 'edits' | 'refusals'>;

  constructor(private readonly options: WorkspaceOptions) {
    const { root, grammars } = options;
    const { buffers, changes } = this;
    const state = options.stateFolders.find(canUse) ?? options.stateFolders[0]!;
    [this.root, this.grammars] = [root, grammars];
    this.watcher = new Watcher(root, changes);
    this.settings = new EditorConfigs(root);
    this.documents = new Documents({
      root,
      grammars,
      buffers,
      watcher: this.watcher,
      settings: this.settings,
      announce: (change) => changes.announce(change),
      opened: (real, state) => changes.opened(real, state),
    });
    this.history = new History(state);
    this.archive = new ShownVersions(state, this.history);
    this.journalFolder = join(state, 'journal');
    this.lock = new SharedLock(join(state, 'lock'), () =>
      recover(this.journalFolder, {
        has: (record) => this.history.has((record as Landing | undefined)?.transaction?.id),
        add: (record) => this.history.add((record ?? {}) as Landing),
      }),
    );
    this.recovered =
      namesIn(this.journalFolder).length > 0
        ? this.lock.during(async () => {}).catch(console.error)
        : Promise.resolve();
  }

  /** Runs a task after earlier ones on the same files, while no other process writes. */
  exclusively<T>(keys: readonly string[], task: () => Promise<T>): Promise<T> {
    return this.queues.run(keys, () => this.lock.during(() => this.documents.sparingDrafts(task)));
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

  count(what: 'edits' | 'refusals', name: string): void {
    this.counts[what][name] = (this.counts[what][name] ?? 0) + 1;
  }

  status(): StatusResult {
    return {
      pid: process.pid,
      root: this.root,
      build: this.options.build,
      clients: this.clients.size,
      clientNames: [...this.clients].map(({ name }) => name),
      documents: this.documents.size,
      memory: process.memoryUsage.rss(),
      ...this.counts,
      notes: this.watcher.trouble ? [this.watcher.trouble] : [],
    };
  }

  close(): void {
    this.changes.close();
    this.watcher.close();
    for (const source of this.grammars.withTrees) source.release();
  }
}

function canUse(folder: string): boolean {
  try {
    for (const name of ['journal', 'lock']) mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
    return true;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}
