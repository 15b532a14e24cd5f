// Converts a request's JSON to a `NewValue`, and a node to the JSON of an answer.
import {
  byKey,
  kindOfScalar,
  TooDeep,
  type DataNode,
  type Scalar,
  type Shape,
} from '../../syntax/data/node.ts';
import { limits } from '../../text/limits.ts';

/** A value that is about to be written. */
export interface NewValue extends Shape {
  children: NewValue[];
  /** Its source text, when the request gave that. */
  raw?: string;
  /** `raw` was not parsed to a value, so reading the result back cannot check this part. */
  opaque?: boolean;
  /** Comment lines to go above it, each with its newline, where it gets a line of its own. */
  above?: string;
  /** How its key was written where it came from. To older YAML readers, `on` and `"on"` differ. */
  spelling?: string;
  /** In YAML, the comments between its key and its first entry. */
  lead?: string;
  /** The comment that ends its line, where it gets a line of its own. */
  comment?: string;
  /** A TOML table's own text, with its headers moved under these keys. */
  underHeader?: (keys: readonly string[]) => string;
  /** What takes the place of the whole old entry, when the request gave keys or dashes too. */
  entries?: { readonly shapes: readonly NewValue[]; readonly verbatim: string };
}

/** How many nodes a read may expand, since aliases can multiply a small file without bound. */
const MAX_EXPANDED = 200_000;
/** The values of this much text are compared in one step. */
const STEP_CHARACTERS = 50_000;

export function newValue(value: unknown, key?: string, depth = 0): NewValue {
  if (depth > limits.nesting) throw new TooDeep();
  if (typeof value !== 'object' || value === null)
    return { key, kind: kindOfScalar(value as Scalar), value: value as Scalar, children: [] };
  const children = Array.isArray(value)
    ? value.map((item) => newValue(item, undefined, depth + 1))
    : Object.entries(value).map(([name, item]) => newValue(item, name, depth + 1));
  return { key, kind: Array.isArray(value) ? 'array' : 'object', children };
}

/** A value as XML: `@name` is an attribute, `#text` is text, and an array repeats its element. */
export function asMarkup(shape: NewValue, key: string): NewValue[] {
  if (shape.kind === 'array') return shape.children.flatMap((item) => asMarkup(item, key));
  const text = shape.children.find((child) => child.key === '#text') ?? shape;
  const children = shape.children.flatMap((child) => (child === text ? [] : asMarkup(child, child.key!)));
  return [
    { key, kind: key.startsWith('@') ? 'attribute' : 'element', value: String(text.value ?? ''), children },
  ];
}

/** A request's value with its numbers and booleans as text. */
export function asText(value: unknown, depth = 0): unknown {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'object' || value === null || Array.isArray(value) || depth > limits.nesting)
    return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asText(item, depth + 1)]));
}

export function someShape(shape: NewValue, test: (shape: NewValue) => boolean): boolean {
  return test(shape) || shape.children.some((child) => someShape(child, test));
}

/** Whether `actual` is the value `wanted`. The order of keys does not count, and aliases go by name. */
export function sameValue(wanted: NewValue, actual: Shape): boolean {
  if (wanted.opaque) return true;
  if (!sameButForChildren(wanted, actual)) return false;
  if (wanted.children.length === 0) return true;
  if (sameKeys(wanted.children, actual.children)) return sameValues(wanted.children, actual.children);
  const ours = sorted(wanted);
  const theirs = sorted(actual);
  return sameKeys(ours, theirs) && sameValues(ours, theirs);
}

/** Whether each node is the value wanted of it, as `sameValue` says. */
export function* sameValuesInSteps(
  wanted: readonly NewValue[],
  nodes: readonly DataNode[],
): Generator<void, boolean> {
  if (wanted.length !== nodes.length) return false;
  let compared = 0;
  for (let i = 0; i < nodes.length; i++) {
    const shape = wanted[i]!;
    const node = nodes[i]!;
    const size = node.to - node.from;
    const byChildren =
      size > STEP_CHARACTERS &&
      !shape.opaque &&
      sameButForChildren(shape, node) &&
      sameKeys(shape.children, node.children);
    const same = byChildren
      ? yield* sameValuesInSteps(shape.children, node.children)
      : sameValue(shape, node);
    if (!same) return false;
    compared += size;
    if (compared < STEP_CHARACTERS) continue;
    compared = 0;
    yield;
  }
  return true;
}

function sameButForChildren(wanted: Shape, actual: Shape): boolean {
  if (wanted.kind !== actual.kind || wanted.children.length !== actual.children.length) return false;
  return wanted.value === actual.value || sameLayoutText(wanted, actual);
}

// These two visit every value of a file, where a closure for each would cost more than the comparison.
function sameKeys(ours: readonly Shape[], theirs: readonly Shape[]): boolean {
  for (let i = 0; i < ours.length; i++) if (ours[i]!.key !== theirs[i]!.key) return false;
  return true;
}

function sameValues(ours: readonly NewValue[], theirs: readonly Shape[]): boolean {
  for (let i = 0; i < ours.length; i++) if (!sameValue(ours[i]!, theirs[i]!)) return false;
  return true;
}

/** The blanks between an element's children are layout. */
function sameLayoutText(wanted: Shape, actual: Shape): boolean {
  const squeezed = ({ value }: Shape): string => String(value).replace(/[ \t\n]+/g, '');
  return wanted.kind === 'element' && squeezed(wanted) === squeezed(actual);
}

function sorted({ children }: Shape): Shape[] {
  return children.toSorted(({ key: a = '' }, { key: b = '' }) => (a < b ? -1 : Number(a > b)));
}

/** The maps that a YAML `<<` key brings in, the strongest first. */
export function mergedBy(node: DataNode): DataNode[] {
  const listed = node.kind === 'array' ? node.children : [node];
  return listed.map((item) => item.target ?? item).filter(({ kind }) => kind === 'object');
}

/** What a node holds, as JSON. Aliases and merges are followed; one that loops is given by name. */
export function plainValue(top: DataNode, merges: boolean): unknown {
  const open = new Set<DataNode>();
  let expanded = 0;
  const read = (node: DataNode): unknown => {
    expanded++;
    if (node.kind === 'alias') {
      const { target } = node;
      const follows = target && !open.has(target) && expanded < MAX_EXPANDED && open.size < limits.nesting;
      return follows ? read(target) : `*${node.value}`;
    }
    if (node.kind === 'element') return readElement(node);
    if (node.value !== undefined) return node.value;
    open.add(node);
    const value = node.kind === 'array' ? node.children.map(read) : readObject(node);
    open.delete(node);
    return value;
  };
  const readObject = ({ children }: DataNode): unknown => {
    const isMerge = (child: DataNode): boolean => merges && child.key === '<<' && mergedBy(child).length > 0;
    const inherited = children.filter(isMerge).flatMap((child) => [read(child)].flat().reverse());
    return Object.fromEntries([
      ...inherited.flatMap((map) => (typeof map === 'object' && map ? Object.entries(map) : [])),
      ...children.filter((child) => !isMerge(child)).map((child) => [child.key, read(child)]),
    ]);
  };
  const readElement = ({ children, value }: DataNode): unknown => {
    if (children.length === 0) return value;
    const named = [...byKey(children)].map(([key, same]) => [key, same[1] ? same.map(read) : read(same[0]!)]);
    const text = String(value).trim();
    return Object.fromEntries(text ? [...named, ['#text', text]] : named);
  };
  return read(top);
}
