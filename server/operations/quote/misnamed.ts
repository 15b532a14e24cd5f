// A quote that calls a variable by another name than the file does must not bring that name into the file.
import { followsMember } from '../../syntax/shape/places.ts';
import { CodeTree } from '../../syntax/shape/tree.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize, tokensIn, type Token } from '../../syntax/tokens.ts';
import type { Change } from '../../text/changes.ts';
import { diffLists } from '../../text/diff.ts';
import { Refusal } from '../refusal.ts';
import type { Fit } from './quote.ts';

const textsOf = (tokens: readonly Token[]): string[] => tokens.map(({ text }) => text);

/** `return repr(x)` fits `return repr(obj)`, and a new line `log(x)` would use a name that is not there. */
export function refuseMisnamed(source: Source, fit: Fit, changes: readonly Change[]): Refusal | undefined {
  const { language } = source;
  if (language.format !== 'code') return undefined;
  const quoted = tokenize(fit.reading.oldText, language);
  const real = tokensIn(source, fit);
  const inFile = new Set(textsOf(real));
  const written = new Set(changes.flatMap(({ insert }) => textsOf(tokenize(insert, language))));
  for (const { aFrom, aTo, bFrom, bTo } of diffLists(textsOf(quoted), textsOf(real))) {
    if (aTo - aFrom !== 1 || bTo - bFrom !== 1) continue;
    const given = quoted[aFrom]!;
    const own = real[bFrom]!;
    if (given.kind !== 'word') continue;
    if (inFile.has(given.text) || !written.has(given.text) || !isVariable(source, own)) continue;
    return new Refusal(
      'not-found',
      `The file has ${own.text} where the quote has ${given.text}, and the new text would bring ${given.text} in.`,
      { advice: 'Quote the lines as the file has them.' },
    );
  }
  return undefined;
}

function isVariable(source: Source, token: Token): boolean {
  const tree = CodeTree.of(source);
  const type = tree?.exactly(token)?.type;
  return type !== undefined && tree!.facts.kinds.identifier.has(type) && !followsMember(tree!, token.from);
}
