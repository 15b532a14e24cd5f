// What a transaction does to one tree, gathered before any text is written, so that its edits combine.
import { childrenNamed, isCollection, type DataNode, type Kind } from '../../syntax/data/node.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import type { MovedComments } from './comments.ts';
import { sameValue, type NewValue } from './values.ts';

/** New entries of a collection. Here and below, an `owner` is the index of the edit that asked. */
export interface Addition {
  /** The index of the child that they go before. */
  readonly beforeIndex: number;
  readonly shapes: readonly NewValue[];
  /** Their source text, keys included, when the request gave that. */
  readonly verbatim?: string;
}

export type Entries = Omit<Addition, 'beforeIndex'>;

/** What a draft must know of its format. */
export interface NodeRules {
  /** Whether a collection has no single span of text, as a TOML table under headers or in dotted keys. */
  isSpread?(node: DataNode): boolean;
  /** Whether some parsers take a scalar's text for another value. Setting it to its own value rewrites it. */
  mayBeMisread?(text: string, node: DataNode): boolean;
}

/** The entries added to and removed from one collection. */
export interface EntryChanges {
  readonly owner: number;
  readonly added: Addition[];
  readonly removed: Set<DataNode>;
}

/** New documents of a stream. */
interface AddedDocuments extends Entries {
  readonly owner: number;
  readonly beside: DataNode;
  readonly after: boolean;
}

export class DataDraft {
  readonly addedDocuments: AddedDocuments[] = [];
  /** Each with its owner. */
  readonly removedDocuments = new Map<DataNode, number>();
  readonly replaced = new Map<DataNode, { owner: number; shape: NewValue }>();
  readonly renamed = new Map<DataNode, { owner: number; name: string }>();
  readonly entryChanges = new Map<DataNode, EntryChanges>();
  /** Parents made for missing keys. Later edits may add to them. */
  private readonly made = new Set<NewValue>();
  /** The keys that are new in each collection, existing or new. */
  private readonly newKeys = new Map<DataNode | NewValue, Map<string, NewValue | undefined>>();
  /** The edit that is being drafted. */
  owner = 0;

  constructor(
    readonly tree: DataTree,
    private readonly rules: NodeRules,
    /** The comments of what moves, by owner. */
    readonly movedComments: Map<number, MovedComments>,
  ) {}

  replace(node: DataNode, shape: NewValue): void {
    this.replaced.set(node, { owner: this.owner, shape });
  }

  rename(node: DataNode, name: string): void {
    this.renamed.set(node, { owner: this.owner, name });
  }

  remove(node: DataNode): void {
    this.entryChangesOf(node.parent!).removed.add(node);
  }

  add(parent: DataNode, addition: Addition): void {
    this.entryChangesOf(parent).added.push(addition);
  }

  isRemoved(node: DataNode): boolean {
    return this.entryChanges.get(node.parent!)?.removed.has(node) ?? false;
  }

  /** Whether a collection has this key, and still will after the edits. */
  keeps(parent: DataNode, key: string): boolean {
    return childrenNamed(parent, key).some((node) => !this.isRemoved(node) && !this.renamed.has(node));
  }

  /** Takes a key for a new entry. False when another edit has taken it. */
  reserve(parent: DataNode | NewValue, key: string, shape?: NewValue): boolean {
    const keys = this.newKeys.get(parent) ?? new Map<string, NewValue | undefined>();
    if (keys.has(key)) return false;
    this.newKeys.set(parent, keys.set(key, shape));
    return true;
  }

