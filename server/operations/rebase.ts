// Carries spans and plans from an older text to the present one, as long as their lines are untouched.
import type { Source } from '../syntax/source.ts';
import { inSlices } from '../syntax/yielding.ts';
import { overlaps, type Change } from '../text/changes.ts';
import { tighten } from '../text/diff.ts';
import type { Span } from '../text/lines.ts';
import { Places } from './places.ts';
import type { Plan, Selection } from './target.ts';

const shifted = ({ from, to }: Span, by: number): Span => ({ from: from + by, to: to + by });

/** Work that waits for `prepare` starts again, and must find what was prepared. */
const lastPlaces = new WeakMap<Source, Places>();

export class Rebase {
  private readonly places: Places;

  constructor(
    private readonly old: Source,
    readonly now: Source,
  ) {
    const known = lastPlaces.get(old);
    this.places = known?.now === now ? known : new Places(old, now);
    lastPlaces.set(old, this.places);
  }

  /** Where a span of the old text is now. Undefined if its lines have changed, or if that is in doubt. */
  span(span: Span & { readonly insert?: string }): Span | undefined {
    inSlices(this.places, `${span.from}`, () => this.places.prepare(span.from));
    if (span.from === span.to && startsLine(this.old.text, span.from)) {
      const at = this.places.gap(span.from, span.insert ?? '');
      return at === undefined ? undefined : { from: at, to: at };
    }
    const whole = this.old.lines.around(span);
    const moved = this.places.lines(whole);
    return moved && shifted(span, moved.from - whole.from);
  }

  /** A plan for the old text as one for the new. Undefined if a line that it depends on has changed. */
  plan(plan: Plan, { match, step }: Selection): Plan | undefined {
    // An insertion at the start or end of a body does not depend on the rest of that body.
    const anchored = step.at !== 'start' && step.at !== 'end';
    const anchor = anchored ? this.span(match) : undefined;
    if (anchored && !anchor) return undefined;
    const lines = this.old.lines.around(match);
    const carry = (span: Span | Change): Span | undefined => {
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
    return (
      from === to && this.places.diff.some((change) => change.from < change.to && overlaps(change, around))
    );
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
