// Brackets, quotes and block words that have no mate. This needs no tree, so it holds where a grammar cannot be trusted.
import { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Source } from '../../syntax/source.ts';
import type { Problem } from '../../syntax/items.ts';
import { readSource, tokenize, tokensIn, type Token } from '../../syntax/tokens.ts';
import type { ChangeSet } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { changedLines, notCarriedOver, type Region } from './regions.ts';

const OPENER: Readonly<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };
const QUOTED = /^[\w@$#]{0,4}["'`]/;

/** What the changes leave without a mate, if that is more than before. */
export function addedImbalance(before: Source, after: Source, changes: ChangeSet): Problem[] {
  const regions = changedLines(before, changes);
  const spilt = spiltString(before, after, regions);
  if (!spilt && leftOpen(before, regions, 'old') === leftOpen(after, regions, 'new'))
    return addedLoneWords(before, after, regions);

  // The changed lines differ in what they leave open, which may as well mend the file as break it.
  const [earlier, now] = [imbalance(before), imbalance(after)];
  if (spilt && now.length >= earlier.length) return [spilt];
  if (now.length <= earlier.length) return [];
  const added = notCarriedOver(earlier, now, changes);
  const quote = added.find(({ message }) => message.includes('never ends'));
  return quote ? [quote] : added;
}

/** An `if` with no `fi`, or an `end` too many, if the file is further from even than it was. */
function addedLoneWords(before: Source, after: Source, regions: readonly Region[]): Problem[] {
  if (!after.language.lexicon.blocks) return [];
  const surplus = (words: readonly Token[]): number =>
    words.reduce((sum, { kind }) => sum + (kind === 'open' ? 1 : -1), 0);
  const changed = (source: Source, side: keyof Region): number =>
    surplus(regions.flatMap((region) => blockWords(source, region[side])));
  if (changed(before, 'old') === changed(after, 'new')) return [];
  const [earlier, now] = [before, after].map((source) =>
    blockWords(source, { from: 0, to: source.text.length }),
  ) as [Token[], Token[]];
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

function leftOpen(source: Source, regions: readonly Region[], side: keyof Region): string {
  const tokens = regions.flatMap((region) => tokensIn(source, region[side]));
  return unmated(source, tokens)
    .map(({ text }) => text[0])
    .join('');
}

/** A string that now runs on into unchanged lines, where it takes another string's quote for its own. */
function spiltString(before: Source, after: Source, regions: readonly Region[]): Problem | undefined {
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
      return { from: token.from, to: token.from + 1, message: 'This string is not closed' };
  }
  return undefined;
}

function imbalance(source: Source): Problem[] {
  return unmated(source, tokensIn(source, { from: 0, to: source.text.length })).map(problemOf);
}

function problemOf({ kind, text, from }: Token): Problem {
  const message =
    kind === 'open'
      ? `"${text}" is never closed`
      : kind === 'close'
        ? `"${text}" closes nothing`
        : `This ${kind} never ends`;
  return { from, to: from + 1, message };
}

function unmated(source: Source, tokens: readonly Token[]): Token[] {
  const { loneBrackets = '' } = source.language;
  const open: Token[] = [];
  const lone: Token[] = [];
  for (const token of tokens) {
    if (token.kind === 'open') open.push(token);
    else if (token.kind !== 'close') {
      if (isUnended(source, token)) lone.push(token);
    } else if (open.at(-1)?.text === OPENER[token.text]) open.pop();
    else if (!loneBrackets.includes(token.text) && open.at(-2)?.text === OPENER[token.text])
      lone.push(open.splice(-2)[1]!);
    else lone.push(token);
  }
  return [...lone, ...open]
    .filter(({ text }) => !loneBrackets.includes(text))
    .sort((a, b) => a.from - b.from);
}

/** A string or block comment is unended if it would swallow whatever came next. */
function isUnended({ text, language }: Source, token: Token): boolean {
  if (token.to < text.length && text[token.to] !== '\n') return false;
  const quoted =
    token.kind === 'string'
      ? QUOTED.test(token.text)
      : token.kind === 'comment' &&
        language.lexicon.blockComments.some(([open]) => token.text.startsWith(open));
  return quoted && tokenize(`${token.text} x`, language)[0]!.to > token.text.length;
}
