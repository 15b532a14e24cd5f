// The change feed: what changed, in order, for those who follow it.
import { randomBytes } from 'node:crypto';
import type { ChangesResult, FeedChange } from '../../protocol/results.ts';
import type { Client } from '../access.ts';

const KEPT_CHANGES = 5000;
/** About how many characters one answer holds. */
const ANSWER_BUDGET = 60_000;

type Listener = (change: FeedChange, real: string, cursor: string) => void;

export class Feed {
  /** Names one unbroken run of following. A cursor from another run cannot be served. */
  private run = newRun();
  private entries: { change: FeedChange; real: string }[] = [];
  /** How many changes came before `entries`. */
  private dropped = 0;
  private readonly listeners = new Set<Listener>();

  get cursor(): string {
    return `${this.run}-${this.dropped + this.entries.length}`;
  }

  get hasListeners(): boolean {
    return this.listeners.size > 0;
  }

  add(change: FeedChange, real: string): void {
    this.entries.push({ change, real });
    if (this.entries.length > KEPT_CHANGES * 1.1)
      this.dropped += this.entries.splice(0, this.entries.length - KEPT_CHANGES).length;
    for (const listener of this.listeners) listener(change, real, this.cursor);
  }

  /** Gives the function that stops the listening. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  restart(): void {
    this.run = newRun();
    this.entries = [];
    this.dropped = 0;
  }

  since(cursor: string, client: Client): ChangesResult {
    const [, run, count] = /^(\w+)-(\d+)$/.exec(cursor) ?? [];
    const start = Number(count) - this.dropped;
    if (run !== this.run || start < 0 || start > this.entries.length)
      return { cursor: this.cursor, changes: [], reset: true };
    const changes: FeedChange[] = [];
    let left = ANSWER_BUDGET;
    let at = start;
    for (; at < this.entries.length && left > 0; at++) {
      const { change, real } = this.entries[at]!;
      if (!client.mayRead(real)) continue;
      changes.push(change);
      left -= 100 + (change.diff?.length ?? 0);
    }
    const rest = this.entries.length - at;
    return {
      cursor: `${this.run}-${this.dropped + at}`,
      changes,
      ...(rest > 0 && { omitted: `${rest} later changes: ask again with this cursor.` }),
    };
  }
}

function newRun(): string {
  return `c${randomBytes(3).toString('hex')}`;
}
