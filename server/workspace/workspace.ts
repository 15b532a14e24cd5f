// Builds the parts of one root's workspace: its documents, buffers, history and feed.
// Only this folder changes a document, and it knows nothing of sockets or LSP messages.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { EditorConfigs } from '../disk/editorconfig.ts';
import { succeeds } from '../disk/files.ts';
import { Watcher } from '../disk/watcher.ts';
import type { Grammars } from '../syntax/grammars.ts';
import { Client } from './access.ts';
import { ShownVersions } from './history/shown.ts';
import { Buffers } from './editors/buffers.ts';
import { FeedFollower } from './feed/follower.ts';
import { Feed } from './feed/feed.ts';
import type { Parts } from './parts.ts';
import { ChangeDetector } from './documents/detector.ts';
import { Documents } from './documents/store.ts';
import { History } from './history/transactions.ts';
import { Counts } from './counts.ts';
import { keepPlainBuffersCurrent } from './plain-buffers.ts';
import { Notices } from './review/notices.ts';
import { Review } from './review/review.ts';
import { Roots } from './roots.ts';
import { filesBelow } from './search/globs.ts';
import { listFiles } from './search/scan.ts';
import { LanguageServers, type ServerSettings } from './servers/pool.ts';
import { WriteQueue } from './write-queue.ts';

export interface WorkspaceOptions {
  readonly root: string;
  /** False inside a client's own process. */
  readonly isDaemon: boolean;
  readonly grammars: Grammars;
  readonly mergeElsewhere?: Parts['mergeElsewhere'];
  readonly build: string;
  readonly serverSettings: ServerSettings;
  /** A private folder for the history, the journal and the lock. */
  readonly stateFolder: string;
  /** Where any root keeps its state. */
  readonly stateFolderOf: (root: string) => string;
}

export interface Workspace extends Parts {
  close(): void;
}

export function createWorkspace(options: WorkspaceOptions): Workspace {
  const { root, grammars, build, stateFolder, stateFolderOf } = options;
  makeFolders(stateFolder);
  const buffers = new Buffers();
  const watcher = new Watcher(root);
  const settings = new EditorConfigs(root);
  const documents = new Documents({ root, grammars, buffers, watcher, settings });
  const history = new History(stateFolder);
  const shown = new ShownVersions(stateFolder, history);
  const roots = new Roots({ path: root, stateFolder }, stateFolderOf);
  const writes = new WriteQueue(roots, history, documents, options.isDaemon);
  const detector = new ChangeDetector(documents, watcher, writes);
  const feed = new Feed();
  const follower = new FeedFollower({ root, feed, documents, watcher, history, shown });
  const clients = new Set<Client>();
  const review = new Review({ root, documents, history, roster: buffers.roster });
  keepPlainBuffersCurrent(buffers, documents);
  const searched = { root, grammars, documents, buffers };
  const allFiles = (): Promise<string[]> =>
    listFiles(searched, new Client(root, 'stet'), filesBelow(root), {});
  const servers = new LanguageServers({ ...searched, allFiles }, options.serverSettings);
  const counts = new Counts();
  return {
    root,
    build,
    grammars,
    mergeElsewhere: options.mergeElsewhere,
    clients,
    buffers,
    watcher,
    settings,
    documents,
    detector,
    feed,
    follower,
    history,
    shown,
    roots,
    writes,
    review,
    notices: new Notices(clients),
    servers,
    counts,
    close() {
      for (const part of [servers, follower, detector, watcher, documents]) part.close();
    },
  };
}

/** Reads need no state, so a folder that cannot be made is left for the first write to report. */
function makeFolders(stateFolder: string): void {
  for (const name of ['journal', 'lock'])
    succeeds(() => mkdirSync(join(stateFolder, name), { recursive: true, mode: 0o700 }));
}
