// What a transaction does to one tree, gathered before any text is written, so that its edits combine.
import { childrenNamed, isCollection, type DataNode, type Kind } from '../../syntax/data/node.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import type { Remarks } from './comments.ts';
import { sameValue, type Fresh } from './values.ts';

/** New entries of a collection. Here and below, an `owner` is the index of the pick that asked. */
export interface Addition {
  /** The index of the child that they go before. */
  readonly gap: number;
  readonly shapes: readonly Fresh[];
  /** Their source text, keys included, when the request gave that. */
  readonly verbatim?: string;
}

/** What comes and goes in one collection. */
export interface Turnover {
  readonly owner: number;
  readonly added: Addition[];
  readonly removed: Set<DataNode>;
}

export class DataDraft {
  readonly replaced = new Map<DataNode, { owner: number; shape: Fresh }>();
  readonly renamed = new Map<DataNode, { owner: number; name: string }>();
  readonly turnovers = new Map<DataNode, Turnover>();
  /** Parents made for missing keys. Later edits may add to them. */
  private readonly made = new Set<Fresh>();
  /** The keys that are new in each collection, be it old or made. */
  private readonly newKeys = new Map<DataNode | Fresh, Map<string, Fresh | undefined>>();
  owner = 0;

  constructor(
    readonly tree: DataTree,
    /** The comments of what moves, by owner. */
    readonly remarks: Map<number, Remarks>,
  ) {}

  replace(node: DataNode, shape: Fresh): void {
    this.replaced.set(node, { owner: this.owner, shape });
  }

  rename(node: DataNode, name: string): void {
    this.renamed.set(node, { owner: this.owner, name });
  }

  remove(node: DataNode): void {
    this.turnoverOf(node.parent!).removed.add(node);
  }

  add(parent: DataNode, addition: Addition): void {
    this.turnoverOf(parent).added.push(addition);
  }

  isRemoved(node: DataNode): boolean {
    return this.turnovers.get(node.parent!)?.removed.has(node) ?? false;
  }

  /** Whether a collection has a key that no edit takes away. */
  keeps(parent: DataNode, key: string): boolean {
    return childrenNamed(parent, key).some((node) => !this.isRemoved(node) && !this.renamed.has(node));
  }

  /** Takes a key for a new entry. False when another edit has taken it. */
  reserve(parent: DataNode | Fresh, key: string, shape?: Fresh): boolean {
    const keys = this.newKeys.get(parent) ?? new Map<string, Fresh | undefined>();
    if (keys.has(key)) return false;
    this.newKeys.set(parent, keys.set(key, shape));
    return true;
  }

  /** The new collection at `keys` below a node, made on first asking. Nothing, if an edit set a value there. */
  make(node: DataNode, keys: readonly string[], kind: Kind): DataNode | Fresh | undefined {
    const between = node.kind === 'element' ? 'element' : 'object';
    const kindAt = (depth: number): Kind => (depth === keys.length ? kind : between);
    const fresh = (depth: number): Fresh => {
      const value = between === 'element' ? '' : undefined;
      const shape = { key: keys[depth - 1], kind: kindAt(depth), value, children: [] };
      this.made.add(shape);
      return shape;
    };
    if (node.kind === 'null' && !this.replaced.has(node)) this.replace(node, fresh(0));
    let holder: DataNode | Fresh = node.kind === 'null' ? this.replaced.get(node)!.shape : node;
    if (holder.kind !== kindAt(0)) return undefined;
    for (const [i, key] of keys.entries()) {
      const known: Fresh | undefined = this.newKeys.get(holder)?.get(key);
      const child: Fresh = known ?? fresh(i + 1);
      if (!this.made.has(child) || child.kind !== kindAt(i + 1)) return undefined;
      if (!known && !this.reserve(holder, key, child)) return undefined;
      if (!known) this.append(holder, [child]);
      holder = child;
    }
    return holder;
  }

  append(holder: DataNode | Fresh, shapes: readonly Fresh[]): void {
    if ('from' in holder) this.add(holder, { gap: holder.children.length, shapes });
    else for (const shape of shapes) holder.children.push(shape);
  }

