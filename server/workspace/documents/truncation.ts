// Makes one change of a save that truncates a file and then writes it, as `>` in a shell does.
import { versionOf } from '../../text/content.ts';
import type { ChangeListener, DocumentChange } from './change.ts';

/** A file that another program has emptied is reported once it has stayed empty this long. */
const EMPTY_MS = 500;
const EMPTY_VERSION = versionOf(Buffer.alloc(0));

interface Delayed {
  readonly change: DocumentChange;
  readonly timer: NodeJS.Timeout;
  /** Called once the change is passed on, or merged with the next. */
  readonly waiters: (() => void)[];
}

export class TruncationFilter {
  private readonly delayed = new Map<string, Delayed>();

  /** `recheck` reads a file again, and pushes the change that it finds. */
  constructor(
    private readonly emit: ChangeListener,
    private readonly recheck: (real: string) => void,
  ) {}

  push(change: DocumentChange): void {
    const truncation = this.take(change.real);
    if (change.author !== undefined) {
      // A transaction or an editor has built on the empty file, so that was a version of its own.
      if (truncation) this.emit(truncation);
      return this.emit(change);
    }
    const whole = truncation ? merged(truncation, change) : change;
    if (!whole) return;
    if (whole.version !== EMPTY_VERSION) return this.emit(whole);
    const timer = setTimeout(() => this.expire(whole.real), EMPTY_MS);
    this.delayed.set(whole.real, { change: whole, timer, waiters: [] });
  }

  /** Settles when none of the changes that are delayed now is delayed any more. */
  async settled(): Promise<void> {
    await Promise.all(
      [...this.delayed.values()].map(({ waiters }) => new Promise<void>((wake) => waiters.push(wake))),
    );
  }

  close(): void {
    for (const real of this.delayed.keys()) this.take(real);
  }

  private expire(real: string): void {
    // On a busy machine, this timer can run before the watch event of the write.
    this.recheck(real);
    const truncation = this.take(real);
    if (truncation) this.emit(truncation);
  }

  private take(real: string): DocumentChange | undefined {
    const delayed = this.delayed.get(real);
    if (!delayed) return undefined;
    this.delayed.delete(real);
    clearTimeout(delayed.timer);
    for (const wake of delayed.waiters) wake();
    return delayed.change;
  }
}

/** Two changes in a row as one. Nothing if they cancel out, as when a save writes the same bytes again. */
function merged(first: DocumentChange, second: DocumentChange): DocumentChange | undefined {
  const { before } = first;
  if (before?.content.version === second.version) return undefined;
  if (first.kind !== 'created') return { ...second, before };
  return second.kind === 'deleted' ? undefined : { ...second, kind: 'created', before };
}
