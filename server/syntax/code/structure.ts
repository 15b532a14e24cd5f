// The structure of code, from its tree and its language's outline query. It names no language.
import { withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import type { Item, Structure } from '../items.ts';
import { inSlices } from '../yielding.ts';
import { allDeclarations, declarationsNaming, spellPath, type Declaration } from './declarations.ts';
import { isTest } from './captures.ts';
import { trailingCommentEnd } from './comments.ts';
import { excerptHolding } from './excerpt.ts';
import { realProblems } from './problems.ts';
import { signatureOf } from './signature.ts';

const STEP_ITEMS = 200;

function outline(source: Source): Item[] {
  const declarations = allDeclarations(source);
  return inSlices(source, 'items', () => itemsOf(source, declarations));
}

function* itemsOf(source: Source, declarations: readonly Declaration[]): Generator<void, Item[]> {
  const top: Item[] = [];
  const childrenOf = new Map<Declaration, Item[]>();
  for (const declaration of declarations) {
    const { name, kind, from, to, parent } = declaration;
    const signature = isTest(declaration) ? name : signatureOf(source, declaration);
    const children: Item[] = [];
    childrenOf.set(declaration, children);
    const item = { name, kind, from, to, ...(signature !== name && { signature }), children };
    (parent ? childrenOf.get(parent)! : top).push(item);
    if (childrenOf.size % STEP_ITEMS === 0) yield;
  }
  return top;
}

function enclosing(whole: Source, span: Span): string | undefined {
  const source = (whole.isParsed ? undefined : excerptHolding(whole, span)) ?? whole;
  const { text } = source;
  const { from, to } = withoutBlanks(text, span);
  const holder = declarationsNaming(source, from).findLast(
    (one) => to <= one.to || to <= trailingCommentEnd(source, one.to + Number(text[one.to] === ',')),
  );
  return holder && spellPath(source, holder);
}

export const codeStructure: Structure = { outline, enclosing, problems: realProblems };
