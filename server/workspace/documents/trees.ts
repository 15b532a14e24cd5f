// Frees syntax trees. They live in wasm memory, which no garbage collector reaches.
// A source whose tree is freed stays usable, and parses again when asked.
import type { Grammars } from '../../syntax/grammars.ts';
import type { Source } from '../../syntax/source.ts';

/** While a transaction runs, this many of the newest trees that belong to no document are kept for its drafts. */
const DRAFT_TREES = 16;

export class Trees {
  /** The sources of the documents' present versions. */
  private readonly current = new WeakSet<Source>();

  /** `budget` is how many characters of text keep their trees. */
  constructor(
    private readonly grammars: Pick<Grammars, 'withTrees'>,
    private readonly budget: number,
  ) {}

  /** Notes that a document has gone from one version to the next. */
  replace(before: Source | undefined, after: Source | undefined): void {
    if (before) this.current.delete(before);
    if (after) this.current.add(after);
  }

  /** Frees the trees of past versions, and the oldest trees over the budget. */
  sweep(spareDrafts: boolean): void {
    let characters = 0;
    let drafts = spareDrafts ? DRAFT_TREES : 0;
    for (const source of [...this.grammars.withTrees].reverse()) {
      const { length } = source.text;
      if (!this.current.has(source)) {
        if (drafts-- <= 0) source.release();
      } else if (characters > 0 && characters + length > this.budget) source.release();
      // The newest tree stays whatever its size, and counts as half the budget at most, to leave room for others.
      else characters += Math.min(length, this.budget / 2) + 1;
    }
  }

  freeAll(): void {
    for (const source of this.grammars.withTrees) source.release();
  }
}
