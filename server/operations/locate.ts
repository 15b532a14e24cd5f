// From a target to its matches: `within`, and which of several are meant.
import { field, phrase, say, THE_TARGET } from '../protocol/message.ts';
import type { Source } from '../syntax/source.ts';
import { yielding } from '../syntax/yielding.ts';
import { ordered } from '../text/changes.ts';
import { limits } from '../text/limits.ts';
import type { Span } from '../text/lines.ts';
import { countWhile } from '../text/lists.ts';
import { counted } from '../text/plural.ts';
import { kindOf } from './kinds.ts';
import { Refusal, type Candidate } from './refusal.ts';
import type { Match, Search, Step } from './target.ts';

/** How far the best candidate must lead the next for `tolerance` to take it. */
const CLEAR_LEAD = 0.1;

/** An accepted candidate. `level` says which target it is for: 0 is the edit's own, 1 its `within`, and so on. */
export interface Choice extends Span {
  readonly level: number;
}

export interface Locating extends Omit<Search, 'scope'> {
  readonly choices?: readonly Choice[];
}

/** Every match of a target, or just its `occurrence`. None is an empty list. */
export async function locateAll(source: Source, step: Step, locating: Locating): Promise<Match[] | Refusal> {
  const outer = step.within ? await locateAll(source, step.within, forScope(locating)) : undefined;
  if (outer instanceof Refusal) return outer;
  const matches = await findIn(source, step, scopesOf(source, outer), locating);
  return matches instanceof Refusal || !step.occurrence
    ? matches
    : matches.slice(step.occurrence - 1, step.occurrence);
}

/** The matches that a read or an edit means, or why that is not certain. */
export async function locateMeant(
  source: Source,
  step: Step,
  locating: Locating,
  level = 0,
): Promise<Match[] | Refusal> {
  const outer = step.within
    ? await locateMeant(source, step.within, forScope(locating), level + 1)
    : undefined;
  if (outer instanceof Refusal) return outer;
  const scopes = scopesOf(source, outer);
  const kind = kindOf(source, step);
  const matches = await findIn(source, step, scopes, locating);
  if (matches instanceof Refusal) return matches;

  const adopt = (place: Span): Match[] | Refusal => {
    const match =
      matches.find(({ from, to }) => from === place.from && to === place.to) ??
      kind.adopt?.(source, step, place);
    if (!match)
      return new Refusal('stale', 'The accepted place no longer fits the edit.', {
        advice: 'Send the edit again.',
      });
    return match instanceof Refusal ? match : [match];
  };
  const choice = locating.choices?.findLast((choice) => choice.level === level);
  if (choice) return adopt(choice);
  if (matches.length > 0) {
    const meant = selectMatches(matches, step, ({ from, to, label, code }) => ({ from, to, label, code }));
    return meant instanceof Refusal ? meant.with({ level }) : meant;
  }
  if (step.all && step.count === 0) return [];
  const excluded =
    step.outside && (await findIn(source, { ...step, outside: undefined }, scopes, forScope(locating)));
  if (Array.isArray(excluded) && excluded.length > 0) {
    const found = counted(excluded.length, 'match', 'matches');
    return new Refusal(
      'not-found',
      say`${THE_TARGET} has ${found}, but none that ${field('outside')} lets through.`,
      { level },
    );
  }

  const miss = await yielding(() => kind.explain(source, step, { ...locating, scope: scopes[0]! }));
  const tolerated = scopes.length === 1 && !step.outside ? toleratedCandidate(miss, step) : undefined;
  return tolerated ? adopt(tolerated) : miss.with({ level });
}

/** The best candidate of a miss, if it is as similar as `tolerance` asks and has no close rival. */
function toleratedCandidate(miss: Refusal, { tolerance }: Step): Candidate | undefined {
  if (miss.reason !== 'not-found' || tolerance === undefined) return undefined;
  const [best, next] = miss.details.candidates ?? [];
  const similarity = best?.similarity ?? 0;
  const lead = similarity - (next?.similarity ?? 0);
  return similarity >= tolerance && lead >= CLEAR_LEAD ? best : undefined;
}

/** Near matches of a `within` or an `outside` are not those of the target. */
function forScope(locating: Locating): Locating {
  return { ...locating, passedOver: undefined };
}

/** The matches that lie in no match of the step's `outside`. That target may have any number of matches, or none. */
async function withoutOutside(
  source: Source,
  { outside }: Step,
  matches: Match[],
  locating: Locating,
): Promise<Match[] | Refusal> {
  if (!outside || matches.length === 0) return matches;
  const excluded = await locateAll(source, outside, forScope(locating));
  if (excluded instanceof Refusal) return excluded;
  const spans = ordered(scopesOf(source, excluded));
  let reach = 0;
  const reaches = spans.map(({ to }) => (reach = Math.max(reach, to)));
  return matches.filter(
    ({ from, to }) => to > (reaches[countWhile(spans, (span) => span.from <= from) - 1] ?? -1),
  );
}

function scopesOf(source: Source, outer: readonly Match[] | undefined): Span[] {
  return outer?.map((match) => match.extent ?? match) ?? [{ from: 0, to: source.text.length }];
}

async function findIn(
  source: Source,
  step: Step,
  scopes: readonly Span[],
  locating: Locating,
): Promise<Match[] | Refusal> {
  const kind = kindOf(source, step);
  const found: Match[][] = [];
  for (const { from, to } of scopes) {
    const matches = await yielding(() => kind.find(source, step, { ...locating, scope: { from, to } }));
    if (matches instanceof Refusal) return matches;
    found.push(matches);
  }
  // Scopes may nest, and so find one match twice.
  const matches =
    found.length === 1
      ? found[0]!
      : [...new Map(found.flat().map((match) => [`${match.from}-${match.to}`, match])).values()].sort(
          (a, b) => a.from - b.from,
        );
  if (matches.length <= limits.matches) return withoutOutside(source, step, matches, locating);
  return new Refusal('too-large', say`${THE_TARGET} has over ${limits.matches} matches.`, {
    advice: say`Narrow it with ${field('within')}.`,
  });
}

/** Applies `occurrence`, `all` and `count`. */
export function selectMatches<M>(
  matches: M[],
  { occurrence, all, count, hunk }: Step,
  asCandidate: (match: M) => Candidate,
): M[] | Refusal {
  const candidates = matches.map(asCandidate);
  const found = counted(matches.length, 'match', 'matches');
  if (count !== undefined && count !== matches.length) {
    return new Refusal(
      matches.length < count ? 'not-found' : 'ambiguous',
      say`${THE_TARGET} has ${found}, ${phrase('expectedCount', say`and ${field('count')} is ${count}`, { count })}.`,
      { candidates },
    );
  }
  if (occurrence) {
    const match = matches[occurrence - 1];
    return match
      ? [match]
      : new Refusal('not-found', say`${THE_TARGET} has ${found}, so no occurrence ${occurrence}.`, {
          candidates,
        });
  }
  if (all || matches.length === 1) return matches;
  return new Refusal('ambiguous', say`${THE_TARGET} has ${found}.`, {
    candidates,
    advice: hunk
      ? say`${phrase('alternative', 'Or give', { alone: 'Give' })} the hunk more lines of context.`
      : say`${phrase('alternative', 'Or add', { alone: 'Add' })} ${field('occurrence')}, ${field('within')} or ${field('all', true)}.`,
  });
}
