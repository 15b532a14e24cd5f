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
    let hasLarge = false;
    for (const source of [...this.grammars.withTrees].reverse()) {
      const { length } = source.text;
      if (!this.current.has(source)) {
        if (drafts-- <= 0) source.release();
      } else if (length > this.budget / 2 && !hasLarge) {
        // The newest large tree stays whatever its size, or each small parse would cost its owner a long one.
        hasLarge = true;
        characters += this.budget / 2;
      } else if (characters + length > this.budget) source.release();
      else characters += length + 1;
    }
  }

  freeAll(): void {
    for (const source of this.grammars.withTrees) source.release();
  }
}
