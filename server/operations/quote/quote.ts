// What the tiers share: a quote, a way of reading it, and a place that it fits.
import type { Dialect } from '../../syntax/dialect.ts';
import { isFileKind } from '../../syntax/language.ts';
import { isProse } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import { blanksAfter, blanksBefore, opensLine, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import type { Match } from '../target.ts';

/** A quote with some damage undone, and the way to undo the same damage in `newText`. */
export interface Reading {
  readonly oldText: string;
  mend(newText: string): string;
  /** The damage, in words for a note. */
  readonly damage: readonly string[];
  /** A match must start its line, and with `both` end one too. */
  readonly edges?: 'start' | 'both';
}

/** Some lines of the quote, first and last, and the run of the file that they stand for. */
export interface LineLink {
  readonly quoted: readonly [number, number];
  readonly real: Span;
}

/** Where a tier found a quote: from its first non-blank character to its last. */
export interface TierMatch extends Span {
  /** Without these, the non-blank lines of both go one to one. */
  readonly links?: readonly LineLink[];
  /** The file has other comments here than the quote. */
  readonly otherComments?: boolean;
}

export interface Fit extends Match, TierMatch {
  readonly reading: Reading;
  /** The content differs, and the client chose this place all the same. */
  readonly adopted?: boolean;
}

export function asWritten(oldText: string, edges?: Reading['edges']): Reading {
  return { oldText, mend: (newText) => newText, damage: [], edges };
}

/** The rules by which the tokens tier compares. Nothing, for a table in which every tab and space is data. */
export function dialectOf(source: Source): Dialect | undefined {
  if (isFileKind(source, 'table')) return undefined;
  return source.grammars.dialect(isProse(source) ? 'prose' : source.language.dialect);
}

export function endsLine(text: string, offset: number): boolean {
  const at = blanksAfter(text, offset);
  return at === text.length || text[at] === '\n';
}

/** Scripts without spaces have no word boundaries to respect. */
const LETTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー])[\p{L}\p{N}\p{M}_]/u;

export function splitsWord(text: string, offset: number): boolean {
  return LETTER.test(text[offset - 1] ?? '') && LETTER.test(text[offset] ?? '');
}

/** Whether an offset cuts a name, a number or an operator in two. */
export function splitsToken(text: string, offset: number): boolean {
  const around = (before: number, after: number): string =>
    text.slice(Math.max(0, offset - before), offset + after);
  return (
    splitsWord(text, offset) ||
    /^\d\.\d$/.test(around(1, 2)) ||
    /^\d\.\d$/.test(around(2, 1)) ||
    /^(?:[-+*/%&|^<>=!]=|([-+*&|<>])\1)$/.test(around(1, 1))
  );
}

/** Whether a place starts and ends its lines wherever the quote shows that it must. */
export function edgesAgree(text: string, place: Span, { oldText, edges }: Reading): boolean {
  const core = withoutBlanks(oldText);
  const mustStart = edges !== undefined || core.from > 0;
  const mustEnd = edges === 'both' || oldText.includes('\n', core.to);
  return (!mustStart || opensLine(text, place.from)) && (!mustEnd || endsLine(text, place.to));
}

/** Widens a place over its indent, its trailing spaces, and as many line ends as the quote has around it. */
export function widen(text: string, place: Span, oldText: string): Span {
  const core = withoutBlanks(oldText);
  let { from, to } = place;
  if (opensLine(text, from)) from = blanksBefore(text, from);
  if (endsLine(text, to)) to = blanksAfter(text, to);
  const before = oldText.slice(0, core.from).split('\n').length - 1;
  for (let i = 0; i < before && opensLine(text, from) && blanksBefore(text, from) > 0; i++) {
    from = blanksBefore(text, from) - 1;
  }
  const after = oldText.slice(core.to).split('\n').length - 1;
  for (let i = 0; i < after && text[blanksAfter(text, to)] === '\n'; i++) to = blanksAfter(text, to) + 1;
  return { from, to };
}
