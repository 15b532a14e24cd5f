import type { DataNode } from '../../syntax/data/node.ts';
import { pathOf } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { opensLine } from '../../text/indent.ts';
import { lineStart, type Span } from '../../text/lines.ts';
import type { Match } from '../target.ts';
import type { Resolution } from './resolve.ts';

/** For a key that is yet to be created, the span is that of its nearest existing ancestor. */
export interface KeyMatch extends Match {
  readonly resolution: Resolution;
  /** On a target's first match: how many values its selector picked that lack the rest of the path. */
  readonly lacking?: number;
}

export function matchOf(tree: DataTree, resolution: Resolution): KeyMatch {
  const { node } = resolution;
  const { from, to } = valueSpan(tree, node);
  const { offset, roots } = tree;
  const path = pathOf(node);
  return {
    from: from + offset,
    to: to + offset,
    extent: { from: Math.min(node.start, from) + offset, to: node.to + offset },
    label:
      roots.length > 1
        ? `${path} in document ${documentOf(tree, node)}`.replace(/^ in /, '')
        : path || undefined,
    resolution,
  };
}

const documentNumbers = new WeakMap<DataTree, Map<DataNode, number>>();

function documentOf(tree: DataTree, node: DataNode): number | undefined {
  let numbers = documentNumbers.get(tree);
  if (!numbers) documentNumbers.set(tree, (numbers = new Map(tree.roots.map((root, i) => [root, i + 1]))));
  while (node.parent) node = node.parent;
  return numbers.get(node);
}

/** The text that `read` gives and `newText` replaces. A YAML block comes with its first line's indent. */
export function valueSpan({ text }: DataTree, node: DataNode): Span {
  if (node.inner && !hasElements(node)) return node.inner;
  if (node.kind === 'attribute') return { from: node.from + 1, to: node.to - 1 };
  if (node.style !== 'block' || node.children.length === 0) return node;
  const from = opensLine(text, node.from) ? node.from : node.start;
  return { from: opensLine(text, from) ? lineStart(text, from) : node.from, to: node.to };
}

export function hasElements({ children }: { children: readonly { kind: string }[] }): boolean {
  return children.some(({ kind }) => kind === 'element');
}

/** A node's name in a sentence. */
export function nameOf(node: DataNode): string {
  return pathOf(node) || 'the top level';
}
