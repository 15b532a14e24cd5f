// Notices an edit that was sent before: its result is already there. That `newText` occurs somewhere is not enough.
import type { Source } from '../../syntax/source.ts';
import type { Change } from '../../text/changes.ts';
import { isBlank, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { lineRange } from '../listing.ts';
import { takesPartOfIndent } from './exact.ts';
import { distanceOf, similarityOf } from './likeness.ts';
import { piecesWithStrings } from './merge.ts';
import { asWritten, splitsToken, type Fit, type Reading } from './quote.ts';
import { findFits, tiers } from './tiers.ts';
import { Refusal } from '../refusal.ts';

/** Text of this many non-blank characters is not in a file by chance. */
const DISTINCTIVE_LENGTH = 40;

const MAX_SLIP_TOKENS = 30;
const ANY_TOKEN = String.raw`(?:\b\w{1,80}\b|"[^"\n]{0,200}"|'[^'\n]{0,200}')`;

export function wouldRepeat({ lines }: Source, result: Span): Refusal {
  return new Refusal(
    'already-applied',
    `The new text already stands at ${lineRange(lines.covering(result))}, so the edit would repeat it.`,
    { forcible: true },
  );
}

/** Refuses a replacement whose quote still matches, inside its own result. */
export function checkReplaced(source: Source, fit: Fit, newText: string): Refusal | undefined {
  const moves =
    fit.tier !== 'exact' ||
    (newText.includes('\n') && takesPartOfIndent(source.text, fit, fit.reading.oldText));
  const result =
    exactResult(source, fit, newText) ?? (moves ? forgivenResult(source, fit, newText) : undefined);
  return result && wouldRepeat(source, result);
}

function exactResult({ text }: Source, fit: Fit, newText: string): Span | undefined {
  const { oldText } = fit.reading;
  if (
    fit.tier !== 'exact' ||
    oldText === '' ||
    newText.length <= oldText.length ||
    newText.trim() === oldText.trim()
  )
    return undefined;
  const wanted = text.endsWith('\n') || !newText.endsWith('\n') ? [newText] : [newText, newText.slice(0, -1)];
  for (let at = newText.indexOf(oldText); at >= 0 && at <= fit.from; at = newText.indexOf(oldText, at + 1)) {
    const from = fit.from - at;
    const found = wanted.find(
      (form, i) => text.startsWith(form, from) && (i === 0 || from + form.length === text.length),
    );
    if (found && !splitsToken(text, from) && !splitsToken(text, from + found.length))
      return { from, to: from + found.length };
  }
  return undefined;
}

function forgivenResult(source: Source, fit: Fit, newText: string): Span | undefined {
  const { text } = source;
  const { oldText, edges } = fit.reading;
  if (isBlank(newText) || newText === oldText) return undefined;
  const core = withoutBlanks(text, fit);
  const reach = 2 * newText.length + 400;
  const scope = { from: Math.max(0, fit.from - reach), to: Math.min(text.length, fit.to + reach) };
  const last = fit.tier === 'exact' ? 'whitespace' : fit.tier;
  const rank = (found: Fit): number => tiers.indexOf(found.tier!) + (found.otherComments ? 1 : 0);
  return findFits(source, asWritten(newText, edges), scope, last).find((result) => {
    const { from, to } = withoutBlanks(text, result);
    if (from > core.from || to < core.to || result.otherComments) return false;
    const longer = from < core.from || to > core.to;
    // A lone `x` is found exactly in `    x`, which says nothing of an edit that dedents it.
    const cutIndent = result.tier === 'exact' && result.from > fit.from && /^[ \t]/.test(oldText);
    return longer || (rank(result) < rank(fit) && !cutIndent);
  });
}

/** Refuses an insertion beside a match when the same text already stands on that side of it. */
export function checkInserted(
  source: Source,
  { from, insert }: Change,
  side: 'before' | 'after',
): Refusal | undefined {
  const { text } = source;
  if (!/[\p{L}\p{N}]/u.test(insert)) return undefined;
  const result =
    side === 'after' ? { from, to: from + insert.length } : { from: from - insert.length, to: from };
  const there = result.from >= 0 && text.startsWith(insert, result.from);
  const whole = !splitsToken(text, side === 'after' ? result.to : result.from);
  if (there && whole) return wouldRepeat(source, result);
  // After the last line of a file with no final newline, an insertion brings its line break in front.
  const last =
    side === 'after' &&
    insert.endsWith('\n') &&
    text.slice(from, from + insert.length) === insert.slice(0, -1);
  return last ? wouldRepeat(source, { from, to: text.length }) : undefined;
}

/** Where `newText` stands, for an edit whose quote is gone. */
export function resultsOf(source: Source, { edges }: Reading, newText: string, scope: Span): Span[] {
  if (!/[\p{L}\p{N}]/u.test(newText)) return [];
  const { text } = source;
  return findFits(source, asWritten(newText, edges), scope)
    .filter((fit) => !fit.otherComments)
    .map((fit) => withoutBlanks(text, fit))
    .filter(({ from, to }) => !splitsToken(text, from) && !splitsToken(text, to));
}

/** The places that differ from a short quote in one token. The quote may be a slip for any of them. */
export function oneTokenOff({ text }: Source, oldText: string, scope: Span): Span[] {
  const tokens = piecesWithStrings(oldText).filter((piece) => piece.trim() !== '');
  if (tokens.length < 3 || tokens.length > MAX_SLIP_TOKENS) return [];
  const literals = tokens.map((token) => token.replace(/\W/g, '\\$&'));
  const ways = literals.map((_, i) => literals.with(i, ANY_TOKEN).join('\\s*'));
  return [...text.slice(scope.from, scope.to).matchAll(new RegExp(ways.join('|'), 'g'))]
    .map(({ index, 0: found }) => ({ from: scope.from + index, to: scope.from + index + found.length }))
    .filter(({ from, to }) => !splitsToken(text, from) && !splitsToken(text, to));
}

/** Whether new text that stands in the file is there because of this edit. `nearest` is the text most like the quote. */
export function tookItsPlace(
  oldText: string,
  newText: string,
  nearest: string | undefined,
  samePlace: boolean,
): boolean {
  const distinctive = newText.replace(/\s/g, '').length >= DISTINCTIVE_LENGTH;
  if (!distinctive && similarityOf(oldText, newText) < 0.45) return false;
  if (nearest === undefined) return true;
  const missed = distanceOf(oldText, nearest);
  const edited = distanceOf(oldText, newText);
  // A quote that is much nearer to what the file has than to the new text was misquoted, not applied.
  if (!samePlace && newText.trim().includes('\n')) return missed * 4 >= edited;
  if (distinctive || samePlace) return missed * 2 >= edited || similarityOf(oldText, nearest) < 0.8;
  return missed >= edited;
}
