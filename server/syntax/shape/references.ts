// The places where a language takes a member or a name for more than its value: `a.b()` passes `a` along too.
import type { Span } from '../../text/lines.ts';
import type { CodeNode, CodeTree } from './tree.ts';

/** Whether a value is called or deleted, be it through parentheses or a cast. */
export function isTakenAsReference(tree: CodeTree, span: Span): boolean {
  const { referenceTakers } = tree.facts;
  if (referenceTakers.isEmpty || isPlainlyValue(tree, span)) return false;
  let node = tree.exactly(span);
  while (node?.holder && innerOf(tree, node.holder)?.from === node.from) node = node.holder;
  const taker = node?.holder;
  if (!taker) return false;
  return taker.from === node!.from
    ? referenceTakers.has(taker.type)
    : referenceTakers.has(taker.operator ?? '');
}

/** The tokens settle most cases, which spares a climb through the tree. */
function isPlainlyValue({ reader, facts }: CodeTree, { from, to }: Span): boolean {
  let before = reader.previousCode(from);
  let after = reader.nextCode(to);
  while (before?.text === '(' && after?.text === ')') {
    before = reader.previousCode(before.from);
    after = reader.nextCode(after.to);
  }
  return /^[;,.}]$/.test(after?.text ?? ';') && !facts.referenceTakers.has(before?.text ?? '');
}

/** The value that parentheses or a cast hand on unchanged. */
function innerOf({ facts }: CodeTree, node: CodeNode): CodeNode | undefined {
  const handsOn = facts.groups.has(node.type) || facts.casts.has(node.type);
  return handsOn ? node.children.find(({ isExpression }) => isExpression) : undefined;
}

/** A `reference` brings its owner or its scope along. A `name` and a `value` do not. */
export function referenceKindOf(tree: CodeTree, span: Span): 'reference' | 'name' | 'value' | undefined {
  const { facts, source } = tree;
  let node = tree.exactly(span);
  if (!node) return undefined;
  for (let inner = innerOf(tree, node); inner; inner = innerOf(tree, inner)) node = inner;
  const isName = facts.kinds.identifier.has(node.type);
  if (facts.references.has(isName ? source.text.slice(node.from, node.to) : node.type)) return 'reference';
  return isName ? 'name' : 'value';
}

/** PHP's `FOO` in `FOO()`, `FOO::a` and `new FOO`, where it names a function or a class and no constant. */
export function isTakenAsName(tree: CodeTree, span: Span): boolean {
  const { facts, reader } = tree;
  const isBeside =
    facts.namesBefore.has(reader.nextCode(span.to)?.text ?? '') ||
    facts.namesAfter.has(reader.previousCode(span.from)?.text ?? '');
  return isBeside && facts.constants.has(tree.exactly(span)?.type ?? '');
}
