// A parse as flat batches, to pass from one thread to another. Cloning the tree itself would take the receiver
// longer than parsing, and all in one go.
import {
  addNode,
  descendants,
  type DataNode,
  type Kind,
  type Parsed,
  type Scalar,
  type Style,
} from './node.ts';

/** How many nodes the receiver makes in one step, and about how many characters their values may have. */
const BATCH = { nodes: 1000, characters: 500_000 };

/** The fields that few nodes have. `target` is a node's number. */
type Rare = Partial<Omit<DataNode, 'target'>> & { target?: number };

export interface Batch {
  /** For each node, parents first: the parent's number or -1, kind, style, from, to, start, and its one name's span. */
  readonly numbers: Int32Array;
  readonly keys: readonly (string | undefined)[];
  readonly values: readonly (Scalar | undefined)[];
  readonly rare: readonly (Rare | undefined)[];
}

/** All but the nodes, which it names by number. */
export interface Summary extends Omit<Parsed, 'roots' | 'aliases'> {
  readonly roots: readonly number[];
  readonly aliases?: readonly number[];
  /** The kinds and styles that the batches name by index. */
  readonly words: readonly string[];
}

const WIDTH = 8;

export function pack(parsed: Parsed): { summary: Summary; batches: Batch[] } {
  // An anchor on a YAML key is a node outside the tree.
  const targets = (parsed.aliases ?? []).flatMap(({ target }) => (target && !target.parent ? [target] : []));
  const nodes = descendants([...new Set([...parsed.roots, ...targets])]);
  const numbered = new Map(nodes.map((node, i) => [node, i]));
  const numberOf = (node: DataNode | undefined): number => (node && numbered.get(node)) ?? -1;
  const words: string[] = [];
  const wordOf = (word: string): number =>
    words.includes(word) ? words.indexOf(word) : words.push(word) - 1;
  const batches: Batch[] = [];
  for (const some of batched(nodes)) {
    const numbers = new Int32Array(some.length * WIDTH);
    some.forEach(({ parent, kind, style, from, to, start, names }, i) => {
      const name = names?.length === 1 ? names[0]! : { from: -1, to: -1 };
      numbers.set(
        [numberOf(parent), wordOf(kind), wordOf(style), from, to, start, name.from, name.to],
        i * WIDTH,
      );
    });
    batches.push({
      numbers,
      keys: some.map(({ key }) => key),
      values: some.map(({ value }) => value),
      rare: some.map((node) => rareFields(node, numberOf)),
    });
  }
  const summary = {
    ...parsed,
    roots: parsed.roots.map(numberOf),
    aliases: parsed.aliases?.map(numberOf),
    words,
  };
  return { summary, batches };
}

function* batched(nodes: readonly DataNode[]): Generator<DataNode[]> {
  for (let from = 0, to = 0; from < nodes.length; from = to) {
    const end = Math.min(nodes.length, from + BATCH.nodes);
    for (let characters = 0; to < end && characters < BATCH.characters; to++) {
      const { value } = nodes[to]!;
      if (typeof value === 'string') characters += value.length;
    }
    yield nodes.slice(from, to);
  }
}

const COMMON = new Set(Object.keys(addNode(undefined, 'null', 'plain', 0, 0)));

function rareFields(node: DataNode, numberOf: (node: DataNode | undefined) => number): Rare | undefined {
  let rare: Record<string, unknown> | undefined;
  for (const name in node) if (!COMMON.has(name)) (rare ??= {})[name] = node[name as keyof DataNode];
  if (node.names && node.names.length !== 1) (rare ??= {}).names = node.names;
  if (node.target) rare!.target = numberOf(node.target);
  return rare;
}

/** Makes the tree again. It yields after each batch. */
export function* unpack({ words, ...summary }: Summary, batches: Iterable<Batch>): Generator<void, Parsed> {
  const nodes: DataNode[] = [];
  const links: [alias: DataNode, target: number][] = [];
  for (const { numbers, keys, values, rare } of batches) {
    for (let i = 0; i < keys.length; i++) {
      const at = (field: number): number => numbers[i * WIDTH + field]!;
      const node = addNode(nodes[at(0)], words[at(1)] as Kind, words[at(2)] as Style, at(3), at(4));
      node.start = at(5);
      node.key = keys[i];
      node.value = values[i];
      if (at(6) >= 0) node.names = [{ from: at(6), to: at(7) }];
      const more = rare[i];
      if (more) Object.assign(node, more);
      if (more?.target !== undefined) links.push([node, more.target]);
      nodes.push(node);
    }
    yield;
  }
  for (const [alias, target] of links) alias.target = nodes[target];
  const nodeOf = (number: number): DataNode => nodes[number]!;
  return { ...summary, roots: summary.roots.map(nodeOf), aliases: summary.aliases?.map(nodeOf) };
}
