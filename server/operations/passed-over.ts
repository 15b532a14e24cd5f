// Counts the near matches that a search passed over, in all its files, for the notes of its answer.
import type { Message } from '../protocol/message.ts';

export class PassedOver {
  private readonly kinds = new Map<string, { count: number; sentence: (count: number) => Message }>();

  /** `kind` tells one reason from another. `sentence` gives the reason, and the way to include such places. */
  add(kind: string, sentence: (count: number) => Message): void {
    this.kinds.set(kind, { count: (this.kinds.get(kind)?.count ?? 0) + 1, sentence });
  }

  get notes(): Message[] {
    return [...this.kinds.values()].map(({ count, sentence }) => sentence(count));
  }
}