  /** The new collection at `keys` below a node, made as by `mkdir -p`. Nothing, if an edit set a value there. */
  make(node: DataNode, keys: readonly string[], kind: Kind): DataNode | NewValue | undefined {
    const between = node.kind === 'element' ? 'element' : 'object';
    const kindAt = (depth: number): Kind => (depth === keys.length ? kind : between);
    const fresh = (depth: number): NewValue => {
      const value = between === 'element' ? '' : undefined;
      const shape = { key: keys[depth - 1], kind: kindAt(depth), value, children: [] };
      this.made.add(shape);
      return shape;
    };
    if (node.kind === 'null' && !this.replaced.has(node)) this.replace(node, fresh(0));
    let container: DataNode | NewValue = node.kind === 'null' ? this.replaced.get(node)!.shape : node;
    if (container.kind !== kindAt(0)) return undefined;
    for (const [i, key] of keys.entries()) {
      const known: NewValue | undefined = this.newKeys.get(container)?.get(key);
      const child: NewValue = known ?? fresh(i + 1);
      if (!this.made.has(child) || child.kind !== kindAt(i + 1)) return undefined;
      if (!known && !this.reserve(container, key, child)) return undefined;
      if (!known) this.append(container, [child]);
      container = child;
    }
    return container;
  }

  append(container: DataNode | NewValue, shapes: readonly NewValue[]): void {
    if ('from' in container) this.add(container, { beforeIndex: container.children.length, shapes });
    else for (const shape of shapes) container.children.push(shape);
  }

  /** Gives a node a value. Whatever the old and the new value share keeps its text and its comments. */
  set(node: DataNode, shape: NewValue): void {
    if (shape.raw !== undefined) return this.replace(node, shape);
    const spread = this.rules.isSpread?.(node) ?? false;
    if (
      node.kind === shape.kind &&
      isCollection(node) &&
      !shape.underHeader &&
      this.canUpdate(node, shape, spread)
    ) {
      if (node.kind === 'array') this.updateItems(node, shape);
      else this.updateKeys(node, shape);
    } else if (spread && node.parent) {
      this.remove(node);
      this.add(node.parent, { beforeIndex: node.index, shapes: [{ ...shape, key: node.key }] });
    } else if (!sameValue(shape, node) || this.rules.mayBeMisread?.(this.tree.text, node))
      this.replace(node, shape);
  }

  /** `read` gives a huge number as a string. Sent back inside its collection, it is still that number. */
  private update(node: DataNode, shape: NewValue): void {
    if (node.kind !== 'number' || node.value !== shape.value) this.set(node, shape);
  }

  /** Whether a collection can be changed entry by entry, and need not be written anew. */
  private canUpdate(node: DataNode, { children }: NewValue, spread: boolean): boolean {
    if (node.style === 'tables')
      return children.length > 0 && children.every(({ kind }) => kind === 'object');
    if (spread) return children.length > 0 || node.style === 'table';
    if (children.length === 0 || node.children.length === 0 || node.style === 'implied') return false;
    if (node.kind === 'array') return true;
    // Keys in a new order are written anew. Integer keys are ignored, as JavaScript objects sort them.
    const named = children.filter(({ key }) => !/^\d+$/.test(key!));
    const indexes = named.flatMap(({ key }) => childrenNamed(node, key!).map(({ index }) => index));
    return indexes.every((index, i) => i === 0 || indexes[i - 1]! < index);
  }

  private updateKeys(node: DataNode, { children }: NewValue): void {
    const keys = new Set(children.map(({ key }) => key));
    let beforeIndex = 0;
    for (const shape of children) {
      const old = childrenNamed(node, shape.key!).at(-1);
      if (old) this.update(old, shape);
      else this.add(node, { beforeIndex, shapes: [shape] });
      if (old) beforeIndex = old.index + 1;
    }
    for (const old of node.children)
      if (!keys.has(old.key) || childrenNamed(node, old.key!).at(-1) !== old) this.remove(old);
  }

