// Finds the few places where a grammar nests operators against their rank, as when it reads `a + b!` as `(a + b)!`.
import type { Span } from '../../text/lines.ts';
import type { Names } from '../facts.ts';
import type { Lexeme } from '../lexer/reader.ts';
import type { Nesting } from './facts.ts';
import type { CodeNode, CodeTree } from './tree.ts';

const OPENS = /^(?:[([{,;]|[-+*/:]?=)$/;
const CLOSES = /^[)\]},;]$/;

/** Most spans stand alone and have no telltale mark, which shows without asking the tree. */
export function mayBeMisread({ facts, reader, source }: CodeTree, { from, to }: Span): boolean {
  const { text } = source;
  const own = text.slice(from, to);
  if (facts.misreadMarks.some((mark) => own.includes(mark))) return true;
  const bounds = (lexeme: Lexeme | undefined, marks: RegExp): boolean => {
    if (!lexeme || marks.test(lexeme.text)) return true;
    const gap = lexeme.from < from ? text.slice(lexeme.to, from) : text.slice(to, lexeme.from);
    return lexeme.kind !== 'mark' && gap.includes('\n');
  };
  return !bounds(reader.previousCode(from), OPENS) || !bounds(reader.nextCode(to), CLOSES);
}

/** Looks at the operands and operators of a chain, and not into their brackets. */
export function holdsMisread(tree: CodeTree, chain: CodeNode): boolean {
  const nodes = [chain];
  for (const node of nodes) {
    const head = node.isExpression ? node.childAt(node.from) : undefined;
    const parts = node.isOperation ? node.children : [head ?? []].flat();
    if (parts.some((part) => isMisread(tree, part, node))) return true;
    nodes.push(...parts.filter(({ isNamed }) => isNamed));
  }
  return false;
}

function isMisread({ facts, source }: CodeTree, part: CodeNode, parent: CodeNode): boolean {
  // The `>` of `` f<T>`a` `` is no comparison.
  if (!part.isNamed) return facts.misreadMarks.includes(source.text.slice(part.from, part.to + 1));
  const fits = ({ inner, outer }: Nesting): boolean => isAmong(parent, outer) && isAmong(part, inner);
  if (!facts.misread.some(fits)) return false;
  if (isAmong(parent, facts.misreadIfSpaced) && source.text[part.from + 1] !== ' ') return false;
  return !parent.children.some(({ type }) => facts.misreadUnless.has(type));
}

function isAmong(node: CodeNode, names: Names): boolean {
  return names.has(node.type) || names.has(node.operator ?? '');
}
