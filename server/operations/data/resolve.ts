// From a key path to the nodes that it names, or to the point where it leaves the file.
import { formatSyntax } from '../../syntax/data/formats.ts';
import { byKey, childrenNamed, descendants, type DataNode } from '../../syntax/data/node.ts';
import type { Segment } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { deadline } from '../../text/deadline.ts';
import { limits } from '../../text/limits.ts';
import { mergedBy } from './values.ts';

/** Where a path leads: the last node that it reaches, and the segments that are missing below that. */
export interface Resolution {
  readonly node: DataNode;
  /** The segments left over. None, when `node` is what the path names. */
  readonly missing: readonly Segment[];
  /** Where the path first passed into shared YAML: an alias, or a map with a `<<` key. */
  readonly via?: DataNode;
  /** Whether its very last step was that merge, so that `via` can override the key. */
  readonly inherited?: boolean;
}

/** A path followed part of the way. */
interface Walk extends Omit<Resolution, 'missing'> {
  /** How many segments it has followed. */
  readonly used: number;
  /** Whether it took several segments as one key. */
  readonly joined: boolean;
}

const MAX_DOTS = 32;

/** Follows a path from these nodes. Gives the complete resolutions, or else those that get furthest. */
export function resolve(tree: DataTree, starts: readonly DataNode[], path: readonly Segment[]): Resolution[] {
  const tick = deadline(limits.patternMs, 'Following the key path');
  const stack: Walk[] = starts.toReversed().map((node) => ({ node, used: 0, joined: false }));
  let best: Walk[] = [];
  for (let walk = stack.pop(); walk; walk = stack.pop()) {
    tick();
    if (walk.used > (best[0]?.used ?? -1)) best = [walk];
    else if (walk.used === best[0]!.used) best.push(walk);
    for (const next of stepsFrom(tree, walk, path).reverse()) stack.push(next);
  }
  // Where both exist, `a.b` means b inside a, and the key "a.b" must be quoted.
  const plain = best.filter(({ joined }) => !joined);
  return (plain.length > 0 ? plain : best).map(({ node, used, via, inherited }) => ({
    node,
    missing: path.slice(used),
    via,
    inherited,
  }));
}

/** The nodes whose path ends like this one. */
export function resolveSuffix(tree: DataTree, path: readonly Segment[]): Resolution[] {
  const starts = descendants(tree.roots).filter(({ children }) => children.length > 0);
  return resolve(tree, starts, path)
    .filter(({ missing, via }) => missing.length === 0 && !via)
    .sort((a, b) => a.node.start - b.node.start);
}

const nodesByKey = new WeakMap<DataTree, Map<string, DataNode[]>>();

/** Whether some node's path ends like this one. Unlike `resolveSuffix`, it is cheap to ask often. */
export function endsSomePath(tree: DataTree, [first, ...rest]: readonly Segment[]): boolean {
  let keyed = nodesByKey.get(tree);
  if (!keyed) nodesByKey.set(tree, (keyed = byKey(descendants(tree.roots))));
  const starts = first && 'key' in first ? (keyed.get(first.key) ?? []) : [];
  return resolve(tree, starts, rest)[0]?.missing.length === 0;
}

/** Follows a path from the top. In XML, it may leave the root element out if it starts with a child of that. */
export function resolveWhole(tree: DataTree, path: readonly Segment[]): Resolution[] {
  if (!formatSyntax[tree.format].namedRoot || path.length === 0) return resolve(tree, tree.roots, path);
  const above = tree.roots.map((root) => ({ ...root, key: undefined, depth: -1, children: [root] }));
  const walks = [resolve(tree, above, path), resolve(tree, tree.roots, path)];
  return walks.find(([resolution]) => resolution && resolution.missing.length < path.length) ?? walks[0]!;
}

