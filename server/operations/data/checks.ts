// What the edits of one transaction may not do: change one value twice, repeat a key, or drop a used anchor.
import { field, say } from '../../protocol/message.ts';
import type { DataNode } from '../../syntax/data/node.ts';
import { extendPath, pathOf, spell } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { counted } from '../../text/plural.ts';
import { Refusal } from '../refusal.ts';
import type { Selection } from '../target.ts';
import type { DataDraft } from './draft.ts';
import { deletes } from './draft-step.ts';
import { formatRules } from './formats.ts';
import type { NewValue } from './values.ts';
import { matchOf, nameOf, type KeyMatch } from './match.ts';

/** A refusal, with the index of the edit at fault. */
interface Fault {
  readonly owner: number;
  readonly refusal: Refusal;
}

/** For each edit, a refusal if another replaces or deletes what it works on. */
export function findOverlaps(selections: readonly Selection<KeyMatch>[]): (Refusal | undefined)[] {
  const roles = selections.map(({ match: { resolution }, step }) => {
    const beside = step.at === 'before' || step.at === 'after';
    const writes = deletes(step) || step.value !== undefined || step.newText !== undefined;
    const whole = writes && !step.at && resolution.missing.length === 0 && !resolution.inherited;
    const addressed = beside ? resolution.node.parent : resolution.node;
    const node = resolution.inherited ? resolution.via! : addressed;
    // Separate edits may change an element's text, name and attributes, or a key and its value.
    const textOnly =
      whole && node?.kind === 'element' && step.value !== undefined && typeof step.value !== 'object';
    const attribute =
      node?.kind === 'attribute' || resolution.missing.some((it) => 'key' in it && it.key[0] === '@');
    return { node, whole, textOnly, attribute, renames: step.rename !== undefined, deletes: deletes(step) };
  });
  const holders = new Map<DataNode, number>();
  const renamers = new Map<DataNode, number>();
  const refusals: (Refusal | undefined)[] = selections.map(() => undefined);
  const clash = (a: number, b: number, node: DataNode): void => {
    refusals[Math.max(a, b)] = new Refusal('overlap', `Two edits change ${nameOf(node)}.`, {
      advice: say`Send one edit for it, or add ${field('sequential')}.`,
    });
  };
  roles.forEach(({ node, whole, renames }, i) => {
    // A new document is in no other value.
    if (!node) return;
    if (whole && !holders.has(node)) holders.set(node, i);
    if (renames && renamers.has(node)) clash(i, renamers.get(node)!, node);
    if (renames) renamers.set(node, i);
  });
  roles.forEach((role, i) => {
    for (let node: DataNode | undefined = role.node; node; node = node.parent) {
      const other = holders.get(node) ?? i;
      const keyOnly = node === role.node && role.renames && !roles[other]!.deletes;
      if (other !== i && !keyOnly && !(roles[other]!.textOnly && role.attribute)) clash(i, other, node);
    }
  });
  return refusals;
}

/** Refuses to write through an alias or a merge, which would change every other user of the anchor. */
export function checkShared(
  tree: DataTree,
  { match: { resolution }, step }: Selection<KeyMatch>,
): Refusal | undefined {
  const { node, missing, via, inherited } = resolution;
  const enters = missing.length > 0 || step.at === 'start' || step.at === 'end';
  const entrance = via ?? (enters && node.target ? node : undefined);
  const overrides = inherited && !enters && !step.at && !deletes(step) && step.rename === undefined;
  if (!entrance || overrides) return undefined;
  const shared = enters ? (node.target ?? node) : node;
  const symbol = spell(pathOf(shared), missing);
  const { from, to, label } = matchOf(tree, { node: shared, missing });
  return new Refusal(
    'ambiguous',
    `${nameOf(entrance)} takes this from ${nameOf(shared)} by ${entrance.target ? 'an alias' : 'a merge'}, so others may share it.`,
    {
      candidates: [{ from, to, label, amend: { symbol } }],
      advice: say`Accepting changes it for all of them. To change it here alone, give ${entrance.target ? nameOf(entrance) : 'the merged key'} a whole ${field('value')} of its own.`,
    },
  );
}

/** The first edit that leaves a key twice in one collection, or takes away an anchor that is in use. */
export function checkDraft(draft: DataDraft): Fault | undefined {
  return findRepeatedKey(draft) ?? findOrphanedAlias(draft) ?? findUnfitText(draft);
}

