// One root's documents, buffers, history and feed. Only this folder changes a document,
// and it knows nothing of sockets or LSP messages.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { EditorConfigs } from '../disk/editorconfig.ts';
import { isSystemError } from '../disk/files.ts';
import { Watcher } from '../disk/watcher.ts';
import type { StatusResult } from '../protocol/results.ts';
import type { Grammars } from '../syntax/grammars.ts';
import type { Client } from './access.ts';
import { ShownVersions } from './history/shown.ts';
import { Buffers } from './editors/buffers.ts';
import { FeedFollower } from './feed/follower.ts';
import { Documents } from './documents/store.ts';
import { History, type RequestKey } from './history/transactions.ts';
import { Counts } from './counts.ts';
import { WriteQueue } from './write-queue.ts';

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
  readonly shown: ShownVersions;
  readonly build: string;
  readonly writes: WriteQueue;
  readonly counts = new Counts();
  readonly journalFolder: string;
  readonly recovered: Promise<void>;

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
    this.shown = this.archive;
    this.build = options.build;
    this.writes = new WriteQueue(state, this.history, this.documents);
    this.journalFolder = this.writes.journalFolder;
    this.recovered = this.writes.recovered;
  }

  exclusively<T>(keys: readonly string[], work: () => Promise<T>): Promise<T> {
    return this.writes.exclusively(keys, work);
  }

  awaitOutcome(key: RequestKey | undefined, files: readonly string[], settled: Promise<unknown>): void {
    this.writes.awaitOutcome(key, files, settled);
  }

  isAwaited(requestIdOrFile: string): boolean {
    return this.writes.isAwaited(requestIdOrFile);
  }

  count(tally: 'edits' | 'refusals', name: string): void {
    this.counts.add(tally, name);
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
