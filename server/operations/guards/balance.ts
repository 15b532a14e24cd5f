// Brackets, quotes and block words that have no mate. This needs no tree, so it holds where a grammar cannot be trusted.
import { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Source } from '../../syntax/source.ts';
import type { Problem } from '../../syntax/items.ts';
import { readSource, tokenize, tokensIn, type Token } from '../../syntax/tokens.ts';
import type { ChangeSet } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { changedLines, notCarriedOver, type ChangedRegion } from './regions.ts';

/** `unclosed` and `unopened` are brackets and block words. `unterminated` is a string or a comment. */
export interface Imbalance extends Problem {
  readonly kind: 'unclosed' | 'unopened' | 'unterminated';
}

const OPENER: Readonly<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };
const QUOTED = /^[\w@$#]{0,4}["'`]/;

/** What the changes leave without a mate, if that is more than before. */
export function addedImbalance(before: Source, after: Source, changes: ChangeSet): Imbalance[] {
  const regions = changedLines(before, changes);
  const runaway = runawayString(before, after, regions);
  if (!runaway && leftOpen(before, regions, 'old') === leftOpen(after, regions, 'new'))
    return addedLoneWords(before, after, regions);

  // The changed lines differ in what they leave open, which may as well mend the file as break it.
  const earlier = imbalance(before);
  const now = imbalance(after);
  if (runaway && now.length >= earlier.length) return [runaway];
  if (now.length <= earlier.length) return [];
  const added = notCarriedOver(earlier, now, changes);
  const quote = added.find(({ kind }) => kind === 'unterminated');
  return quote ? [quote] : added;
}

/** An `if` with no `fi`, or an `end` too many, if the counts of openers and closers differ by more than they did. */
function addedLoneWords(before: Source, after: Source, regions: readonly ChangedRegion[]): Imbalance[] {
  if (!after.language.lexicon.blocks) return [];
  const surplus = (words: readonly Token[]): number =>
    words.reduce((sum, { kind }) => sum + (kind === 'open' ? 1 : -1), 0);
  const changed = (source: Source, side: keyof ChangedRegion): number =>
    surplus(regions.flatMap((region) => blockWords(source, region[side])));
  if (changed(before, 'old') === changed(after, 'new')) return [];
  const earlier = blockWords(before, { from: 0, to: before.text.length });
  const now = blockWords(after, { from: 0, to: after.text.length });
  if (Math.abs(surplus(now)) <= Math.abs(surplus(earlier))) return [];
  const lone: Token[] = [];
  for (const word of now) {
    if (word.kind === 'close' && lone.at(-1)?.kind === 'open') lone.pop();
    else lone.push(word);
  }
  return lone.map(problemOf);
}

/** The words that open and close blocks, as if they were brackets. */
function blockWords(source: Source, span: Span): Token[] {
  const blocks = new Blocks(readSource(source));
  return tokensIn(source, span).flatMap((token): Token[] => {
    const role = token.kind === 'word' ? blocks.role(blocks.reader.at(token.from)!) : undefined;
    return role === 'opens' || role === 'closes'
      ? [{ ...token, kind: role === 'opens' ? 'open' : 'close' }]
      : [];
  });
}

function leftOpen(source: Source, regions: readonly ChangedRegion[], side: keyof ChangedRegion): string {
  const tokens = regions.flatMap((region) => tokensIn(source, region[side]));
  return unmated(source, tokens)
    .map(({ text }) => text[0])
    .join('');
}

/** A string that now runs on into unchanged lines, where it takes another string's quote for its own. */
function runawayString(
  before: Source,
  after: Source,
  regions: readonly ChangedRegion[],
): Imbalance | undefined {
  const across = (source: Source, at: number): Token | undefined =>
    tokensIn(source, { from: at, to: at + 1 }).find(
      ({ kind, from, to }) => kind === 'string' && from < at && to > at + 1,
    );
  let next = 0;
  for (const region of regions) {
    const token = across(after, region.new.to);
    if (!token || token.from < region.new.from || across(before, region.old.to)) continue;
    while (next < regions.length && regions[next]!.new.to < token.to) next++;
    const closedByEdit = next < regions.length && regions[next]!.new.from <= token.to;
    if (!closedByEdit && QUOTED.test(token.text))
      return {
        kind: 'unterminated',
        from: token.from,
        to: token.from + 1,
        message: 'This string is not closed',
      };
  }
  return undefined;
}

function imbalance(source: Source): Imbalance[] {
  return unmated(source, tokensIn(source, { from: 0, to: source.text.length })).map(problemOf);
}

function problemOf({ kind, text, from }: Token): Imbalance {
  const span = { from, to: from + 1 };
  if (kind === 'open') return { ...span, kind: 'unclosed', message: `"${text}" is never closed` };
  if (kind === 'close') return { ...span, kind: 'unopened', message: `"${text}" closes nothing` };
  return { ...span, kind: 'unterminated', message: `This ${kind} never ends` };
}

function unmated(source: Source, tokens: readonly Token[]): Token[] {
  const { loneBrackets = '' } = source.language;
  const open: Token[] = [];
  const lone: Token[] = [];
  for (const token of tokens) {
    if (token.kind === 'open') open.push(token);
    else if (token.kind !== 'close') {
      if (isUnterminated(source, token)) lone.push(token);
    } else if (open.at(-1)?.text === OPENER[token.text]) open.pop();
    else if (!loneBrackets.includes(token.text) && open.at(-2)?.text === OPENER[token.text])
      lone.push(open.splice(-2)[1]!);
    else lone.push(token);
  }
  return [...lone, ...open]
    .filter(({ text }) => !loneBrackets.includes(text))
    .sort((a, b) => a.from - b.from);
}

/** A string or block comment is unterminated if it would swallow whatever came next. */
function isUnterminated({ text, language }: Source, token: Token): boolean {
  if (token.to < text.length && text[token.to] !== '\n') return false;
  const quoted =
    token.kind === 'string'
      ? QUOTED.test(token.text)
      : token.kind === 'comment' &&
        language.lexicon.blockComments.some(([open]) => token.text.startsWith(open));
  return quoted && tokenize(`${token.text} x`, language)[0]!.to > token.text.length;
}