/** In a format that has only text, a list, a key that lies too deep, or a name or a text that it cannot spell. */
function findUnfitText({ tree: { format }, replaced, renamed, entryChanges }: DataDraft): Fault | undefined {
  const rules = formatRules[format];
  const { textDepth } = rules;
  if (!textDepth) return undefined;
  const whyUnfit = (shape: NewValue, depth: number): string | undefined => {
    if (shape.kind === 'array' || (shape.kind === 'object' && depth >= textDepth))
      return 'holds text there, and no list or object';
    const own = shape.raw === undefined ? rules.whyUnfit?.(shape) : undefined;
    return own ?? shape.children.map((child) => whyUnfit(child, depth + 1)).find(Boolean);
  };
  const written = [
    ...[...replaced].map(([{ depth }, { owner, shape }]) => ({ owner, shape, depth })),
    ...[...renamed].map(([{ depth, kind }, { owner, name }]) => ({
      owner,
      depth,
      shape: { key: name, kind, children: [] },
    })),
    ...[...entryChanges].flatMap(([{ depth }, { owner, added }]) =>
      added.flatMap(({ shapes }) => shapes.map((shape) => ({ owner, shape, depth: depth + 1 }))),
    ),
  ];
  for (const { owner, shape, depth } of written) {
    const why = whyUnfit(shape, depth);
    const advice = say`Send it another way, or as ${field('newText')} exactly as it is to be written.`;
    if (why)
      return { owner, refusal: new Refusal('unencodable', `${format.toUpperCase()} ${why}.`, { advice }) };
  }
  return undefined;
}

function findRepeatedKey(draft: DataDraft): Fault | undefined {
  const exists = (owner: number, parent: DataNode, key: string): Fault => ({
    owner,
    refusal: new Refusal('exists', `${extendPath(pathOf(parent), key)} is there already.`, {
      advice: 'Set its value, or delete it in the same transaction.',
    }),
  });
  for (const [{ parent, kind }, { owner, name }] of draft.renamed)
    if (kind !== 'element' && draft.keeps(parent!, name)) return exists(owner, parent!, name);
  for (const [{ parent, key: own }, { owner, shape }] of draft.replaced) {
    for (const { key } of shape.entries?.shapes ?? [])
      if (key !== undefined && key !== own && (draft.keeps(parent!, key) || !draft.reserve(parent!, key)))
        return exists(owner, parent!, key);
  }
  for (const [parent, { owner, added }] of draft.entryChanges) {
    for (const { key, kind } of added.flatMap(({ shapes }) => shapes))
      if (key !== undefined && kind !== 'element' && draft.keeps(parent, key))
        return exists(owner, parent, key);
  }
  return undefined;
}

function findOrphanedAlias(draft: DataDraft): Fault | undefined {
  for (const alias of draft.tree.aliases ?? []) {
    const { target } = alias;
    const owner = target && removerOf(draft, target, false);
    if (owner === undefined || removerOf(draft, alias, true) !== undefined) continue;
    const problem = `The anchor &${alias.value} on ${nameOf(target!)} is used by ${nameOf(alias)}.`;
    return {
      owner,
      refusal: new Refusal('syntax-error', problem, {
        advice: 'Change or delete its aliases in the same transaction.',
      }),
    };
  }
  return undefined;
}

/** The edit that removes a node. A new value for the node itself keeps its anchor, so counts only if `byValue`. */
function removerOf(draft: DataDraft, start: DataNode, byValue: boolean): number | undefined {
  for (let node: DataNode | undefined = start; node; node = node.parent) {
    if (draft.isRemoved(node)) return draft.entryChanges.get(node.parent!)!.owner;
    const replaced = draft.replaced.get(node);
    if (!replaced || (node === start && !byValue)) continue;
    if (byValue || !replaced.shape.raw?.includes(`&${start.anchor}`)) return replaced.owner;
  }
  return undefined;
}

/** Says when a node lies in an anchor that aliases use. */
export function sharingNotes({ aliases = [] }: DataTree): (node: DataNode) => string[] {
  const uses = new Map<DataNode | undefined, number>();
  for (const { target } of aliases) uses.set(target, (uses.get(target) ?? 0) + 1);
  return (start) => {
    let node: DataNode | undefined = start;
    while (node && !uses.has(node)) node = node.parent;
    const count = node && uses.get(node)!;
    return count
      ? [`This is in the anchor &${node!.anchor}, which ${counted(count, 'alias shares', 'aliases share')}.`]
      : [];
  };
}
