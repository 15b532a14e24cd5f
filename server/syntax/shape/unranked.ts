// The values that need parentheses for a mark in them, though the grammar reads them as one node without.
import type { Span } from '../../text/lines.ts';
import type { Names } from '../facts.ts';
import { Blocks } from '../lexer/blocks.ts';
import type { Lexeme } from '../lexer/reader.ts';
import { followsMember } from './places.ts';
import { Precedence } from './precedence.ts';
import type { CodeTree } from './tree.ts';

const NAME_IN_PARENTHESES = /\(\s*\w+\s*\)\s*[^\s\w]/;

export function hasUnrankedMark(tree: CodeTree, span: Span): boolean {
  return endsClauseEarly(tree, span) || isLooserThanHolder(tree, span) || mayBeNoCast(tree, span);
}

/** In `for (let k = a in b;;)`, the `in` would be that of a `for … in`. */
function endsClauseEarly(tree: CodeTree, span: Span): boolean {
  return tree.facts.groupedInFirstClause.some(({ inner, outer }) => {
    if (!holdsBare(tree, span, inner)) return false;
    const opener = new Blocks(tree.reader).brackets.opener(span.from);
    if (opener === undefined || !outer.has(tree.around({ from: opener, to: opener + 1 }).parent?.type ?? ''))
      return false;
    return !new Blocks(tree.reader)
      .outerLexemes({ from: opener + 1, to: span.from })
      .some(({ text }) => text === ';');
  });
}

/** `!p.*q` is `(!p).*q`. */
export function isLooserThanHolder(tree: CodeTree, span: Span): boolean {
  return tree.facts.groupedIfHolds.some(({ inner, outer }) => {
    const holder = holdsBare(tree, span, inner) ? tree.exactly(span)?.holder : undefined;
    if (!holder || !outer.has(holder.type)) return false;
    return holder.from === span.from || tree.reader.previousCode(span.from)?.kind !== 'open';
  });
}

/** Parentheses around `(a)-b` are right whether `a` is a type or not. */
function mayBeNoCast(tree: CodeTree, span: Span): boolean {
  const { facts, reader, source } = tree;
  if (facts.afterCasts.isEmpty || !NAME_IN_PARENTHESES.test(source.text.slice(span.from, span.to)))
    return false;
  const followsName = ({ from, text }: Lexeme): boolean => {
    const closer = facts.afterCasts.has(text) ? reader.previousCode(from) : undefined;
    const name = closer?.text === ')' ? reader.previousCode(closer.from) : undefined;
    return !!name && from > span.from && facts.kinds.identifier.has(tree.around(name).type);
  };
  return new Blocks(tree.reader).outerLexemes(span).some(followsName) && new Precedence(tree).isSplit(span);
}

function holdsBare(tree: CodeTree, span: Span, marks: Names): boolean {
  const { text } = tree.source;
  // Most values lack the mark altogether, which shows without reading a lexeme.
  const own = text.slice(span.from, span.to);
  if (!marks.words.some((mark) => own.includes(mark))) return false;
  // The lexer reads some marks as several: `->*`.
  const isAmong = ({ kind, from, text: name }: Lexeme): boolean =>
    kind === 'mark'
      ? marks.words.some((mark) => text.startsWith(mark, from))
      : marks.has(name) && !followsMember(tree, from);
  return new Blocks(tree.reader).outerLexemes(span).some(isAmong);
}
