// `symbol` in a data file or in front matter: a key path. Edits are gathered in a draft, written in the
// file's own style and read back. The file is never serialised anew: only the addressed text changes.
import { field, say } from '../../protocol/message.ts';
import { formatSyntax, isDataFormat } from '../../syntax/data/formats.ts';
import type { DataNode } from '../../syntax/data/node.ts';
import { parsePath, type Segment } from '../../syntax/data/path.ts';
import { nodeAround } from '../../syntax/data/structure.ts';
import { dataTree, type DataTree } from '../../syntax/data/tree.ts';
import type { Source } from '../../syntax/source.ts';
import { contains, type Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Selection, Step, TargetKind } from '../target.ts';
import { addressOf, noDocument, type Address } from './address.ts';
import { carriedSpan } from './carried.ts';
import { changeKeys } from './change.ts';
import { formatRules } from './formats.ts';
import { matchOf, type KeyMatch } from './match.ts';
import { explainMiss, unaddressable } from './miss.ts';
import { keysToCreate } from './new-keys.ts';
import {
  endsSomePath,
  isBare,
  resolveWhole,
  resolve,
  resolveSuffix,
  respelt,
  type Resolution,
} from './resolve.ts';
import { plainValue } from './values.ts';

export const keyTarget: TargetKind<KeyMatch> = {
  actions: ['value', 'newText', 'at', 'delete', 'rename', 'existing'],
  find(source, step, { scope }) {
    if (!hasKeys(source)) return [];
    const tree = dataTree(source);
    const address = addressOf(tree, step);
    if (address instanceof Refusal) return address;
    const refusal = unaddressable(source, tree);
    if (refusal) return refusal;
    const inScope = ({ node, via }: Resolution): boolean => liesIn(tree, via ?? node, scope);
    const reached = furthest(address, step, scope).filter(inScope);
    const resolutions = meantOf(address, step, reached, () =>
      step.values ? [] : resolveSuffix(address.tree, address.path).filter(inScope),
    );
    const selects = address.path.some((segment) => 'selector' in segment);
    const lacking = selects ? Math.max(0, reached.length - resolutions.length) : 0;
    return resolutions.map((resolution, i) => ({
      ...matchOf(tree, resolution),
      lacking: i === 0 ? lacking : 0,
    }));
  },
  explain(source, step, { scope }) {
    if (!hasKeys(source)) return noKeys(source);
    const tree = dataTree(source);
    const address = addressOf(tree, step) as Address;
    if (address.tree !== tree && address.tree.roots.length === 0) return noDocument(tree, step);
    const [resolution] = furthest(address, step, scope);
    return explainMiss(address.tree, step, address.path, resolution);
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
function requires({ symbol = '', value, from, carried, existing }: Step): string[] {
  const mayCreate = !existing && (value !== undefined || from !== undefined || carried);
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

function hasKeys({ language: { format } }: Source): boolean {
  return format === 'markdown' || isDataFormat(format);
}

function noKeys({ language: { format } }: Source): Refusal {
  return new Refusal('not-found', 'This file has no keys or documents, as YAML or JSON has.', {
    advice:
      format === 'csv'
        ? say`Use ${field('table', '')}, with ${field('row')} and ${field('column')}.`
        : undefined,
  });
}

/** Of the places that a path reaches, those that a step means. `bySuffix` gives the nodes whose paths end like it. */
function meantOf(
  { tree, path }: Address,
  step: Step,
  resolutions: readonly Resolution[],
  bySuffix: () => Resolution[],
): Resolution[] {
  const found = resolutions.filter(({ missing }) => missing.length === 0);
  const beside = step.at === 'before' || step.at === 'after';
  const sets = (step.value !== undefined || step.carried) && !beside && step.rename === undefined;
  // A `within` such as a pattern's match may hold keys, and yet be no one value.
  if (step.within && resolutions.length === 0) return bySuffix();
  if (sets && step.existing) return found;
  if (sets)
    return meansAnother(tree, path, resolutions)
      ? []
      : resolutions.filter((resolution) => resolution.missing.length === 0 || keysToCreate(tree, resolution));
  if (found.length > 0) return found;
  // Only reads match by suffix. A resent delete of `name` must not go on to delete `author.name`.
  const edits =
    step.value !== undefined || step.newText !== undefined || step.delete || step.rename !== undefined;
  return edits && !step.within && !step.all ? [] : bySuffix();
}

/** Whether a wholly new path probably means an existing one: `b.c` for `a.b.c`, or `a/b` for `a.b`. */
function meansAnother(
  tree: DataTree,
  path: readonly Segment[],
  [resolution]: readonly Resolution[],
): boolean {
  const allNew = isBare(path[0]) && resolution?.missing.length === path.length && !resolution.node.parent;
  // An INI file with only sections is read by programs that reject a key above them.
  const needsSection =
    formatRules[tree.format].textDepth === 2 &&
    !resolution?.node.children.some(({ kind }) => kind === 'string');
  return (
    allNew &&
    (((path.length > 1 || needsSection) && endsSomePath(tree, path)) || respelt(tree, path).length > 0)
  );
}

/** As far as a path gets. In XML, `a[*].b` is b in each `a`, or failing that in each child of `a`. */
function furthest({ tree, path }: Address, step: Step, scope: Span): Resolution[] {
  const reached = branch(tree, step, path, scope);
  const isComplete = ({ missing }: Resolution): boolean => missing.length === 0;
  const last = path.findLastIndex((segment) => 'selector' in segment && !segment.test);
  if (!formatSyntax[tree.format].namedRoot || last < 0 || reached.some(isComplete)) return reached;
  const below = branch(tree, step, path.with(last, { selector: '*' }), scope);
  return below.some(isComplete) ? below : reached;
}

/** After a path's last selector, each value that was picked goes its own way. */
function branch(tree: DataTree, step: Step, path: readonly Segment[], scope: Span): Resolution[] {
  const cut = path.findLastIndex((segment) => 'selector' in segment) + 1;
  if (cut === 0) return follow(tree, step, path, scope);
  const rest = path.slice(cut);
  return follow(tree, step, path.slice(0, cut), scope).flatMap((picked): Resolution | Resolution[] => {
    if (picked.missing.length > 0) return { ...picked, missing: [...picked.missing, ...rest] };
    return resolve(tree, [picked.node], rest).map((below) => ({
      ...below,
      via: picked.via ?? below.via,
      inherited: below.inherited && !picked.via,
      loose: picked.loose ?? below.loose,
    }));
  });
}

/** Follows a path from what `within` names, and else from the top. */
function follow(tree: DataTree, { within }: Step, path: readonly Segment[], scope: Span): Resolution[] {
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
    ({ key, parent }) => last && ('key' in last ? key?.endsWith(last.key) : key === undefined && parent),
  );
  return named ?? chain.at(-1);
}

function liesIn({ offset }: DataTree, { from, to }: DataNode, scope: Span): boolean {
  return contains(scope, { from: from + offset, to: to + offset });
}
