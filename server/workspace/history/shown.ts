// What `rebase`, `since` and `accept` need later, perhaps in another process: the versions that
// clients were shown, and the transactions that were refused with candidates.
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import type { Entry } from '../../disk/commit.ts';
import { succeeds } from '../../disk/files.ts';
import { Log, type Retention } from '../../disk/log.ts';
import { unlessDamaged } from '../../disk/readable.ts';
import { Versions, type VersionHeader } from '../../disk/versions.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Edit } from '../../protocol/targets.ts';
import type { Choice } from '../../operations/locate.ts';
import { BoundedMap } from '../../text/bounded-map.ts';
import { decodedInTurns, entryOf, withContentInTurns, type Document } from '../document.ts';
import type { History } from './transactions.ts';

const RETENTION: Retention = { bytes: 128 * 1024 * 1024, days: 7 };
const EARLIER_VERSIONS = 4;
const TRACKED_FILES = 2000;

/** A candidate of one step of a transaction, in the version of the document where it was found. */
export interface Offered extends Choice {
  readonly edit: number;
  /** Which hunk, for a patch. */
  readonly part: number;
  readonly version: string;
  readonly amend?: Partial<Edit>;
}

export interface Offer {
  readonly params: Params<'stet/edit'>;
  /** What earlier refusals of the same transaction had accepted. */
  readonly accepted: readonly Offered[];
  /** A candidate's id is the offer's, followed by its index here. */
  readonly candidates: readonly Offered[];
}

export const OFFER_ID_LENGTH = 5;

/** Starts with a letter, so that nothing takes it for a number. */
export function randomId(length: number): string {
  return Array.from({ length }, (_, i) => randomInt(i === 0 ? 10 : 0, 36).toString(36)).join('');
}

export class ShownVersions {
  private readonly log: Log<VersionHeader>;
  private readonly versions: Versions;
  /** The last few versions shown of each file, newest last. */
  private readonly shown = new BoundedMap<string, string[]>(TRACKED_FILES);

  constructor(
    stateFolder: string,
    private readonly history: History,
  ) {
    this.log = new Log(join(stateFolder, 'shown'), RETENTION);
    this.versions = new Versions(this.log);
  }

  /** Stores a version's bytes, as a difference from `base` if that is stored. */
  remember(content: Entry, base?: Entry, path?: string): void {
    succeeds(() => this.versions.store([{ content, base, path }]));
  }

  /** Stores a version that a client is about to be told of. */
  show(real: string, document: Document): void {
    this.remember(entryOf(document), undefined, real);
    this.note(real, document.content.version);
  }

  /** As `show`, for a document that may be large and new. */
  async showInTurns(real: string, document: Document): Promise<void> {
    await this.storeAhead(real, document);
    this.show(real, document);
  }

  /** Does the part of `show` that is long for a large document, with other requests let in meanwhile. */
  storeAhead(real: string, document: Document): Promise<void> {
    return this.versions.storeAhead([{ content: entryOf(document), path: real }]);
  }

  /** Adds a version that is stored already to the file's recent ones. */
  note(real: string, version: string): void {
    const versions = (this.shown.get(real) ?? []).filter((other) => other !== version);
    this.shown.delete(real);
    this.shown.set(real, [...versions.slice(-EARLIER_VERSIONS), version]);
  }

  /** Versions that clients may remember a file by, newest first. */
  versionsOf(real: string, path: string): string[] {
    const versions = (this.shown.get(real) ?? []).toReversed();
    let looked = 0;
    for (const { transaction } of this.history.transactions()) {
      if (versions.length > EARLIER_VERSIONS || looked++ > 200) break;
      for (const file of transaction.files) if (file.path === path && file.before) versions.push(file.before);
    }
    return [...new Set(versions)];
  }

  /** An earlier version of a document, if it is stored. */
  async recall(version: string, now: Document): Promise<Document | undefined> {
    if (version === now.content.version) return now;
    const bytes = (await this.versions.loadInTurns(version)) ?? (await this.history.bytesInTurns(version));
    return bytes && withContentInTurns(now, await decodedInTurns(now.content.conventions, bytes));
  }

  /** Stores an offer under a new id, if it can. */
  offer(offer: Offer): string | undefined {
    const id = randomId(OFFER_ID_LENGTH);
    const line = { key: `offer ${id}`, header: {}, data: Buffer.from(JSON.stringify(offer)) };
    return succeeds(() => this.log.append(this.log.current(), [line])) ? id : undefined;
  }

  offered(id: string): Offer | undefined {
    return unlessDamaged(() => {
      const line = this.log.find(`offer ${id}`);
      return line && (JSON.parse(line.volume.data(line).toString()) as Offer);
    }, undefined);
  }
}
