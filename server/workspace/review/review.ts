// The changes that agents made while an editor was connected, until a person keeps or reverts them.
import type { Permissions } from '../../disk/durable.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Lines } from '../../text/lines.ts';
import { shownPath } from '../access.ts';
import type { Document } from '../document.ts';
import type { DocumentChange } from '../documents/change.ts';
import type { Documents } from '../documents/store.ts';
import type { Roster } from '../editors/roster.ts';
import type { History, Transaction } from '../history/transactions.ts';
import { carry, type Agent, type Authorship, type Hunk } from './hunks.ts';

/** A change to a file as a whole. A new file has no hunks beside it. */
export interface WholeChange extends Authorship {
  readonly id: number;
  readonly kind: 'created' | 'deleted' | 'moved';
  /** The real path that it was moved from. */
  readonly from?: string;
  /** Of a deleted file: its last version, which the history holds. */
  readonly version?: string;
  readonly permissions?: Permissions;
}

export interface ReviewedFile {
  /** The text that the hunks lie in, and its version. */
  readonly lines: Lines;
  readonly version: string | null;
  /** The version before the first of the hunks. */
  readonly original?: string;
  readonly hunks: readonly Hunk[];
  readonly whole?: WholeChange;
}

export interface Committed {
  readonly transaction: Pick<Transaction, 'id' | 'author' | 'label'>;
  readonly byAgent: boolean;
  readonly changes: readonly DocumentChange[];
}

export interface ReviewListener {
  /** These files have other hunks, or hunks at other lines. */
  changed(reals: readonly string[]): void;
  committed?(committed: Committed): void;
}

interface ReviewParts {
  readonly root: string;
  readonly documents: Documents;
  readonly history: History;
  readonly roster: Roster;
}

export class Review {
  /** By real path. */
  readonly files = new Map<string, ReviewedFile>();
  private readonly listeners = new Set<ReviewListener>();
  private readonly queue: DocumentChange[] = [];
  /** Ids start at the time, so that none repeats one that an earlier daemon gave out. */
  private lastId = (Date.now() % 1e10) * 1000;

  constructor(private readonly parts: ReviewParts) {
    parts.documents.onDidChange((change) => {
      if (!this.isWatched && this.files.size === 0) return;
      // A commit announces all its files in one go, and they are taken together.
      if (this.queue.push(change) === 1) queueMicrotask(() => this.drain());
    });
  }

  private get isWatched(): boolean {
    return this.parts.roster.editors.some((editor) => editor.plugin?.reviews);
  }

  /** Gives the function that stops the listening. */
  listen(listener: ReviewListener): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Checks each file, since one that is not loaded may have changed unseen. */
  async refresh(): Promise<void> {
    for (const real of [...this.files.keys()]) {
      const state = await this.parts.documents.load(real);
      this.follow(real, state instanceof Refusal ? undefined : state.document);
    }
  }

  /** A file's changes, as they lie in this document. */
  follow(real: string, document: Document | undefined): ReviewedFile | undefined {
    this.drain();
    if (this.files.has(real) && this.files.get(real)!.version !== (document?.content.version ?? null)) {
      this.update(real, document);
      this.tell([real]);
    }
    return this.files.get(real);
  }

  /** Takes these changes off the list. */
  dismiss(ids: ReadonlySet<number>): void {
    this.drain();
    const changed: string[] = [];
    for (const [real, file] of this.files) {
      const hunks = file.hunks.filter(({ id }) => !ids.has(id));
      const whole = file.whole && ids.has(file.whole.id) ? undefined : file.whole;
      if (hunks.length === file.hunks.length && whole === file.whole) continue;
      this.set(real, { ...file, hunks, whole });
      changed.push(real);
    }
    this.tell(changed);
  }

