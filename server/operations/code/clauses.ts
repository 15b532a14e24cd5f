// A function of several clauses has one doc comment and one type, which stand above the first and outlive it.
import { declarationsAt, type Declaration } from '../../syntax/code/declarations.ts';
import { headOf } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import { parameterCount } from './parameters.ts';

/** The clause of the same function right below a declaration, in a language that has clauses. */
export function nextClause(source: Source, clause: Declaration): Declaration | undefined {
  if (!outlineRulesOf(source)?.ofAllClauses) return undefined;
  const below = readSource(source).nextCode(clause.to);
  const next = below && declarationsAt(source, below.from).find(({ from }) => from === below.from);
  const isSame =
    next?.name === clause.name &&
    keywordOf(source, next) === keywordOf(source, clause) &&
    parameterCount(source, next) === parameterCount(source, clause);
  return isSame ? next : undefined;
}

export function isLaterClause(source: Source, { from }: Declaration): boolean {
  const above = outlineRulesOf(source)?.ofAllClauses && readSource(source).previousCode(from);
  return !!above && declarationsAt(source, above.from).some((one) => nextClause(source, one)?.from === from);
}

function keywordOf(source: Source, { nameAt }: Declaration): string | undefined {
  return readSource(source).previousCode(nameAt)?.text;
}

/** The parts above a clause that are about its whole function, each with the words that open it. */
function sharedParts(source: Source, { from, nameAt }: Declaration): { opening: string; to: number }[] {
  const head = source.text.slice(from, nameAt);
  const { ofAllClauses } = outlineRulesOf(source)!;
  return headOf(source, head).flatMap((part) => {
    const opening = ofAllClauses!.exec(head.slice(part.from, part.to))?.[0];
    return opening ? [{ opening, to: from + part.to }] : [];
  });
}

/** Where a clause's own text starts, below the parts that it leaves to `heir`. Nothing if it leaves none. */
export function ownStartOfClause(source: Source, clause: Declaration, heir: Declaration): number | undefined {
  const has = new Set(sharedParts(source, heir).map(({ opening }) => opening));
  return sharedParts(source, clause).findLast(({ opening }) => !has.has(opening))?.to;
}
