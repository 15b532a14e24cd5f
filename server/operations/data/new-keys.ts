// Which keys a path creates where it leaves the file, and what is worth saying about them.
import { distance } from 'fastest-levenshtein';
import { descendants, type DataNode } from '../../syntax/data/node.ts';
import { pathOf } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { formatRules } from './formats.ts';
import { isBare, type Resolution } from './resolve.ts';

/** The keys to create for the missing segments, or nothing when they cannot be created. */
export function keysToCreate(tree: DataTree, { node: reached, missing }: Resolution): string[] | undefined {
  const node = reached.target ?? reached;
  if (node.kind !== 'object' && node.kind !== 'null' && node.kind !== 'element') return undefined;
  if (node.depth < 0 || !missing.every((segment) => 'key' in segment)) return undefined;
  if (missing.some(({ key, bare }) => bare && ['', '*', '**'].includes(key))) return undefined;
  const keys = missing.map(({ key }) => key);
  if (keys.length === 1 || !missing.every(isBare)) return keys;
  const own = formatRules[tree.format].groupKeys?.(node, keys);
  if (own) return own;
  const inFlatMap = keysOfFlatMap(tree, node, keys);
  if (inFlatMap) return inFlatMap;
  const { stems, mostlyDotted } = siblingsOf(node);
  // Beside "editor.tabSize", `editor.fontSize` is one more flat key. An attribute is never part of a name.
  const flat = mostlyDotted || stems.has(keys[0]!) || (tree.dotted && !node.parent);
  if (!flat) return keys;
  return node.kind === 'element' && keys.at(-1)!.startsWith('@')
    ? [keys.slice(0, -1).join('.'), keys.at(-1)!]
    : [keys.join('.')];
}

/** Some maps are known to hold plain values, so `labels.app.kubernetes.io/name` ends in one key. */
function keysOfFlatMap(
  { flatMaps }: DataTree,
  node: DataNode,
  keys: readonly string[],
): string[] | undefined {
  if (!flatMaps || keys.at(-1)!.startsWith('@')) return undefined;
  const paths = keys.map((_, i) => [pathOf(node), ...keys.slice(0, i)].filter(Boolean).join('.'));
  const depth = paths.findIndex((path) => flatMaps.test(path));
  const nests = depth === 0 && node.children.some(({ children }) => children.length > 0);
  return depth < 0 || nests ? undefined : [...keys.slice(0, depth), keys.slice(depth).join('.')];
}

interface Siblings {
  /** The first part of each key that has dots. */
  readonly stems: ReadonlySet<string>;
  readonly mostlyDotted: boolean;
}

const siblings = new WeakMap<DataNode, Siblings>();

function siblingsOf(node: DataNode): Siblings {
  if (!siblings.has(node)) {
    const members = node.children.filter(({ kind }) => kind !== 'attribute');
    const dotted = members.filter(({ key = '' }) => key.includes('.'));
    // Keys such as "./a.js" and "1.2" are file names and versions, and say nothing of how settings are spelt.
    const settings = dotted.filter(({ key }) => /^\p{L}/u.test(key!));
    siblings.set(node, {
      stems: new Set(dotted.flatMap(({ key }) => key!.split('.', 1))),
      mostlyDotted: settings.length * 2 > members.length,
    });
  }
  return siblings.get(node)!;
}

/** Points out a key that one about to be created may have meant: a near spelling, or a deeper one of its name. */
export function namesakeNotes(tree: DataTree): (resolution: Resolution) => string[] {
  let first: Map<string | undefined, DataNode> | undefined;
  return (resolution) => {
    const { node, missing } = resolution;
    const [key] = missing.length > 0 ? keysToCreate(tree, resolution)! : [];
    if (key === undefined) return [];
    const near = node.children.slice(0, MAX_COMPARED).find((child) => isOneSlip(key, child.key!));
    if (near) return [`It is one slip from ${pathOf(near)}, which stays as it was.`];
    if (node.parent || missing.length > 1) return [];
    first ??= new Map(
      descendants(tree.roots)
        .reverse()
        .map((it) => [it.key, it]),
    );
    const namesake = first.get(key);
    return namesake ? [`${pathOf(namesake)} is another key, and stays as it was.`] : [];
  };
}

const MAX_COMPARED = 2000;

/** Letter case, `-` for `_`, two letters swapped, or one added, dropped or changed. `node18` is no slip of `node16`. */
function isOneSlip(given: string, known: string): boolean {
  if (Math.abs(given.length - known.length) > 2) return false;
  const [a, b] = [given, known].map((name) => name.toLowerCase().replace(/[-_]/g, '')) as [string, string];
  if (a === b) return true;
  if (Math.max(a.length, b.length) < 4 || a.replace(/\d/g, '') === b.replace(/\d/g, '')) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const swapped = a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2);
  return swapped === b || distance(a, b) === 1;
}