  private drain(): void {
    const changes = this.queue.splice(0);
    const changed = new Set<string>();
    while (changes.length > 0) {
      const id = changes[0]!.transaction;
      const end = changes.findIndex(({ transaction }) => transaction !== id);
      const run = changes.splice(0, end < 0 ? changes.length : end);
      for (const { real } of run) if (this.files.has(real)) changed.add(real);
      const committed = id === undefined ? undefined : this.takeTransaction(id, run);
      // A change whose text is not known is left to `refresh`.
      for (const { real, kind, after } of committed ? [] : run)
        if (after || kind === 'deleted') this.update(real, after);
      for (const { real } of run) if (this.files.has(real)) changed.add(real);
      if (committed) for (const listener of this.listeners) listener.committed?.(committed);
    }
    this.tell([...changed]);
  }

  private takeTransaction(id: string, changes: readonly DocumentChange[]): Committed {
    const { history, roster, root } = this.parts;
    const author = changes[0]!.author ?? 'agent';
    const [latest] = history.transactions();
    const recorded = latest?.transaction.id === id ? latest.transaction : undefined;
    const label = recorded?.label;
    const byAgent = this.isWatched && !roster.editors.some(({ name }) => name === author);
    const agent = byAgent ? { author, label, nextId: () => ++this.lastId } : undefined;
    for (const { real, before } of changes) this.update(real, before);
    // Every file is read before any is written, since two files may swap places.
    const earlier = new Map(changes.map((change) => [change.real, this.entryBefore(change)]));
    const movedAway = new Set(changes.map(({ movedFrom }) => movedFrom));
    for (const change of changes) {
      const { real, after, movedFrom } = change;
      const file = earlier.get(movedFrom ?? real);
      if (!after && movedAway.has(real)) this.files.delete(real);
      else if (after) this.set(real, written(file, change, after, agent));
      else {
        const permissions = recorded?.files.find(({ path }) => path === shownPath(root, real))?.permissions;
        this.set(real, file && agent && deleted(file, agent, permissions));
      }
    }
    return { transaction: { id, author, label }, byAgent, changes };
  }

  /** A file's entry, or one with no changes. Nothing if there was no file. */
  private entryBefore({ real, before }: DocumentChange): ReviewedFile | undefined {
    if (this.files.has(real) || !before) return this.files.get(real);
    const { version } = before.content;
    return { lines: before.source.lines, version, original: version, hunks: [] };
  }

  /** For a change that is not an agent's. */
  private update(real: string, document: Document | undefined): void {
    const file = this.files.get(real);
    if (!file || file.version === (document?.content.version ?? null)) return;
    if (!document || file.version === null) return void this.files.delete(real);
    const { lines } = document.source;
    const hunks = carry(file.hunks, file.lines.text, lines.text);
    this.set(real, { ...file, lines, version: document.content.version, hunks });
  }

  private set(real: string, file: ReviewedFile | undefined): void {
    if (file && (file.whole || file.hunks.length > 0)) this.files.set(real, file);
    else this.files.delete(real);
  }

  private tell(reals: readonly string[]): void {
    if (reals.length > 0) for (const listener of this.listeners) listener.changed(reals);
  }
}

function fileChange(agent: Agent, kind: WholeChange['kind']): WholeChange {
  return { id: agent.nextId(), kind, author: agent.author, label: agent.label };
}

function written(
  file: ReviewedFile | undefined,
  { real, movedFrom }: DocumentChange,
  { content: { version }, source: { lines } }: Document,
  agent: Agent | undefined,
): ReviewedFile {
  if (!file || file.whole?.kind === 'created')
    return { lines, version, hunks: [], whole: agent ? fileChange(agent, 'created') : file?.whole };
  const hunks = carry(file.hunks, file.lines.text, lines.text, agent);
  const from = file.whole?.from ?? movedFrom;
  if (from === undefined || from === real) return { ...file, lines, version, hunks, whole: undefined };
  const whole = agent && movedFrom ? { ...fileChange(agent, 'moved'), from } : file.whole;
  return { ...file, lines, version, hunks, whole };
}

/** The text and its hunks are kept, for when the file comes back. */
function deleted(file: ReviewedFile, agent: Agent, permissions?: Permissions): ReviewedFile | undefined {
  if (file.whole?.kind === 'created') return undefined;
  const whole = {
    ...fileChange(agent, 'deleted'),
    from: file.whole?.from,
    version: file.version!,
    permissions,
  };
  return { ...file, version: null, whole };
}
