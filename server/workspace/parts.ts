// The parts of a workspace. A function names those that it uses, as in `Pick<Parts, 'documents' | 'shown'>`.
// The parts themselves never import this file: each declares its own dependencies.
import type { EditorConfigs } from '../disk/editorconfig.ts';
import type { Watcher } from '../disk/watcher.ts';
import type { Grammars } from '../syntax/grammars.ts';
import type { Client } from './access.ts';
import type { Counts } from './counts.ts';
import type { ChangeDetector } from './documents/detector.ts';
import type { Documents } from './documents/store.ts';
import type { Buffers } from './editors/buffers.ts';
import type { Feed } from './feed/feed.ts';
import type { FeedFollower } from './feed/follower.ts';
import type { ShownVersions } from './history/shown.ts';
import type { History } from './history/transactions.ts';
import type { Notices } from './review/notices.ts';
import type { Review } from './review/review.ts';
import type { Roots } from './roots.ts';
import type { LanguageServers } from './servers/pool.ts';
import type { MergeElsewhere } from './merge-bytes.ts';
import type { WriteQueue } from './write-queue.ts';

export interface Parts {
  readonly root: string;
  /** The id of this build of stet. */
  readonly build: string;
  readonly grammars: Grammars;
  readonly mergeElsewhere?: MergeElsewhere;
  /** The clients that have initialized and not yet left. */
  readonly clients: Set<Client>;
  readonly buffers: Buffers;
  readonly watcher: Watcher;
  readonly settings: EditorConfigs;
  readonly documents: Documents;
  readonly detector: ChangeDetector;
  readonly feed: Feed;
  readonly follower: FeedFollower;
  readonly history: History;
  readonly shown: ShownVersions;
  readonly roots: Roots;
  readonly writes: WriteQueue;
  readonly review: Review;
  readonly notices: Notices;
  readonly servers: LanguageServers;
  readonly counts: Counts;
}
