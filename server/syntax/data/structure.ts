// Data files as keys and elements: their outline, their paths and their errors. Nothing here edits.
import type { Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import { counted } from '../../text/plural.ts';
import type { Item, Problem, Structure } from '../items.ts';
import { inParts, inSlices } from '../yielding.ts';
import { documentNames } from './documents.ts';
import { formatSyntax } from './formats.ts';
import { isCollection, visitInSteps, type DataNode } from './node.ts';
import { extendPath, pathOf, rankOf } from './path.ts';
import { dataTree, type DataTree } from './tree.ts';

const PREVIEW_WIDTH = 40;

export const dataStructure: Structure = {
  outline: (source) => itemsOf(dataTree(source)),
  enclosing(source, span) {
    const node = nodeAround(dataTree(source), span);
    return (node && pathOf(node)) || undefined;
  },
  problems: (source) => problemsOf(dataTree(source)),
};

export function problemsOf({ problems, extras = [], strict, offset }: DataTree): Problem[] {
  return [...problems, ...(strict ? extras : [])]
    .map(({ from, to, message }) => ({ from: from + offset, to: to + offset, message }))
    .sort((a, b) => a.from - b.from);
}

export function itemsOf(tree: DataTree): readonly Item[] {
  const { roots, format } = tree;
  if (formatSyntax[format].namedRoot) return roots.map((root) => itemOf(tree, root));
  if (roots.length === 1) return itemsBelow(tree, roots[0]!);
  return roots.map((root, i) => ({ ...itemOf(tree, root), name: documentNames(tree)[i]!, kind: 'document' }));
}

function itemsBelow(tree: DataTree, node: DataNode): readonly Item[] {
  return inParts(node, `items at ${tree.offset}`, node.children, (part) =>
    part.map((child) => itemOf(tree, child)),
  );
}

function itemOf(tree: DataTree, node: DataNode): Item {
  const own = node.kind === 'element' ? node.key! : extendPath('', node.key ?? node.index);
  const rank = rankOf(node);
  // A list of plain values gets a preview, and no items of its own.
  const flat = node.kind === 'array' && !node.children.some(isCollection);
  const name = rank === undefined ? own : extendPath(own, rank);
  const shown = preview(tree, node, flat);
  let children: readonly Item[] | undefined;
  return {
    name,
    kind: itemKind(node),
    from: Math.min(node.start, node.from) + tree.offset,
    to: node.to + tree.offset,
    signature: shown && `${name}: ${shown}`,
    // On demand, as an outline within its budget shows little of a large file.
    get children() {
      return (children ??= flat ? [] : itemsBelow(tree, node));
    },
  };
}

function itemKind({ kind, key }: DataNode): string {
  if (kind === 'element' || kind === 'attribute') return kind;
  return key === undefined ? 'item' : 'key';
}

function preview({ text }: DataTree, node: DataNode, flat: boolean): string | undefined {
  const written = ({ from, to }: Span): string => text.slice(from, Math.min(to, from + 4 * PREVIEW_WIDTH));
  if (node.kind === 'element') return shorten(String(node.value)) || undefined;
  if (node.kind === 'object') return node.children.length === 0 ? '{}' : undefined;
  if (node.kind !== 'array') return shorten(written(node)) || 'null';
  const listed = flat ? `[${node.children.slice(0, PREVIEW_WIDTH).map(written).join(', ')}]` : '';
  const count = node.children.length;
  return flat && listed.length <= PREVIEW_WIDTH ? shorten(listed) : counted(count, 'item');
}

function shorten(text: string): string {
  const line = text
    .trim()
    .slice(0, 4 * PREVIEW_WIDTH)
    .replace(/\s+/g, ' ');
  return line.length > PREVIEW_WIDTH ? `${line.slice(0, PREVIEW_WIDTH).toWellFormed()}…` : line;
}

/** The innermost node whose entry holds a span of the source, the blanks and comma at its edges aside. */
export function nodeAround(tree: DataTree, span: Span): DataNode | undefined {
  let from = span.from - tree.offset;
  let to = span.to - tree.offset;
  while (from < to && /\s/.test(tree.text[from] ?? '')) from++;
  while (from < to && /[\s,]/.test(tree.text[to - 1] ?? '')) to--;
  let node = lastStartedBy(tree, from);
  while (node && node.to < to) node = node.parent;
  return node;
}

const inTextOrder = new WeakMap<DataTree, DataNode[]>();

/** Of the entries that start at or before an offset, the last and innermost. */
function lastStartedBy(tree: DataTree, offset: number): DataNode | undefined {
  const lastOf = (nodes: readonly DataNode[]): DataNode | undefined =>
    nodes[countWhile(nodes, ({ start }) => start <= offset) - 1];
  if (formatSyntax[tree.format].scattered) {
    if (!inTextOrder.has(tree))
      inTextOrder.set(
        tree,
        inSlices(tree, 'in text order', () => sortedByStart(tree.roots)),
      );
    return lastOf(inTextOrder.get(tree)!);
  }
  let last: DataNode | undefined;
  for (let node = lastOf(tree.roots); node; node = lastOf(node.children)) last = node;
  return last;
}

function* sortedByStart(roots: readonly DataNode[]): Generator<void, DataNode[]> {
  const nodes: DataNode[] = [];
  yield* visitInSteps(roots, (node) => nodes.push(node));
  return nodes.sort((a, b) => a.start - b.start);
}
