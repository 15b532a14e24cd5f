// Where an invented quote that names no declaration most likely belongs, by the rarer words that it shares.
import { declarationsIn, spellPath, type Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize, tokensIn, type Token } from '../../syntax/tokens.ts';
import type { Span } from '../../text/lines.ts';
import type { Candidate } from '../refusal.ts';

/** The share of a quote's words, weighted by their rarity, that a region must have. */
const SHARED_WORDS = 0.35;
/** About as many lines as a refusal has room for. */
const SHOWN_LINES = 12;
/** In characters. Every token of the file is looked at. */
const SEARCHED_UP_TO = 300_000;
const WORD = /[\p{L}_][\p{L}\p{N}_]{2,}/gu;

/** Documentation has every word, so comments and strings of several lines do not count. */
function wordsOf(tokens: readonly Token[]): Set<string> {
  const code = tokens.filter(({ kind, text }) => kind !== 'comment' && !text.includes('\n'));
  return new Set(code.flatMap(({ text }) => text.match(WORD) ?? []));
}

function isKeyword({ tree }: Source, word: string): boolean {
  return !!tree?.language.idForNodeType(word, false);
}

/** Code that a quote may mean. */
interface Region extends Span {
  readonly declaration?: Declaration;
}

/** What stands before the first declaration, such as the imports, and each declaration that holds no other. */
function regionsOf(source: Source, scope: Span): Region[] {
  const all = declarationsIn(source, scope);
  const parents = new Set(all.map(({ parent }) => parent));
  const leaves = all
    .filter((one) => !parents.has(one))
    .map((declaration) => ({ from: declaration.from, to: declaration.to, declaration }));
  const opening = source.text.slice(scope.from, all[0]?.from ?? scope.to).trimEnd();
  return opening ? [{ from: scope.from, to: scope.from + opening.length }, ...leaves] : leaves;
}

/** The region that has most of the quote's rarer words. Of a long one, a part. */
export function likeliestPlace(source: Source, oldText: string, scope: Span): Candidate | undefined {
  if (source.language.format !== 'code' || source.text.length > SEARCHED_UP_TO) return undefined;
  const regions = regionsOf(source, scope).map((one) => ({
    one,
    words: wordsOf(tokensIn(source, one)),
    score: 0,
  }));
  const weights = new Map<string, number>();
  let total = 0;
  for (const word of [...wordsOf(tokenize(oldText, source.language))].slice(0, 200)) {
    // `import` is rare in a function, and still says nothing of which one was meant.
    if (isKeyword(source, word)) continue;
    const holders = regions.filter(({ words }) => words.has(word));
    // A word that the file lacks was made up, and says less than one that few regions have.
    const weight = holders.length === 0 ? Math.LN2 : Math.log(1 + regions.length / holders.length);
    weights.set(word, weight);
    total += weight;
    for (const holder of holders) holder.score += weight;
  }
  const [best] = regions.sort((a, b) => b.score - a.score || a.words.size - b.words.size);
  if (!best || best.score <= SHARED_WORDS * total) return undefined;
  const { declaration } = best.one;
  const label = declaration && spellPath(source, declaration);
  return { ...densestPart(source, best.one, weights), label, shownOnly: true };
}

/** The lines of a span that hold the most weight. They start at a line that holds some, unless they are its last. */
function densestPart(source: Source, { from, to }: Span, weights: ReadonlyMap<string, number>): Span {
  const { lines } = source;
  const [first, last] = lines.covering({ from, to });
  if (last - first < SHOWN_LINES) return { from, to };
  const shared = Array.from({ length: last - first + 1 }, (_, i) => {
    const tokens = tokensIn(source, { from: lines.start(first + i), to: lines.end(first + i) });
    return [...wordsOf(tokens)].filter((word) => weights.has(word));
  });
  const scores = shared.map((own, i) => {
    const words = own.length === 0 ? [] : [...new Set(shared.slice(i, i + SHOWN_LINES).flat())];
    return words.reduce((sum, word) => sum + weights.get(word)!, 0);
  });
  const start = Math.min(first + scores.lastIndexOf(Math.max(...scores)), last - SHOWN_LINES + 1);
  return { from: Math.max(from, lines.start(start)), to: Math.min(to, lines.end(start + SHOWN_LINES - 1)) };
}
