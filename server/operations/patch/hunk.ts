// One hunk of a patch, as a target: whole lines, found by the tiers of a quote.
// Of several places that fit, it takes one only when the patch itself tells them apart.
import { phrase, say } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { applyChanges, type Change } from '../../text/changes.ts';
import { diffLines } from '../../text/diff.ts';
import { indentOf, isBlank, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { checkInserted } from '../quote/applied.ts';
import { clip } from '../listing.ts';
import { insertLines } from '../indent/placement.ts';
import { findExact } from '../quote/exact.ts';
import { candidateOf, explainMiss } from '../quote/explain.ts';
import { adoptPlace, planReplacement } from '../quote/plan.ts';
import { asWritten, splitsToken, type Fit, type Reading } from '../quote/quote.ts';
import { findFits } from '../quote/tiers.ts';
import { Refusal } from '../refusal.ts';
import {
  each,
  type Hunk,
  type Match,
  type Plan,
  type Search,
  type Step,
  type TargetKind,
} from '../target.ts';
import { findAnchors, type Anchored } from './anchors.ts';

const linesOf = ({ oldText }: Hunk): Reading => asWritten(oldText, 'both');
const point = (at: number): Fit => ({ from: at, to: at, tier: 'exact', reading: asWritten('') });

function fitsIn(source: Source, hunk: Hunk, scope: Span): Fit[] {
  const fits = findFits(source, linesOf(hunk), scope);
  const { unmarked } = hunk;
  if (unmarked && fits[0]?.tier !== 'exact') {
    const reading = { ...linesOf(unmarked), mend: () => unmarked.newText };
    const found = findExact(source, reading, scope);
    if (found.length > 0) return found.map((span) => ({ ...span, tier: 'whitespace', reading }));
  }
  if (fits.length > 0 || !hunk.block) return fits;
  const part = { ...asWritten(hunk.oldText.slice(0, -1)), mend: (text: string) => text.replace(/\n$/, '') };
  return findFits(source, part, scope).filter(
    ({ from, to }) => !splitsToken(source.text, from) && !splitsToken(source.text, to),
  );
}

/** The fits that an anchor means: those that start in its block, or else those that follow it. */
function fitsUnder(source: Source, hunk: Hunk, anchor: Anchored, scope: Span): Fit[] {
  const { lines } = source;
  const reach = 2 * hunk.oldText.length + 200;
  const around = {
    from: Math.max(scope.from, anchor.from - reach),
    to: Math.min(scope.to, anchor.to + reach),
  };
  const starts = (fit: Fit): number => withoutBlanks(source.text, fit).from;
  const inside = (fit: Fit): boolean => fit.to > anchor.from && starts(fit) < anchor.to;
  const strict = fitsIn(source, hunk, {
    from: anchor.from,
    to: lines.start(lines.numberAt(anchor.to) + 1),
  }).filter(inside);
  const own = strict.length > 0 ? strict : fitsIn(source, hunk, around).filter(inside);
  if (own.length > 0) return own;
  const later = fitsIn(source, hunk, { from: anchor.to, to: scope.to });
  if (later[0] && isBlank(source.text.slice(anchor.to, starts(later[0]))) && !anchor.opensBlock)
    return [later[0]];
  // Deeper lines past the anchor's block belong to some other declaration.
  const depth = (line: number): number => indentOf(lines.line(line)).length;
  return later.filter(
    (fit) => !anchor.opensBlock || depth(lines.numberAt(starts(fit))) <= depth(anchor.line),
  );
}

/** Where lines with no context go. */
function insertionPoints(source: Source, hunk: Hunk, anchors: readonly Anchored[]): Fit[] {
  const { text, lines } = source;
  if (hunk.atEnd || text === '' || hunk.line === lines.count) return [point(text.length)];
  // Lines indented no deeper than the anchor are not meant as the first lines of its block.
  const depth = indentOf(hunk.newText.replace(/^\s*\n/, '')).length;
  const outside = ({ line, opensBlock }: Anchored): boolean =>
    opensBlock && source.language.format === 'code' && depth <= indentOf(lines.line(line)).length;
  if (anchors.length > 0)
    return anchors.some(outside) ? [] : anchors.map(({ line }) => point(lines.start(line + 1)));
  if (hunk.line === undefined) return [point(text.length)];
  return hunk.line === 0 ? [point(0)] : [];
}

function find(source: Source, { hunk: given }: Step, { scope, previous }: Search): Fit[] {
  const hunk = given!;
  const anchors = findAnchors(source, hunk.anchors ?? [], scope);
  if (typeof anchors === 'string') return [];
  let fits: Fit[];
  if (hunk.oldText === '') fits = insertionPoints(source, hunk, anchors);
  else if (hunk.atEnd) fits = fitsAtEnd(source, hunk, scope);
  else if (anchors.length === 0) fits = fitsIn(source, hunk, scope);
  else fits = distinct(anchors.flatMap((anchor) => fitsUnder(source, hunk, anchor, scope)));
  return fits.length > 1 && !hunk.block ? toldApart(source, hunk, fits, previous) : fits;
}

function fitsAtEnd(source: Source, hunk: Hunk, scope: Span): Fit[] {
  const end = withoutBlanks(source.text).to;
  const near = { from: Math.max(scope.from, end - 2 * hunk.oldText.length - 200), to: scope.to };
  const last = (within: Span): Fit[] =>
    fitsIn(source, hunk, within)
      .filter(({ to }) => to >= end)
      .slice(-1);
  return [near, scope].map(last).find((fits) => fits.length > 0) ?? [];
}

function distinct(fits: readonly Fit[]): Fit[] {
  return [...new Map(fits.map((fit) => [fit.from, fit])).values()].sort((a, b) => a.from - b.from);
}

function toldApart(source: Source, hunk: Hunk, fits: Fit[], previous: Match | undefined): Fit[] {
  const after = previous ? fits.filter(({ from, to }) => from >= previous.from && to > previous.to) : fits;
  const later = after.length > 0 ? after : fits;
  const numbered = later.filter(({ from }) => source.lines.numberAt(from) === hunk.line);
  const blocks = hunk.heading ? findAnchors(source, [hunk.heading], { from: 0, to: source.text.length }) : [];
  const headed = later.filter(
    ({ from }) => typeof blocks !== 'string' && blocks.some((block) => block.from < from && from < block.to),
  );
  if (numbered[0] && headed[0] && !headed.includes(numbered[0])) return later;
  return [numbered, headed].find((left) => left.length > 0) ?? later;
}

function explain(source: Source, { hunk: given }: Step, { scope }: Search): Refusal {
  const hunk = given!;
  const anchors = findAnchors(source, hunk.anchors ?? [], scope);
  const missing =
    typeof anchors === 'string'
      ? [phrase('hunkHeader', `The anchor "@@ ${clip(anchors.trim(), 80)}" is not in the file.`)]
      : undefined;
  if (hunk.oldText === '') {
    const advice = 'Give the hunk a line of context.';
    if (missing) return new Refusal('not-found', missing, { advice });
    if (hunk.line === undefined)
      return new Refusal(
        'ambiguous',
        'The hunk has no context, and its anchor does not say where its lines go.',
        { advice },
      );
    const at = source.lines.start(hunk.line! + 1);
    return new Refusal(
      'ambiguous',
      `The hunk has no context, so nothing confirms that it goes after line ${hunk.line}.`,
      {
        candidates: [{ from: source.lines.start(Math.min(hunk.line!, source.lines.count)), to: at }],
        advice: say`${phrase('alternative', 'Or give', { alone: 'Give' })} it a line of context.`,
      },
    );
  }
  const block =
    typeof anchors !== 'string' && anchors.length === 1 && anchors[0]!.opensBlock ? anchors[0] : undefined;
  const miss = { subject: 'The hunk', written: linesOf(hunk), newText: hunk.newText };
  const elsewhere = fitsIn(source, hunk, scope);

  const inBlock = block && explainMiss(source, { ...miss, scope: block });
  const [near] = inBlock?.details.candidates ?? [];
  if (inBlock && (inBlock.reason !== 'not-found' || (near?.similarity ?? 0) > 0.6)) return inBlock;
  if (elsewhere.length === 0) return explainMiss(source, { ...miss, scope });
  const problem =
    missing ??
    say`The hunk's lines are in the file, but not ${hunk.atEnd ? 'at its end' : phrase('hunkHeader', 'under the "@@" anchor')}.`;
  const candidates = elsewhere.slice(0, 3).map((fit) => ({
    ...candidateOf(source, hunk.oldText, withoutBlanks(source.text, fit)),
    similarity: undefined,
  }));
  return new Refusal('not-found', problem, { candidates });
}

function change(source: Source, fit: Fit, { hunk: given, force }: Step): Plan | Refusal {
  const hunk = given!;
  const plan =
    hunk.oldText === ''
      ? insertion(source, fit, hunk, force)
      : planReplacement(source, fit, fit.reading.mend(hunk.newText), force);
  if (plan instanceof Refusal) return plan;
  // The changes leave the context out, so that neighbouring hunks can share their context.
  if (hunk.finalNewline === undefined || hunk.newText === '')
    return { ...plan, changes: plan.changes.flatMap((whole) => changedLines(source, whole)) };
  return { ...plan, changes: withFinalNewline(source, plan.changes, hunk.finalNewline) };
}

function changedLines({ text }: Source, { from, to, insert }: Change): Change[] {
  // A last line with no newline is compared as if it had one, or appending would count as changing it.
  const ending = to > from && text[to - 1] !== '\n' ? '\n' : '';
  return diffLines(text.slice(from, to) + ending, insert + ending).map((part) => {
    const change = { ...part, from: from + part.from, to: from + part.to };
    if (change.to <= to) return change;
    if (change.from > to) return { from: to, to, insert: `\n${part.insert.slice(0, -1)}` };
    return {
      from: part.insert ? change.from : Math.max(from, change.from - 1),
      to,
      insert: part.insert.slice(0, -1),
    };
  });
}

function insertion(source: Source, { from }: Fit, { newText }: Hunk, force = false): Plan | Refusal {
  const inserted = insertLines(source, from, newText);
  const side = from === source.text.length ? 'before' : 'after';
  return (!force && checkInserted(source, inserted, side)) || { changes: [inserted] };
}

/** Adds or removes the file's final newline, which the other changes leave as it was. */
function withFinalNewline({ text }: Source, changes: readonly Change[], wanted: boolean): readonly Change[] {
  const result = applyChanges(text, changes);
  if (wanted === text.endsWith('\n')) return changes;
  const from = Math.max(0, (changes[0]?.from ?? text.length) - 1);
  const ended = wanted ? `${result}\n` : result.replace(/\n$/, '');
  return [{ from, to: text.length, insert: ended.slice(from) }];
}

export const hunkTarget: TargetKind<Fit> = {
  actions: [],
  find,
  explain,
  change: each(change),
  adopt: (source, { hunk }, candidate) =>
    hunk!.oldText === '' ? point(candidate.to) : adoptPlace(source, linesOf(hunk!), candidate),
};
