// What the planning of one transaction works with.
import { Refusal } from '../../operations/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Client } from '../access.ts';
import type { Document } from '../document.ts';
import { pacer } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import { Drafts, type Draft } from './drafts.ts';

export type PlanningParts = Pick<Parts, 'documents' | 'grammars' | 'settings' | 'shown'>;

export class Planning {
  readonly drafts: Drafts;
  /** The tier of each match that was planned, for `stet/status`. */
  readonly tiers: string[] = [];
  /** For loops over many steps or files to await. */
  readonly pace = pacer({});
  /** The version that the client last saw of each file, by real path. */
  private readonly seen = new Map<string, string>();
  private readonly recalled = new Map<string, Document | undefined>();

  constructor(
    readonly parts: PlanningParts,
    readonly client: Client,
    readonly params: Params<'stet/edit'>,
    /** Is given the draft of a transaction that changes one file's text, before the guards have judged it. */
    readonly onOnlyDraft?: (draft: Draft) => void,
  ) {
    this.drafts = new Drafts(parts, client, params.dryRun ?? false);
    for (const [path, version] of Object.entries(params.seen ?? {})) {
      const place = client.resolve({ path });
      if (!(place instanceof Refusal)) this.seen.set(place.real, version);
    }
  }

  versionSeen(draft: Draft): string | undefined {
    return this.seen.get(draft.place.real);
  }

  /** An earlier version of a draft's file, if it is still stored. Each is read and parsed once. */
  async recall(version: string, draft: Draft): Promise<Document | undefined> {
    const key = `${version} ${draft.place.real}`;
    const like = draft.document ?? draft.before.document;
    if (!this.recalled.has(key))
      this.recalled.set(key, like && (await this.parts.shown.recall(version, like)));
    return this.recalled.get(key);
  }
}
