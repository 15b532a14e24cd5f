// Carries spans and plans from an older text to the present one, as long as their lines are untouched.
import type { Source } from '../syntax/source.ts';
import { enclosing } from '../syntax/structure.ts';
import { mapSpan, overlaps, type Change, type ChangeSet } from '../text/changes.ts';
import { diffLines, tighten } from '../text/diff.ts';
import type { Span } from '../text/lines.ts';
import type { Plan, Selection } from './target.ts';

const shifted = ({ from, to }: Span, by: number): Span => ({ from: from + by, to: to + by });

export class Rebase {
  private readonly since: ChangeSet;

  constructor(
    private readonly old: Source,
    readonly now: Source,
  ) {
    this.since = diffLines(old.text, now.text);
  }

  /** Where a span of the old text is now. Undefined if its lines have changed, or if that is in doubt. */
  span(span: Span): Span | undefined {
    const isBetweenLines = span.from === span.to && this.old.text[span.from - 1] === '\n';
    const whole = isBetweenLines ? span : this.old.lines.around(span);
    const moved = mapSpan(this.since, whole);
    if (!moved || !this.isSamePlace(whole, moved)) return undefined;
    return shifted(span, moved.from - whole.from);
  }

  /** A plan for the old text as one for the new. Undefined if a line that it depends on has changed. */
  plan(plan: Plan, { match, step }: Selection): Plan | undefined {
    // An insertion at the start or end of a body does not depend on the rest of that body.
    const anchored = step.at !== 'start' && step.at !== 'end';
    const anchor = anchored ? this.span(match) : undefined;
    if (anchored && !anchor) return undefined;
    const lines = this.old.lines.around(match);
    const carry = (span: Span): Span | undefined => {
      if (anchor && span.from >= lines.from && span.to <= lines.to)
        return shifted(span, anchor.from - match.from);
      return this.isBesideReplacement(span) ? undefined : this.span(span);
    };
    const changes: Change[] = [];
    for (const change of plan.changes) {
      const span = carry(change);
      if (!span) return undefined;
      changes.push({ ...span, insert: change.insert });
    }
    return { ...plan, changes, claim: plan.claim && carry(plan.claim) };
  }

  /**
   * Where the lines that a plan inserts already stand, if they were put there since the old text.
   * An insertion leaves its anchor untouched, so the same request would otherwise rebase past its own result.
   */
  repeated(original: Plan, rebased: Plan): Span | undefined {
    const then = soleInsertion(this.old, original);
    const now = then && soleInsertion(this.now, rebased);
    if (!then || !now) return undefined;
    const copies = copiesAround(this.now.text, now);
    const earlier = copiesAround(this.old.text, then);
    return copies.to - copies.from > earlier.to - earlier.from ? copies : undefined;
  }

  /** Whether an insertion point touches lines that have since been replaced or deleted. */
  private isBesideReplacement({ from, to }: Span): boolean {
    const around = { from: from - 1, to: to + 1 };
    return from === to && this.since.some((change) => change.from < change.to && overlaps(change, around));
  }

  /** When `a⏎a⏎` has become `a⏎`, a diff cannot tell which of the two lines was deleted. */
  private mayBeDeleted(was: Span): boolean {
    const { text } = this.old;
    return (
      was.from < was.to &&
      this.since.some(({ from, to, insert }) => {
        if (insert !== '') return false;
        const isAbove = was.to <= from;
        const shift = isAbove ? to - from : from - to;
        const start = isAbove ? was.from : to;
        const end = isAbove ? from : was.to;
        if (text.slice(start, end) !== text.slice(start + shift, end + shift)) return false;
        const twin = shifted(was, shift);
        return startsLine(text, twin.from) && enclosing(this.old, was) === enclosing(this.old, twin);
      })
    );
  }

  /** A diff may pair a common line, such as `return null;`, with its twin in another function. */
  private isSamePlace(was: Span, is: Span): boolean {
    if (this.mayBeDeleted(was)) return false;
    if (this.since.every((change) => change.from >= was.to)) return true;
    const lines = this.old.text.slice(was.from, was.to);
    const isOnlyAt = ({ text }: Source, at: number): boolean =>
      text.indexOf(lines) === at && !text.includes(lines, at + 1);
    if (isOnlyAt(this.old, was.from) && isOnlyAt(this.now, is.from)) return true;
    const indent = lines.length - lines.trimStart().length;
    const trimmed = { from: indent, to: Math.max(lines.trimEnd().length, indent) };
    return enclosing(this.old, shifted(trimmed, was.from)) === enclosing(this.now, shifted(trimmed, is.from));
  }
}

/** A plan that only adds whole lines at one place, as that change. Replacing `a` with `a⏎b` is one. */
function soleInsertion({ text, lines }: Source, plan: Plan): Change | undefined {
  const [change, other] = tighten(lines, plan.changes);
  if (!change || other || change.from < change.to) return undefined;
  const { from, insert } = change;
  if (startsLine(text, from) && insert.endsWith('\n')) return change;
  if (text[from] !== '\n' || !insert.startsWith('\n')) return undefined;
  return { from: from + 1, to: from + 1, insert: `${insert.slice(1)}\n` };
}

/** The copies of an insertion's lines that stand right above and below its place. */
function copiesAround(text: string, { from, to, insert }: Change): Span {
  while (text.endsWith(insert, from) && startsLine(text, from - insert.length)) from -= insert.length;
  while (text.startsWith(insert, to)) to += insert.length;
  return { from, to };
}

function startsLine(text: string, offset: number): boolean {
  return offset === 0 || text[offset - 1] === '\n';
}
