// From a key path to the nodes that it names, or to the point where it leaves the file.
import { documentsOf } from '../../syntax/data/documents.ts';
import { formatSyntax } from '../../syntax/data/formats.ts';
import { byKey, childrenNamed, descendants, type DataNode } from '../../syntax/data/node.ts';
import type { FieldTest, Segment, Selector } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { inParts } from '../../syntax/yielding.ts';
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
  /** A name that the path spelt loosely: in XML without its namespace prefix, or in INI in another letter case. */
  readonly loose?: DataNode;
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
  return (plain.length > 0 ? plain : best).map(({ node, used, via, inherited, loose }) => ({
    node,
    missing: path.slice(used),
    via,
    inherited,
    loose,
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
  const { namedRoot, records } = formatSyntax[tree.format];
  // A path that starts with a key is tried on each record, as on each document of a stream.
  if (records && path[0] && 'key' in path[0] && indexIn(path[0]) === undefined)
    return resolve(tree, documentsOf(tree), path);
  if (!namedRoot || path.length === 0) return resolve(tree, tree.roots, path);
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
  const { used, joined, loose } = walk;
  const segment = path[used];
  if (!segment) return [];
  const node = walk.node.target ?? walk.node;
  const via = walk.via ?? (walk.node.target && walk.node);
  const onto = (child: DataNode): Walk => ({ node: child, used: used + 1, joined, via, loose });
  if ('selector' in segment) return selectedBelow(tree, node, segment).map(onto);
  if (node.kind !== 'array') return stepsByKey(tree, { node, used, joined, via, loose }, path);
  const index = indexIn(segment);
  const item = index === undefined ? undefined : node.children.at(index);
  return item ? [onto(item)] : [];
}

/** What a selector picks among. A bare `*` gives way to a key that is so named. */
export function membersOf(tree: DataTree, node: DataNode, { selector }: Selector): readonly DataNode[] {
  const named = selector === '*' ? childrenNamed(node, '*') : [];
  return named.length > 0 ? named : membersAmong(tree, node.children);
}

function membersAmong({ format }: DataTree, children: readonly DataNode[]): DataNode[] {
  const { mergeKeys } = formatSyntax[format];
  return children.filter(({ kind, key }) => kind !== 'attribute' && !(mergeKeys && key === '<<'));
}

function selectedBelow(tree: DataTree, node: DataNode, segment: Selector): readonly DataNode[] {
  if (!segment.test) return membersOf(tree, node, segment);
  return inParts(node, segment.selector, node.children, (part) =>
    selected(tree, membersAmong(tree, part), segment),
  );
}

function selected(tree: DataTree, nodes: readonly DataNode[], { test }: Selector): readonly DataNode[] {
  return test ? nodes.filter((node) => passes(tree, node, test)) : nodes;
}

export function passes(tree: DataTree, node: DataNode, { path, value }: FieldTest): boolean {
  return fieldTexts(tree, node, path).includes(value);
}

/** The plain values at a path below a node, as text. A number counts as read and as written: `1.1` and `1.10`. */
export function fieldTexts(tree: DataTree, node: DataNode, path: readonly Segment[]): string[] {
  const reached = (segments: readonly Segment[]): DataNode[] =>
    resolve(tree, [node], segments).flatMap((it) => (it.missing.length > 0 ? [] : it.node));
  const [first, ...rest] = path;
  // The usual test is one key of a map, and may be made of every item of a long list.
  const own = first && 'key' in first && rest.length === 0 ? childrenNamed(node, first.key) : [];
  let fields = own.length > 0 ? own : reached(path);
  // In XML, `[key=a]` may mean the attribute.
  if (fields.length === 0 && node.kind === 'element' && isBare(first))
    fields = first.key === '#text' ? [node] : reached([{ ...first, key: `@${first.key}` }, ...rest]);
  return fields.flatMap((field) => {
    const { kind, value, from, to } = field.target ?? field;
    if (value === undefined) return [];
    if (kind === 'number') return [tree.text.slice(from, to), String(value)];
    return kind === 'element' ? String(value).trim() : String(value);
  });
}

/** The elements or attributes whose name is this one after a namespace prefix: `@android:label` for `@label`. */
function underPrefix({ children }: DataNode, key: string): DataNode[] {
  return children.filter((child) => child.key!.replace(/^(@?)(?!@|xmlns:)[^:]+:/, '$1') === key);
}

function looselyNamed(
  { format }: DataTree,
  { children }: DataNode,
  segment: Segment,
  key: string,
): DataNode[] {
  const { looseKey } = formatSyntax[format];
  if (!looseKey || !isBare(segment)) return [];
  const wanted = looseKey(key);
  return children.filter((child) => looseKey(child.key!) === wanted);
}

/** In XML, an index or a selector picks among the elements of one name. */
function picked(tree: DataTree, same: readonly DataNode[], next?: Segment): readonly DataNode[] | undefined {
  if (!next || 'key' in next) return undefined;
  if ('selector' in next) return next.selector === '*' ? undefined : selected(tree, same, next);
  const one = same.at(next.index);
  return one ? [one] : [];
}

/** A key may hold dots, so for the path `a.b.c` this tries the keys "a", "a.b" and "a.b.c". */
function stepsByKey(tree: DataTree, walk: Walk, path: readonly Segment[]): Walk[] {
  const { node, used, joined, via, loose } = walk;
  const segment = path[used] as Exclude<Segment, Selector>;
  const { mergeKeys } = formatSyntax[tree.format];
  const steps: Walk[] = [];
  let key = 'key' in segment ? segment.key : String(segment.index);
  for (let end = used + 1; end <= used + MAX_DOTS; end++) {
    const next = path[end];
    const own = childrenNamed(node, key);
    const merged = own.length === 0 && mergeKeys ? inheritedKey(node, key) : undefined;
    const step = { used: end, joined: joined || end > used + 1, via, loose };
    if (merged) steps.push({ ...step, node: merged, via: via ?? node, inherited: !via });
    if (node.kind === 'element') {
      const same = own.length === 0 && isBare(segment) ? underPrefix(node, key) : own;
      const chosen = picked(tree, same, next);
      for (const child of chosen ?? same)
        steps.push({
          ...step,
          node: child,
          used: chosen ? end + 1 : end,
          loose: same === own ? loose : child,
        });
    } else if (own.length > 0) for (const child of own) steps.push({ ...step, node: child });
    else
      for (const child of looselyNamed(tree, node, segment, key))
        steps.push({ ...step, node: child, loose: child });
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
  return isBare(segment) && /^\d+$/.test(segment.key) ? Number(segment.key) : undefined;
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
