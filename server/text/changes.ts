// Changes as values. One type serves batches, undo, rebase and editor sync.
import type { Span } from './lines.ts';

export interface Change extends Span {
  readonly insert: string;
}

/** Sorted changes that do not overlap. Every offset refers to the text before any of them. */
export type ChangeSet = readonly Change[];

export const insertion = (at: number, insert: string): Change => ({ from: at, to: at, insert });

export const replacement = ({ from, to }: Span, insert = ''): Change => ({ from, to, insert });

/** Puts changes in order. Insertions at one place keep the order they were given in. */
export function ordered<C extends Span>(changes: readonly C[]): C[] {
  return changes.toSorted((a, b) => a.from - b.from || a.to - b.to);
}

/** If the result equals `likely`, that is given, since comparing a long text is much quicker than copying it. */
export function applyChanges(text: string, changes: ChangeSet, likely?: string): string {
  const pieces: string[] = [];
  let at = 0;
  for (const { from, to, insert } of changes) {
    if (from < at || to < from || to > text.length)
      throw new RangeError('Changes must be in order and apart');
    pieces.push(text.slice(at, from), insert);
    at = to;
  }
  pieces.push(text.slice(at));
  return likely !== undefined && spell(pieces, likely) ? likely : pieces.join('');
}

function spell(pieces: readonly string[], whole: string): boolean {
  let at = 0;
  return pieces.every((piece) => whole.slice(at, (at += piece.length)) === piece) && at === whole.length;
}

/** Where each change's inserted text stands once all are applied. */
export function insertedSpans(changes: ChangeSet): Span[] {
  let shift = 0;
  return changes.map(({ from, to, insert }) => {
    const span = { from: from + shift, to: from + shift + insert.length };
    shift += insert.length - (to - from);
    return span;
  });
}

/** The changes that lead back to `text`. */
export function invert(text: string, changes: ChangeSet): ChangeSet {
  return insertedSpans(changes).map((span, i) => ({
    ...span,
    insert: text.slice(changes[i]!.from, changes[i]!.to),
  }));
}

/** Maps an offset through changes. It ends up after any text that is inserted there. */
export function mapOffset(changes: ChangeSet, offset: number): number {
  let shift = 0;
  for (const { from, to, insert } of changes) {
    if (from > offset || (from === offset && to > from)) break;
    if (to > offset) return from + shift + insert.length;
    shift += insert.length - (to - from);
  }
  return offset + shift;
}

/** Whether two spans share text, or one is a point strictly inside the other. */
export function overlaps(a: Span, b: Span): boolean {
  return a.from < b.to && b.from < a.to;
}

/** Whether two spans overlap or meet. */
export function touches(a: Span, b: Span): boolean {
  return a.from <= b.to && b.from <= a.to;
}

/** Some spans in order, less each that starts inside an earlier one. */
export function withoutOverlaps<S extends Span>(spans: readonly S[]): S[] {
  const apart: S[] = [];
  for (const span of ordered(spans)) if (span.from >= (apart.at(-1)?.to ?? 0)) apart.push(span);
  return apart;
}

/** Maps a span through changes, or gives nothing when they altered its text. */
export function mapSpan(changes: ChangeSet, span: Span): Span | undefined {
  if (changes.some((change) => overlaps(change, span))) return undefined;
  const from = mapOffset(changes, span.from);
  return { from, to: from + span.to - span.from };
}

/** One set with the effect of `first` and then `second`. `result` is the text after both. */
export function compose(first: ChangeSet, second: ChangeSet, result: string): ChangeSet {
  // Both sets are expressed as spans of the intermediate text, and those that touch there are merged.
  const steps = ordered([
    ...insertedSpans(first).map((span, i) => ({ ...span, grew: growth(first[i]!), grows: 0 })),
    ...second.map((change) => ({ from: change.from, to: change.to, grew: 0, grows: growth(change) })),
  ]);
  const composed: Change[] = [];
  let grew = 0;
  let grows = 0;
  for (let i = 0; i < steps.length;) {
    let end = steps[i]!.from;
    const from = end - grew;
    const start = end + grows;
    for (; i < steps.length && steps[i]!.from <= end; i++) {
      end = Math.max(end, steps[i]!.to);
      grew += steps[i]!.grew;
      grows += steps[i]!.grows;
    }
    composed.push({ from, to: end - grew, insert: result.slice(start, end + grows) });
  }
  return composed;
}

/** How much longer a change makes its text. */
export function growth({ from, to, insert }: Change): number {
  return insert.length - (to - from);
}