  private updateItems(node: DataNode, { children: items }: NewValue): void {
    const olds = node.children;
    const shorter = Math.min(olds.length, items.length);
    let front = 0;
    while (front < shorter && sameValue(items[front]!, olds[front]!)) front++;
    let back = 0;
    while (front + back < shorter && sameValue(items.at(-1 - back)!, olds.at(-1 - back)!)) back++;
    const paired = shorter - back;
    for (let i = front; i < paired; i++) this.update(olds[i]!, items[i]!);
    for (const old of olds.slice(paired, olds.length - back)) this.remove(old);
    const shapes = items.slice(paired, items.length - back);
    if (shapes.length > 0) this.add(node, { beforeIndex: paired, shapes });
  }

  private entryChangesOf(parent: DataNode): EntryChanges {
    let entryChanges = this.entryChanges.get(parent);
    if (!entryChanges)
      this.entryChanges.set(parent, (entryChanges = { owner: this.owner, added: [], removed: new Set() }));
    return entryChanges;
  }

  /** The value that each document should have afterwards. */
  outcome(): NewValue[] {
    const touched = new Set<DataNode>();
    for (const changed of [this.replaced, this.renamed, this.entryChanges])
      for (let node of changed.keys() as Iterable<DataNode | undefined>)
        for (; node && !touched.has(node); node = node.parent) touched.add(node);
    const childrenAfter = (node: DataNode): NewValue[] => {
      const children: NewValue[] = [];
      // On a list of 200,000 records, `flatMap` would take ten times as long.
      for (const entry of arrange(node.children, this.entryChanges.get(node))) {
        if (!('beforeIndex' in entry) && !touched.has(entry)) children.push(entry);
        else for (const shape of 'beforeIndex' in entry ? entry.shapes : after(entry)) children.push(shape);
      }
      return children;
    };
    const after = (node: DataNode): NewValue[] => {
      if (!touched.has(node)) return [node];
      const key = this.renamed.get(node)?.name ?? node.key;
      const shape = this.replaced.get(node)?.shape;
      // Text set on an element keeps its attributes.
      const content = shape && node.kind === 'element' && shape.kind !== 'element' && !shape.opaque;
      if (shape?.entries) return [...shape.entries.shapes];
      if (shape && !content)
        return [{ ...shape, key: shape.kind === 'element' && shape.raw ? shape.key : key }];
      const children = childrenAfter(node);
      // A TOML table with no header of its own exists only through its entries.
      const vanishes = children.length === 0 && ['dotted', 'implied', 'tables'].includes(node.style);
      return vanishes ? [] : [{ key, kind: node.kind, value: (shape ?? node).value, children }];
    };
    const added = (root: DataNode, side: boolean): NewValue[] =>
      this.addedDocuments.flatMap((it) => (it.beside === root && it.after === side ? it.shapes : []));
    return this.tree.roots.flatMap((root) => [
      ...added(root, false),
      ...(this.removedDocuments.has(root) ? [] : after(root)),
      ...added(root, true),
    ]);
  }
}

/** A collection's entries afterwards, in order. */
export function arrange(children: readonly DataNode[], entryChanges?: EntryChanges): (DataNode | Addition)[] {
  if (!entryChanges) return [...children];
  const added = entryChanges.added.toSorted((a, b) => a.beforeIndex - b.beforeIndex);
  const entries: (DataNode | Addition)[] = [];
  let next = 0;
  for (const [i, child] of children.entries()) {
    while (next < added.length && added[next]!.beforeIndex <= i) entries.push(added[next++]!);
    if (!entryChanges.removed.has(child)) entries.push(child);
  }
  return entries.concat(added.slice(next));
}

/** The additions that follow each entry that stays. Those before all of them are under `undefined`. */
export function additionsAfter(
  children: readonly DataNode[],
  entryChanges: EntryChanges,
): Map<DataNode | undefined, Addition[]> {
  let run: Addition[] = [];
  const runs = new Map<DataNode | undefined, Addition[]>([[undefined, run]]);
  for (const entry of arrange(children, entryChanges)) {
    if ('beforeIndex' in entry) run.push(entry);
    else runs.set(entry, (run = []));
  }
  return runs;
}
