// One tree for every data format. It holds values and their offsets, and is never serialised.
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { runFor } from '../../text/turns.ts';
import type { Problem } from '../items.ts';
import type { Format } from '../language.ts';

export type DataFormat = Exclude<Format, 'code' | 'markdown' | 'csv' | 'text'>;
export type Scalar = string | number | boolean | null;
export type Kind =
  'object' | 'array' | 'string' | 'number' | 'boolean' | 'null' | 'alias' | 'element' | 'attribute';

/** How a value is written. `flow` is between brackets, and `block` is by indentation. */
export type Style =
  | 'flow'
  | 'block'
  | 'plain'
  // Each entry has lines of its own: JSON Lines, `.env`, INI and properties.
  | 'lines'
  // TOML: under a `[header]`, named only by deeper headers, named by dotted keys, and `[[headers]]`.
  | 'table'
  | 'implied'
  | 'dotted'
  | 'tables'
  | 'date'
  | 'float';

/** A value without its position in a text. */
export interface Shape {
  /** Array items have none. An XML attribute's starts with `@`. */
  key?: string;
  kind: Kind;
  /** A number that JavaScript would round is kept as its text. An element's value is its own text. */
  value?: Scalar;
  children: Shape[];
}

/** Its span is the value's source text. */
export interface DataNode extends Shape {
  from: number;
  to: number;
  /** Where its entry starts: the key, the dash, or else the value. */
  start: number;
  style: Style;
  parent: DataNode | undefined;
  /** Its position among its parent's children. */
  index: number;
  depth: number;
  children: DataNode[];
  /** Every span that spells its key: both tags of an element, or each TOML header that names it. */
  names?: Span[];
  /** The end of the value's prefix: YAML's `:` or `-` with any anchor and tag, a TOML header's keys, or XML attributes. */
  head?: number;
  anchor?: string;
  tag?: Span;
  /** What an alias stands for. */
  target?: DataNode;
  /** What lies between an element's tags, unless it closes itself. */
  inner?: Span;
}

export interface Parsed {
  /** One for each document of a YAML stream. An empty text has an empty `block` or `table` object. */
  readonly roots: readonly DataNode[];
  readonly problems: readonly Problem[];
  /** Set when the nodes cannot be trusted for an edit. */
  readonly fault?: Problem | 'too-deep' | 'too-slow' | 'too-large';
  /** With `too-slow` and `too-large`: the length of the text on which parsing gave up. */
  readonly failedLength?: number;
  /** JSON's comments and trailing commas. */
  readonly extras?: readonly Problem[];
  readonly aliases?: readonly DataNode[];
}

const STEP_NODES = 5000;

export class TooDeep extends Error {}

/** Makes a node the last child of `parent`. */
export function addNode(
  parent: DataNode | undefined,
  kind: Kind,
  style: Style,
  from: number,
  to: number,
): DataNode {
  const depth = parent ? parent.depth + 1 : 0;
  if (depth > limits.nesting) throw new TooDeep();
  const index = parent?.children.length ?? 0;
  const node: DataNode = {
    key: undefined,
    kind,
    value: undefined,
    style,
    from,
    to,
    start: from,
    parent,
    index,
    depth,
    children: [],
    names: undefined,
  };
  parent?.children.push(node);
  return node;
}

export function kindOfScalar(value: Scalar): Kind {
  return value === null ? 'null' : (typeof value as Kind);
}

export function isCollection({ kind }: Shape): boolean {
  return kind === 'object' || kind === 'array';
}

/** A number, or its text when a double cannot hold it. */
export function exactNumber(value: number, text: string): number | string {
  if (!Number.isFinite(value)) return text;
  if (Number.isSafeInteger(value) && /^[+-]?0[xob]/.test(text)) return value;
  const digits = (number: string): string => number.replace(/e.*|\D/gi, '').replace(/^0+|(?<!0)0+$/g, '');
  const short = text.length < 16 && value !== 0 && Math.abs(value) < Number.MAX_SAFE_INTEGER;
  return short || digits(text) === digits(String(value)) ? value : text;
}

/** These nodes and all below them, parents first. */
export function descendants(tops: readonly DataNode[]): DataNode[] {
  const all: DataNode[] = [];
  runFor(
    Infinity,
    visitInSteps(tops, (node) => all.push(node)),
  );
  return all;
}

/** Visits the `descendants` of some nodes, with a yield now and then. */
export function* visitInSteps(
  tops: readonly DataNode[],
  visit: (node: DataNode) => unknown,
): Generator<void, void> {
  const stack = tops.toReversed();
  for (let count = 1, node = stack.pop(); node; count++, node = stack.pop()) {
    visit(node);
    for (let i = node.children.length - 1; i >= 0; i--) stack.push(node.children[i]!);
    if (count % STEP_NODES === 0) yield;
  }
}

const keyIndexes = new WeakMap<DataNode, Map<string, DataNode[]>>();

/** The children with a key: several in XML, or where a key is repeated. */
export function childrenNamed(node: DataNode, key: string): readonly DataNode[] {
  if (node.children.length < 16) return node.children.filter((child) => child.key === key);
  let index = keyIndexes.get(node);
  if (!index) keyIndexes.set(node, (index = byKey(node.children)));
  return index.get(key) ?? [];
}

export function byKey<S extends Shape>(shapes: readonly S[]): Map<string, S[]> {
  const index = new Map<string, S[]>();
  for (const shape of shapes) if (shape.key !== undefined) addTo(index, shape.key, shape);
  return index;
}
