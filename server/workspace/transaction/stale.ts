// Edits made against an older version: refusing them, or carrying them forward.
import { clip, lineRange, listing } from '../../operations/listing.ts';
import { kindOf, locateAll } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Match, Selection, Plan, Step } from '../../operations/target.ts';
import type { Target } from '../../protocol/targets.ts';
import type { Source } from '../../syntax/source.ts';
import { enclosing } from '../../syntax/structure.ts';
import { mapSpan, overlaps, type Change, type ChangeSet } from '../../text/changes.ts';
import { diffLines } from '../../text/diff.ts';
import type { Span } from '../../text/lines.ts';
import { difference, type Document } from '../documents/document.ts';
import { runRegex } from '../documents/regex-runner.ts';

export const DIFF_BUDGET = 800;

/** `old` is the version that the client had, if it is still stored. */
export function stale(problem: string, old: Document | undefined, now: Document, advice: string): Refusal {
  const { version } = now.content;
  const since = old ? ' Since then:' : '';
  return new Refusal('stale', `${problem} The file is now version ${version}.${since}`, {
    version,
    diff: old && difference(old, now, DIFF_BUDGET),
    advice,
  });
}

export function staleVersion(
  given: string,
  old: Document | undefined,
  now: Document,
  rebasable: boolean,
): Refusal {
  const problem = `The edit was made for version ${clip(given, 20)}${old ? '' : ', which is not stored'}.`;
  return stale(
    problem,
    old,
    now,
    old
      ? `If it still holds, send it with the new version${rebasable ? ', or with "rebase": true' : ''}.`
      : 'Read the file again.',
  );
}

/** An edit by line numbers that names no version. */
export function unversioned(target: Target, { source, content }: Document): Refusal {
  if (!target.lines && !target.range) return unversioned(target.within!, { source, content });
  const [first, last] = target.lines ?? [target.range!.start.line + 1, target.range!.end.line + 1];
  const there: [number, number] = [first, Math.min(last, source.lines.count)];
  const shown =
    there[0] <= there[1]
      ? `In version ${content.version}, ${lineRange(there)}:\n${listing(source.lines, there, 280)}`
      : `Version ${content.version} has ${source.lines.count} lines.`;
  return new Refusal('stale', `An edit by line numbers needs the "version" that they come from. ${shown}`, {
    version: content.version,
    forcible: true,
    advice: `If these are the lines, add "version": "${content.version}", or "force": true.`,
  });
}

/** Carries places from an older text to the present one, as long as their lines are untouched. */
export class Rebase {
  private readonly since: ChangeSet;

  constructor(
    private readonly old: Source,
    private readonly now: Source,
  ) {
    this.since = diffLines(old.text, now.text);
  }

  span(span: Span): Span | undefined {
    const whole =
      span.from < span.to || this.old.text[span.from - 1] !== '\n' ? this.old.lines.around(span) : span;
    const moved = mapSpan(this.since, whole);
    if (!moved || !this.isSamePlace(whole, moved)) return undefined;
    return { from: span.from + moved.from - whole.from, to: span.to + moved.from - whole.from };
  }

  plan(plan: Plan, { match, step }: Selection): Plan | undefined {
    // What goes at the start or end of a body does not rest on the rest of that body.
    const anchored = step.at !== 'start' && step.at !== 'end';
    const anchor = anchored ? this.span(match) : undefined;
    if (anchored && !anchor) return undefined;
    const lines = this.old.lines.around(match);
    const carry = (span: Span): Span | undefined => {
      if (anchor && span.from >= lines.from && span.to <= lines.to)
        return { from: span.from + anchor.from - match.from, to: span.to + anchor.from - match.from };
      const beside =
        span.from === span.to &&
        this.since.some(
          (change) => change.from < change.to && overlaps(change, { from: span.from - 1, to: span.to + 1 }),
        );
      return beside ? undefined : this.span(span);
    };
    const changes: Change[] = [];
    for (const change of plan.changes) {
      const span = carry(change);
      if (!span) return undefined;
      changes.push({ ...span, insert: change.insert });
    }
    return { ...plan, changes, claim: plan.claim && carry(plan.claim) };
  }

  /** Of two equal runs of lines side by side, one is gone, and nothing tells which. */
  private mayBeDeleted(was: Span): boolean {
    const { text } = this.old;
    return (
      was.from < was.to &&
      this.since.some(({ from, to, insert }) => {
        if (insert !== '') return false;
        const shift = was.to <= from ? to - from : from - to;
        const [start, end] = was.to <= from ? [was.from, from] : [to, was.to];
        if (text.slice(start, end) !== text.slice(start + shift, end + shift)) return false;
        const twin = { from: was.from + shift, to: was.to + shift };
        return (
          (text[twin.from - 1] ?? '\n') === '\n' && enclosing(this.old, was) === enclosing(this.old, twin)
        );
      })
    );
  }

  /** A diff may pair a common line, such as `return null;`, with its twin in other code. */
  private isSamePlace(was: Span, is: Span): boolean {
    const lines = this.old.text.slice(was.from, was.to);
    const once = ({ text }: Source, at: number): boolean =>
      text.indexOf(lines) === at && !text.includes(lines, at + 1);
    if (this.mayBeDeleted(was)) return false;
    if (
      this.since.every((change) => change.from >= was.to) ||
      (once(this.old, was.from) && once(this.now, is.from))
    )
      return true;
    const inner = (span: Span): Span => ({
      from: span.from + lines.length - lines.trimStart().length,
      to: span.from + Math.max(lines.trimEnd().length, lines.length - lines.trimStart().length),
    });
    return enclosing(this.old, inner(was)) === enclosing(this.now, inner(is));
  }
}

/** Whether an edit by name would overwrite something that is not as the client last saw it. */
export async function overwritesUnseen(
  step: Step,
  matches: readonly Match[],
  seen: Document | undefined,
  now: Document,
): Promise<boolean> {
  const byName = [step.symbol, step.section, step.table, step.task, step.query].some(
    (name) => name !== undefined,
  );
  const replaces =
    step.at === undefined &&
    (step.newText !== undefined || step.value !== undefined || !!step.set || !!step.delete || !!step.from) &&
    step.addColumn === undefined;
  if (!byName || !replaces) return false;
  const then = seen && (await locateAll(seen.source, step, { runRegex }));
  if (!then || then instanceof Refusal) return true;
  const kind = kindOf(now.source, step);
  const textOf = (source: Source, match: Match): string =>
    kind.overwrites?.(source, { match, step }) ?? source.text.slice(match.from, match.to);
  const known = new Set(then.map((match) => textOf(seen.source, match)));
  return matches.some((match) => textOf(now.source, match) !== '' && !known.has(textOf(now.source, match)));
}