/** Where a path leads if it is written another tool's way: `$.a.b`, `/a/b`, `a/b` or `a > b`. */
export function respelt(tree: DataTree, [first, ...rest]: readonly Segment[]): Resolution[] {
  if (!isBare(first) || !/^\$$|[/>]/.test(first.key)) return [];
  const keys = first.key.split(/ *[/>] */).filter((key) => key !== '' && key !== '$');
  const path = [...keys.map((key) => ({ key, bare: true })), ...rest];
  // `/api` may well be a new key beside `api`, and `$.api` never is.
  return resolveWhole(tree, path).filter(
    ({ node, missing }) =>
      first.key === '$' ||
      (keys.length > 1 && missing.length < path.length && (missing.length === 0 || node.children.length > 0)),
  );
}

function stepsFrom(tree: DataTree, walk: Walk, path: readonly Segment[]): Walk[] {
  const { used, joined } = walk;
  const segment = path[used];
  if (!segment) return [];
  const node = walk.node.target ?? walk.node;
  const via = walk.via ?? (walk.node.target && walk.node);
  if (node.kind !== 'array') return stepsByKey(tree, { node, used, joined, via }, path);
  const index = indexIn(segment);
  const item = index === undefined ? undefined : node.children.at(index);
  return item ? [{ node: item, used: used + 1, joined, via }] : [];
}

/** A key may hold dots, so for the path `a.b.c` this tries the keys "a", "a.b" and "a.b.c". */
function stepsByKey(tree: DataTree, { node, used, joined, via }: Walk, path: readonly Segment[]): Walk[] {
  const segment = path[used]!;
  const { mergeKeys } = formatSyntax[tree.format];
  const steps: Walk[] = [];
  let key = 'key' in segment ? segment.key : String(segment.index);
  for (let end = used + 1; end <= used + MAX_DOTS; end++) {
    const next = path[end];
    const own = childrenNamed(node, key);
    const merged = own.length === 0 && mergeKeys ? inheritedKey(node, key) : undefined;
    const step = { used: end, joined: joined || end > used + 1, via };
    if (merged) steps.push({ ...step, node: merged, via: via ?? node, inherited: !via });
    if (node.kind === 'element' && next && 'index' in next) {
      const one = own.at(next.index);
      if (one) steps.push({ ...step, node: one, used: end + 1 });
    } else for (const child of own) steps.push({ ...step, node: child });
    if (!isBare(segment) || !isBare(next)) break;
    key += `.${next.key}`;
  }
  return steps;
}

export function isBare(segment: Segment | undefined): segment is { key: string; bare: true } {
  return segment !== undefined && 'key' in segment && segment.bare;
}

/** `steps[0]`, or `steps.0`. */
function indexIn(segment: Segment): number | undefined {
  if ('index' in segment) return segment.index;
  return segment.bare && /^\d+$/.test(segment.key) ? Number(segment.key) : undefined;
}

function inheritedKey(map: DataNode, key: string): DataNode | undefined {
  const seen = new Set<DataNode>();
  const stack = [map];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (seen.has(node)) continue;
    seen.add(node);
    const [found] = childrenNamed(node, key);
    if (found) return found;
    for (const merged of childrenNamed(node, '<<').flatMap(mergedBy).reverse()) stack.push(merged);
  }
  return undefined;
}

const dottedStems = new WeakMap<DataNode, Set<string>>();

/** The keys to create for the missing segments, or nothing when they cannot be created. */
export function keysToCreate({ node: reached, missing }: Resolution): string[] | undefined {
  const node = reached.target ?? reached;
  if (node.kind !== 'object' && node.kind !== 'null' && node.kind !== 'element') return undefined;
  if (node.depth < 0 || missing.some((segment) => 'index' in segment)) return undefined;
  const keys = missing.map((segment) => (segment as { key: string }).key);
  if (missing.some((segment) => isBare(segment) && segment.key === '')) return undefined;
  if (keys.length === 1 || !missing.every(isBare)) return keys;
  // Beside "editor.tabSize", `editor.fontSize` is one more flat key.
  let stems = dottedStems.get(node);
  if (!stems) {
    stems = new Set(node.children.flatMap(({ key = '' }) => (key.includes('.') ? key.split('.', 1) : [])));
    dottedStems.set(node, stems);
  }
  return stems.has(keys[0]!) ? [keys.join('.')] : keys;
}
