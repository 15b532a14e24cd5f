// `symbol` in a data file or in front matter: a key path. Edits are gathered in a draft, written in the
// file's own style and read back. The file is never serialised anew: only the addressed text changes.
import { formatSyntax } from '../../syntax/data/formats.ts';
import type { DataNode } from '../../syntax/data/node.ts';
import { parsePath, type Segment } from '../../syntax/data/path.ts';
import { nodeAround } from '../../syntax/data/structure.ts';
import { dataTree, type DataTree } from '../../syntax/data/tree.ts';
import type { Source } from '../../syntax/source.ts';
import { contains, type Span } from '../../text/lines.ts';
import { clip } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import type { Selection, Step, TargetKind } from '../target.ts';
import { carriedSpan } from './carried.ts';
import { changeKeys } from './change.ts';
import { matchOf, type KeyMatch } from './match.ts';
import { explainMiss, unaddressable } from './miss.ts';
import {
  endsSomePath,
  isBare,
  keysToCreate,
  resolveWhole,
  resolve,
  resolveSuffix,
  respelt,
  type Resolution,
} from './resolve.ts';
import { plainValue } from './values.ts';

export const keyTarget: TargetKind<KeyMatch> = {
  actions: ['value', 'newText', 'at', 'delete', 'rename'],
  find(source, step, { scope }) {
    const tree = dataTree(source);
    const path = pathIn(step.symbol!);
    if (path instanceof Refusal) return path;
    return (
      unaddressable(source, tree) ??
      resolutionsOf(source, step, path, scope).map((resolution) => matchOf(tree, resolution))
    );
  },
  explain(source, step, { scope }) {
    const tree = dataTree(source);
    const path = parsePath(step.symbol!)!;
    return explainMiss(tree, step, path, furthest(source, step, path, scope)[0]);
  },
  change: changeKeys,
  read: (source, { resolution }) => ({
    value: plainValue(resolution.node, formatSyntax[dataTree(source).format].mergeKeys ?? false),
  }),
  carry: (source, match) => carriedSpan(dataTree(source), match),
  overwrites,
  requires,
};

/** The words of a plain path. An edit that may create its keys needs none of them. */
function requires({ symbol = '', value, from, carried }: Step): string[] {
  const mayCreate = value !== undefined || from !== undefined || carried;
  return mayCreate || !/^[\p{L}\p{N}_.@*[\]-]+$/u.test(symbol)
    ? []
    : (symbol.match(/\p{L}[\p{L}\p{N}_]*/gu) ?? []);
}

/** What an edit would destroy. For `value` that is the parsed value, so that reformatting is no change. */
function overwrites(source: Source, { match, step }: Selection<KeyMatch>): string {
  const { node, missing } = match.resolution;
  if (step.at || missing.length > 0) return '';
  if (step.value === undefined || match.from === match.to) return source.text.slice(match.from, match.to);
  const held = JSON.stringify(plainValue(node, false));
  return held === JSON.stringify(step.value) ? '' : held;
}

function pathIn(symbol: string): Segment[] | Refusal {
  return (
    parsePath(symbol) ??
    new Refusal('not-found', `${clip(symbol, 120)} is not a key path.`, {
      advice: 'Write it like a.b[0], with an odd key in quotes: exports["./a.js"].',
    })
  );
}

function resolutionsOf(source: Source, step: Step, path: readonly Segment[], scope: Span): Resolution[] {
  const tree = dataTree(source);
  const inScope = ({ node, via }: Resolution): boolean => liesIn(tree, via ?? node, scope);
  const resolutions = furthest(source, step, path, scope).filter(inScope);
  if (resolutions[0]?.missing.length === 0) return resolutions;
  const beside = step.at === 'before' || step.at === 'after';
  if ((step.value !== undefined || step.carried) && !beside && step.rename === undefined)
    return meansAnother(tree, path, resolutions)
      ? []
      : resolutions.filter((resolution) => keysToCreate(resolution));
  // Only reads match by suffix. A resent delete of `name` must not go on to delete `author.name`.
  const edits =
    step.value !== undefined || step.newText !== undefined || step.delete || step.rename !== undefined;
  return edits && !step.within && !step.all ? [] : resolveSuffix(tree, path).filter(inScope);
}

/** Whether a wholly new path probably means an existing one: `b.c` for `a.b.c`, or `a/b` for `a.b`. */
function meansAnother(
  tree: DataTree,
  path: readonly Segment[],
  [resolution]: readonly Resolution[],
): boolean {
  const allNew = isBare(path[0]) && resolution?.missing.length === path.length && !resolution.node.parent;
  return allNew && ((path.length > 1 && endsSomePath(tree, path)) || respelt(tree, path).length > 0);
}

/** Follows a path from what `within` names, and else from the top. */
function furthest(source: Source, { within }: Step, path: readonly Segment[], scope: Span): Resolution[] {
  const tree = dataTree(source);
  const base = within && baseOf(tree, scope, within.symbol);
  const relative = base ? resolve(tree, [base], path) : [];
  if (relative[0]?.missing.length === 0) return relative;
  const full = resolveWhole(tree, path);
  const wins = full.some(({ node, missing }) => liesIn(tree, node, scope) && missing.length < path.length);
  return base && !wins ? relative : full;
}

/** The node that `within` names. Nested nodes may share one span, and then the last key of `symbol` decides. */
function baseOf(tree: DataTree, scope: Span, symbol = ''): DataNode | undefined {
  const last = parsePath(symbol)?.at(-1);
  const chain: DataNode[] = [];
  for (let node = nodeAround(tree, scope); node && liesIn(tree, node, scope); node = node.parent)
    chain.push(node);
  const named = chain.findLast(
    ({ key }) => last && ('key' in last ? key?.endsWith(last.key) : key === undefined),
  );
  return named ?? chain.at(-1);
}

function liesIn({ offset }: DataTree, { from, to }: DataNode, scope: Span): boolean {
  return contains(scope, { from: from + offset, to: to + offset });
}
