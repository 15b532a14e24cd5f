// The tallies that `stet/status` reports.

export class Counts {
  /** Committed edits, by the tier that matched. */
  readonly edits: Record<string, number> = {};
  /** Refusals, by reason. */
  readonly refusals: Record<string, number> = {};

  add(tally: 'edits' | 'refusals', name: string): void {
    this[tally][name] = (this[tally][name] ?? 0) + 1;
  }
}
