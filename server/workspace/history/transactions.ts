// The transactions that were committed, with the bytes to undo them. Trouble here never stops an edit.
import { join } from 'node:path';
import type { Permissions } from '../../disk/durable.ts';
import { statOf, succeeds } from '../../disk/files.ts';
import { inTurns } from '../../disk/in-turns.ts';
import type { Stored } from '../../disk/large-versions.ts';
import { DAY_MS, Log, type Retention, type Volume } from '../../disk/log.ts';
import { unlessDamaged } from '../../disk/readable.ts';
import { Versions, type VersionHeader } from '../../disk/versions.ts';
import type { EditResult } from '../../protocol/results.ts';
import { BoundedMap } from '../../text/bounded-map.ts';
import { inBatches } from '../../text/lists.ts';

const HISTORY_RETENTION: Retention = { bytes: 256 * 1024 * 1024, days: 30 };
/** How long a `requestId` is remembered, at the least. */
const REQUEST_DAYS = 1;
const REQUEST_RETENTION: Retention = { bytes: Infinity, volumes: Infinity, days: REQUEST_DAYS };
/** How many contents go in one write. */
const BATCH = 50;
/** A change on the disk is attributed to a transaction at most this old. */
const RECENT_MS = 5000;

export interface RecordedFile {
  readonly path: string;
  /** Versions; `null` where there was no file. */
  readonly before: string | null;
  readonly after: string | null;
  /** The path that it was moved from. */
  readonly from?: string;
  /** Of a file that was deleted or moved away. */
  readonly permissions?: Permissions;
  readonly link?: boolean;
}

export interface Transaction {
  readonly id: string;
  readonly time: number;
  readonly author: string;
  readonly label?: string;
  readonly undoes?: string;
  /** The refusal that it ran again, by `accept`. */
  readonly accepts?: string;
  readonly files: readonly RecordedFile[];
  /** The folders that it made. */
  readonly folders?: readonly string[];
}

/** A request's id, and a digest of its params. */
export interface RequestKey {
  readonly id: string;
  readonly digest: string;
}

/** All that is stored when a transaction commits. A journal holds it until then. */
export interface CommitRecord {
  readonly transaction?: Transaction;
  readonly request?: RequestKey & { readonly result: EditResult };
}

type Header = VersionHeader & { transaction?: Transaction; digest?: string };

export class History {
  private readonly log: Log<Header>;
  private readonly versions: Versions;
  /** The answers of the last day that `log` has had to drop. */
  private readonly requests: Log<Header>;
  /** The answers that could not be stored, so that a retry is still safe while this process lives. */
  private readonly unstored = new BoundedMap<string, NonNullable<CommitRecord['request']>>(1000);

  constructor(stateFolder: string) {
    this.log = new Log(join(stateFolder, 'history'), HISTORY_RETENTION, (volume) =>
      this.keepRequests(volume),
    );
    this.versions = new Versions(this.log);
    this.requests = new Log(join(stateFolder, 'requests'), REQUEST_RETENTION);
  }

  /** Stores contents ahead of their commit. False if the log cannot be written: the edit then has no undo. */
  async keep(contents: readonly Stored[]): Promise<boolean> {
    const batches = inBatches(contents, BATCH);
    await this.versions.storeAhead(contents);
    let kept = true;
    await inTurns(batches, (batch) => (kept &&= succeeds(() => this.versions.store(batch))));
    return kept;
  }

  /** Records a commit. False if the log cannot be written. */
  add({ transaction, request }: CommitRecord): boolean {
    const lines = [
      ...(transaction ? [{ key: `transaction ${transaction.id}`, header: { transaction } }] : []),
      ...(request
        ? [
            {
              key: `request ${request.id}`,
              header: { digest: request.digest },
              data: Buffer.from(JSON.stringify(request.result)),
            },
          ]
        : []),
    ];
    const stored = succeeds(() => this.log.append(this.log.current(), lines));
    if (!stored && request) this.unstored.set(request.id, request);
    return stored;
  }

  has(id: string | undefined): boolean {
    return unlessDamaged(() => this.log.find(`transaction ${id}`) !== undefined, false);
  }

  bytesOf(version: string): Buffer | undefined {
    return unlessDamaged(() => this.versions.load(version), undefined);
  }

  bytesInTurns(version: string): Promise<Buffer | undefined> {
    return this.versions.loadInTurns(version);
  }

  answerTo(requestId: string): { digest?: string; result: EditResult } | undefined {
    const key = `request ${requestId}`;
    return (
      unlessDamaged(() => {
        const line = this.log.find(key, REQUEST_DAYS) ?? this.requests.find(key);
        return (
          line && {
            digest: line.header.digest,
            result: JSON.parse(line.volume.data(line).toString()) as EditResult,
          }
        );
      }, undefined) ?? this.unstored.get(requestId)
    );
  }

  /** Newest first, each with whether a later transaction that is not itself undone has undone it. */
  *transactions(): Generator<{ transaction: Transaction; undone: boolean }> {
    const undone = new Set<string | undefined>();
    const volumes = this.log.newestFirst();
    for (let volume; (volume = unlessDamaged(() => volumes.next().value, undefined));) {
      for (const { header } of [...volume.lines.values()].reverse()) {
        const { transaction } = header;
        if (!isWellFormed(transaction)) continue;
        if (!undone.has(transaction.id)) undone.add(transaction.undoes);
        yield { transaction, undone: undone.has(transaction.id) };
      }
    }
  }

  /** The transaction of a moment ago that gave a file this version, from `before` if that is known. */
  latestThatMade(
    isFile: (path: string) => boolean,
    before: string | undefined,
    after: string | null,
  ): Transaction | undefined {
    for (const { transaction } of this.transactions()) {
      if (Date.now() - transaction.time > RECENT_MS) break;
      const file = transaction.files.find(({ path }) => isFile(path));
      if (file)
        return file.after === after && (before ?? file.before) === file.before ? transaction : undefined;
    }
    return undefined;
  }

  private keepRequests(volume: Volume<Header>): void {
    if (Date.now() - (statOf(volume.path)?.mtimeMs ?? 0) > REQUEST_DAYS * DAY_MS) return;
    const answers = [...volume.lines]
      .filter(([key]) => key.startsWith('request '))
      .map(([key, line]) => ({ key, header: line.header, data: volume.data(line) }));
    if (answers.length > 0) this.requests.append(this.requests.current(), answers);
  }
}

function isWellFormed(transaction: Transaction | undefined): transaction is Transaction {
  return (
    typeof transaction?.id === 'string' &&
    Number.isFinite(transaction.time) &&
    Array.isArray(transaction.files) &&
    transaction.files.every((file) => typeof file?.path === 'string')
  );
}
