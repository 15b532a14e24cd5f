// `oldText`: finds quoted text by the four tiers and writes the edit into it.
// It never guesses at different content, and never writes a difference that the edit did not ask for.
import { atEither, field, say } from '../../protocol/message.ts';
import { isProse } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { checkInserted } from './applied.ts';
import { hasWildcard, patternTarget } from '../pattern/target.ts';
import { textFor } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import { splice } from '../splice.ts';
import type { Match, Selection, Plan, Step, TargetKind } from '../target.ts';
import { explainMiss } from './explain.ts';
import { adoptPlace, notesOn, planReplacement } from './plan.ts';
import { asWritten, type Fit, type Reading } from './quote.ts';
import { findFits } from './tiers.ts';

/** A document's text has no BOM, so one that was quoted with it is dropped from both texts. */
function readingOf(oldText: string): Reading {
  if (!oldText.startsWith('\ufeff') || oldText.length === 1) return asWritten(oldText);
  return { ...asWritten(oldText.slice(1)), mend: (newText) => newText.replace(/^\ufeff/, '') };
}

/** The matches of a quote by the tiers alone. */
export function quoteMatches(source: Source, oldText: string): Match[] {
  return oldText === '' ? [] : findFits(source, readingOf(oldText), { from: 0, to: source.text.length });
}

const isFit = (match: Match): match is Fit => 'reading' in match;

function asPattern({ oldText, ...step }: Step): Step {
  return { ...step, pattern: oldText };
}

function mayBePattern(source: Source, oldText: string): boolean {
  return oldText.includes('…') && !isProse(source) && hasWildcard(oldText, source.language);
}

/** With `all`, forcing would repeat the edit wherever it has been made, so the refusal names a better way. */
function withWayPast(refusal: Refusal, { all }: Step): Refusal {
  if (refusal.reason !== 'already-applied' || !all) return refusal;
  return refusal.with({
    advice: say`To pass over such places, add ${field('outside')} with the new text as its quote.`,
  });
}

function planFor(source: Source, fit: Fit, step: Step): Plan | Refusal {
  const newText = step.carried ? (step.newText ?? '') : fit.reading.mend(step.newText ?? '');
  const claim: Span = { from: fit.from, to: fit.to };
  if (!step.at && !step.delete) {
    const placed = step.carried ? textFor(source, fit.from, step) : newText;
    const plan = planReplacement(source, fit, placed, step.force);
    return plan instanceof Refusal ? withWayPast(plan, step) : { ...plan, claim };
  }
  // A deletion must not take lines that the quote left out.
  if (step.delete && (fit.otherComments || fit.adopted)) {
    const plan = planReplacement(source, fit, '', true);
    if (plan instanceof Refusal) return plan;
  }
  const plan = splice(source, fit, step, newText);
  if (plan instanceof Refusal) return plan;
  const side = step.at === 'before' || step.at === 'after' ? step.at : undefined;
  const applied = side && !step.force && !step.move && checkInserted(source, plan.changes[0]!, side);
  return applied || { ...plan, claim: step.delete ? undefined : claim, notes: notesOn(source, fit) };
}

export const quoteTarget: TargetKind = {
  actions: ['newText', 'at', 'delete'],

  find(source, step, search) {
    const { oldText = '' } = step;
    if (oldText === '' && source.text !== '') {
      return new Refusal('invalid-params', say`${field('oldText')} is empty, and the file is not.`, {
        advice: say`Quote the text to replace, or leave ${field('oldText')} out and send ${atEither('start', 'end')}.`,
      });
    }
    const fits = findFits(source, readingOf(oldText), search.scope);
    return fits.length === 0 && mayBePattern(source, oldText)
      ? patternTarget.find(source, asPattern(step), search)
      : fits;
  },

  explain(source, step, search) {
    const { oldText = '', newText, at, all } = step;
    if (mayBePattern(source, oldText)) return patternTarget.explain(source, asPattern(step), search);
    const { scope } = search;
    return explainMiss(source, {
      subject: say`${field('oldText')}`,
      written: readingOf(oldText),
      newText: at ? undefined : newText,
      all,
      scope,
    });
  },

  change(source, picks) {
    const patterns = picks
      .filter(({ match }) => !isFit(match))
      .map(({ match, step }): Selection => ({ match, step: asPattern(step) }));
    const kind: TargetKind = patternTarget;
    const plans = patterns.length > 0 ? kind.change(source, patterns) : [];
    let next = 0;
    return picks.map(({ match, step }) => (isFit(match) ? planFor(source, match, step) : plans[next++]!));
  },

  adopt(source, step, candidate) {
    const { oldText = '' } = step;
    if (!mayBePattern(source, oldText)) return adoptPlace(source, readingOf(oldText), candidate);
    return (
      patternTarget.adopt?.(source, asPattern(step), candidate) ??
      new Refusal('not-found', 'A quote with "…" cannot be merged into other text.', {
        advice: 'Quote the lines as the file has them.',
      })
    );
  },
};