  /** Gives a node a value. Whatever the old and the new value share keeps its text and its comments. */
  set(node: DataNode, shape: Fresh): void {
    if (shape.raw !== undefined) return this.replace(node, shape);
    const spread = this.tree.format === 'toml' && isCollection(node) && node.style !== 'flow';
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
      this.add(node.parent, { gap: node.index, shapes: [{ ...shape, key: node.key }] });
    } else if (!sameValue(shape, node) || this.isBareWord(node)) this.replace(node, shape);
  }

  /** `read` gives a huge number as a string. Sent back inside its collection, it is still that number. */
  private update(node: DataNode, shape: Fresh): void {
    if (node.kind !== 'number' || node.value !== shape.value) this.set(node, shape);
  }

  /** An unquoted YAML string may be a boolean to older readers, so it is written again. */
  private isBareWord({ kind, from, to, value }: DataNode): boolean {
    return this.tree.format === 'yaml' && kind === 'string' && this.tree.text.slice(from, to) === value;
  }

  private canUpdate(node: DataNode, { children }: Fresh, spread: boolean): boolean {
    if (node.style === 'tables')
      return children.length > 0 && children.every(({ kind }) => kind === 'object');
    if (spread) return children.length > 0 || node.style === 'table';
    if (children.length === 0 || node.children.length === 0 || node.style === 'implied') return false;
    if (node.kind === 'array') return true;
    // Keys in a new order are written anew. JavaScript reorders keys that are numbers, so those say nothing.
    const named = children.filter(({ key }) => !/^\d+$/.test(key!));
    const places = named.flatMap(({ key }) => childrenNamed(node, key!).map(({ index }) => index));
    return places.every((index, i) => i === 0 || places[i - 1]! < index);
  }

  private updateKeys(node: DataNode, { children }: Fresh): void {
    const keys = new Set(children.map(({ key }) => key));
    let gap = 0;
    for (const shape of children) {
      const old = childrenNamed(node, shape.key!).at(-1);
      if (old) this.update(old, shape);
      else this.add(node, { gap, shapes: [shape] });
      if (old) gap = old.index + 1;
    }
    for (const old of node.children)
      if (!keys.has(old.key) || childrenNamed(node, old.key!).at(-1) !== old) this.remove(old);
  }

  private updateItems(node: DataNode, { children: items }: Fresh): void {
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
    if (shapes.length > 0) this.add(node, { gap: paired, shapes });
  }

  private turnoverOf(parent: DataNode): Turnover {
    let turnover = this.turnovers.get(parent);
    if (!turnover)
      this.turnovers.set(parent, (turnover = { owner: this.owner, added: [], removed: new Set() }));
    return turnover;
  }

  /** The value that each document should have afterwards. */
  outcome(): Fresh[] {
    const touched = new Set<DataNode>();
    for (const changed of [this.replaced, this.renamed, this.turnovers])
      for (let node of changed.keys() as Iterable<DataNode | undefined>)
        for (; node && !touched.has(node); node = node.parent) touched.add(node);
    const after = (node: DataNode): Fresh[] => {
      if (!touched.has(node)) return [node];
      const key = this.renamed.get(node)?.name ?? node.key;
      const shape = this.replaced.get(node)?.shape;
      // Text set on an element leaves its attributes be.
      const content = shape && node.kind === 'element' && shape.kind !== 'element' && !shape.opaque;
      if (shape?.entries) return [...shape.entries.shapes];
      if (shape && !content)
        return [{ ...shape, key: shape.kind === 'element' && shape.raw ? shape.key : key }];
      const children = arrange(node.children, this.turnovers.get(node)).flatMap((entry) =>
        'gap' in entry ? entry.shapes : after(entry),
      );
      // TOML has no text for these but that of what they hold.
      const vanishes = children.length === 0 && ['dotted', 'implied', 'tables'].includes(node.style);
      return vanishes ? [] : [{ key, kind: node.kind, value: (shape ?? node).value, children }];
    };
    return this.tree.roots.flatMap(after);
  }
}

/** A collection's entries afterwards, in order. */
export function arrange(children: readonly DataNode[], turnover?: Turnover): (DataNode | Addition)[] {
  if (!turnover) return [...children];
  const added = turnover.added.toSorted((a, b) => a.gap - b.gap);
  const entries: (DataNode | Addition)[] = [];
  let next = 0;
  for (const [i, child] of children.entries()) {
    while (next < added.length && added[next]!.gap <= i) entries.push(added[next++]!);
    if (!turnover.removed.has(child)) entries.push(child);
  }
  return entries.concat(added.slice(next));
}

/** The additions that follow each entry that stays. Those before all of them are under `undefined`. */
export function runsOf(
  children: readonly DataNode[],
  turnover: Turnover,
): Map<DataNode | undefined, Addition[]> {
  let run: Addition[] = [];
  const runs = new Map<DataNode | undefined, Addition[]>([[undefined, run]]);
  for (const entry of arrange(children, turnover)) {
    if ('gap' in entry) run.push(entry);
    else runs.set(entry, (run = []));
  }
  return runs;
}
