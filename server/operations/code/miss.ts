// Says what a name that matches no declaration was probably meant to be.
import { field, say } from '../../protocol/message.ts';
import {
  declarationsAt,
  declarationsIn,
  spellPath,
  type Declaration,
} from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { contains, type Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { briefOutline } from '../brief-outline.ts';
import { clip } from '../listing.ts';
import { bestScoring, nameSimilarity } from '../names.ts';
import { whyUnparsed } from '../../syntax/structure.ts';
import { Refusal } from '../refusal.ts';
import { indentAt } from '../indent/reindent.ts';
import { distinct, lastWord } from './lookup.ts';

const NEAR = 0.55;
const MOST_CANDIDATES = 3;
/** In more characters than this, only the likeliest words are looked at, and only the opening is outlined. */
const WHOLE_SEARCH = 60_000;
const OPENING = 30_000;
const MOST_WORDS = 12;
const MOST_OCCURRENCES = 12;

export function explainMiss(source: Source, symbol: string, scope: Span): Refusal {
  if (!source.tree) return withoutTree(source, 'not-found');
  const inScope = (span: Span): boolean => contains(scope, span);
  const large = scope.to - scope.from > WHOLE_SEARCH;
  const problem = `No symbol is named "${clip(symbol, 80)}".`;
  const wanted = symbol.slice(0, 200);
  const word = lastWord(wanted);
  const declared = large ? declaredAlike(source, word, scope) : declarationsIn(source, scope);
  const wordScore = (one: Declaration): number => nameSimilarity(word, lastWord(one.name));
  const near = declared.filter((one) => inScope(one) && wordScore(one) >= NEAR);
  const score = (one: Declaration): number =>
    2 * wordScore(one) + nameSimilarity(wanted, spellPath(source, one).slice(-200));
  const candidates = bestScoring(near, score, 0, MOST_CANDIDATES).map((one) => {
    const label = spellPath(source, one);
    return { from: one.from, to: one.to, label, amend: { symbol: label } };
  });
  if (candidates.length > 0) return new Refusal('not-found', problem, { candidates });
  const opening = large
    ? declarationsIn(source, { from: scope.from, to: scope.from + OPENING }).filter(inScope)
    : [];
  const declarations = opening.length > 0 ? opening : declarationsIn(source, scope).filter(inScope);
  if (declarations.length === 0)
    return new Refusal('not-found', `${problem} There are no declarations here.`, {
      advice: say`Use ${field('oldText')}.`,
    });
  const outermostFirst = declarations.toSorted((a, b) => Number(!!a.parent) - Number(!!b.parent));
  const names = briefOutline(source, outermostFirst, (one) => spellPath(source, one), 'answer');
  return new Refusal(
    'not-found',
    `${problem} ${opening.length > 0 ? 'Declared near the top' : 'Declared here'}: ${names}.`,
    {
      advice: say`Use one of these names, or ${field('oldText')}.`,
    },
  );
}

/** The declarations of the words that are most like a name. A word is sought first where it is least indented. */
function declaredAlike(source: Source, word: string, scope: Span): Declaration[] {
  const offsets = new Map<string, number[]>();
  for (const { 0: other, index } of source.text
    .slice(scope.from, scope.to)
    .matchAll(/[\p{L}_][\p{L}\p{N}_]*/gu))
    addTo(offsets, other, scope.from + index);
  const score = (other: string): number => nameSimilarity(word, other.slice(0, 200));
  const found = bestScoring([...offsets.keys()], score, NEAR, MOST_WORDS).flatMap((other) =>
    offsets
      .get(other)!
      .map((at) => ({ at, depth: indentAt(source, at).length }))
      .sort((a, b) => a.depth - b.depth)
      .slice(0, other === word ? MOST_OCCURRENCES * MOST_WORDS : MOST_OCCURRENCES)
      .flatMap(({ at }) => declarationsAt(source, at))
      .filter(({ name }) => lastWord(name) === other),
  );
  return distinct(found);
}

export function withoutTree(source: Source, reason: Refusal['reason']): Refusal {
  const why = whyUnparsed(source) ?? 'There is no grammar for this kind of file';
  return new Refusal(reason, `${why}, so it has no symbols and no tree.`, {
    advice: say`Use ${field('oldText')} or ${field('pattern')}.`,
  });
}
