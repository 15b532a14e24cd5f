// The two trees of a trial, and the way from an offset in one to the same place in the other.
import { CodeTree } from '../../syntax/shape/tree.ts';
import { insertedSpans, type Change, type ChangeSet } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import { clip } from '../listing.ts';
import type { Trial } from './rule.ts';

const QUOTED_WIDTH = 50;

export class Comparison {
  private readonly inserted: readonly Span[];

  private constructor(
    readonly old: CodeTree,
    readonly now: CodeTree,
    private readonly changes: ChangeSet,
  ) {
    this.inserted = insertedSpans(changes);
  }

  static of({ before, after, changes }: Trial): Comparison | undefined {
    const old = CodeTree.of(before);
    const now = old && CodeTree.of(after);
    return now && new Comparison(old, now, changes);
  }

  /** Whether the syntax guard refuses any error that the result has. */
  get isGuarded(): boolean {
    return this.now.hasError && !this.old.hasError && !this.old.source.language.weak;
  }

  /** Where text that starts at an old offset starts now: after anything that is inserted there. */
  start(offset: number): number {
    return this.shifted(
      offset,
      countWhile(this.changes, ({ to }) => to <= offset),
    );
  }

  /** Where text that ends at an old offset ends now: before anything that is inserted there. */
  end(offset: number): number {
    const passed = countWhile(this.changes, ({ from, to }) => to <= offset && from < offset);
    return this.shifted(offset, passed);
  }

  span({ from, to }: Span): Span {
    return { from: this.start(from), to: this.end(to) };
  }

  /** Where a new offset was, unless its character is one that an edit wrote. */
  origin(offset: number): number | undefined {
    const passed = countWhile(this.inserted, ({ to }) => to <= offset);
    if (offset >= (this.inserted[passed]?.from ?? Infinity)) return undefined;
    return passed === 0 ? offset : offset - this.inserted[passed - 1]!.to + this.changes[passed - 1]!.to;
  }

  /** The changes that overlap an old span, or insert at its ends. */
  touching(span: Span): readonly Change[] {
    const first = countWhile(
      this.changes,
      ({ from, to }) => to < span.from || (to === span.from && from < to),
    );
    const end = countWhile(this.changes, ({ from, to }) => from < span.to || to === span.to);
    return this.changes.slice(first, end);
  }

  /** Whether one change deletes all of an old span. */
  isDeleted({ from, to }: Span): boolean {
    const change = this.changes[countWhile(this.changes, (each) => each.to <= from)];
    return change !== undefined && change.insert === '' && change.from <= from && to <= change.to;
  }

  /** An offset inside a change goes to the start of its new text. */
  private shifted(offset: number, passed: number): number {
    const bounded = Math.min(offset, this.changes[passed]?.from ?? offset);
    return passed === 0 ? bounded : bounded - this.changes[passed - 1]!.to + this.inserted[passed - 1]!.to;
  }
}

/** A span's text for a message, on one line. */
export function quoted({ source }: CodeTree, { from, to }: Span): string {
  return `\`${clip(source.text.slice(from, Math.min(to, from + 4 * QUOTED_WIDTH)).replace(/\s+/g, ' '), QUOTED_WIDTH)}\``;
}

export function lineOf({ source }: CodeTree, { from }: Span): string {
  return `Line ${source.lines.numberAt(from)}`;
}
