// Parses only the entry of a YAML file that some changes fall in. In any doubt it gives up.
import type { ChangeSet } from '../../text/changes.ts';
import { lineStart, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import { addNode, childrenNamed, type DataNode, type Parsed } from './node.ts';
import { parseYaml } from './yaml.ts';

/** Anchors, aliases, explicit keys, directives and document marks reach beyond their entry. */
const FAR_REACHING = /(?<![\w/&*])[&*][^\s&]|^[ \t]*[?:]|^(?:---|\.\.\.|%)/m;

/** A longer entry is left to the full parse, which holds up nobody. */
const MAX_ENTRY_LENGTH = 40_000;

/** A key of a block map, with its lines up to the next entry. */
interface KeyLines extends Span {
  readonly node: DataNode;
}

/** What `text` parses to, given what `old` did and the changes between them. */
export function updateYaml(
  earlier: Parsed,
  old: string,
  text: string,
  changes: ChangeSet,
): Parsed | undefined {
  const { roots, problems, fault } = earlier;
  if (fault || problems.length > 0 || roots.length !== 1 || /^%/m.test(old)) return undefined;
  const entry = entryAround(old, roots[0]!, { from: changes[0]!.from, to: changes.at(-1)!.to });
  if (!entry) return undefined;
  const { node, from, to } = entry;
  const lines = text.slice(from, to + text.length - old.length);
  if (lines.length > MAX_ENTRY_LENGTH) return undefined;
  if (FAR_REACHING.test(lines) || FAR_REACHING.test(old.slice(from, to))) return undefined;
  if (to < old.length && !lines.endsWith('\n')) return undefined;
  const piece = parseYaml(lines);
  const [map] = piece.roots;
  const fits =
    piece.problems.length === 0 &&
    map?.kind === 'object' &&
    map.style === 'block' &&
    map.children.length > 0 &&
    lines.slice(0, map.from) === old.slice(from, node.start) &&
    // The parser lets a comment at a shallower depth lower the indent that a value's later lines need.
    lines
      .slice(0, map.to)
      .split('\n')
      .every((line) => line.slice(0, map.from).trim() === '') &&
    map.children.every(({ key }) => childrenNamed(node.parent!, key!).every((same) => same === node));
  return fits ? graft(earlier, entry, map.children, text.length - old.length) : undefined;
}

function entryAround(text: string, root: DataNode, span: Span): KeyLines | undefined {
  let entry: KeyLines | undefined;
  let to = text.length;
  for (let parent = root; parent.style === 'block';) {
    const index = countWhile(parent.children, (child) => lineStart(text, child.start) <= span.from) - 1;
    const node = parent.children[index];
    const next = parent.children[index + 1];
    if (next) to = lineStart(text, next.start);
    if (!node || span.to > to) break;
    const from = lineStart(text, node.start);
    if (node.key !== undefined && /^ *$/.test(text.slice(from, node.start))) entry = { node, from, to };
    parent = node;
  }
  return entry;
}

/** A copy of a tree, with `fresh` in place of one entry and all after it moved by `shift`. */
function graft(
  earlier: Parsed,
  entry: KeyLines,
  fresh: readonly DataNode[],
  shift: number,
): Parsed | undefined {
  const anchors = new Map<DataNode, DataNode>();
  const aliases: DataNode[] = [];
  const copy = (
    node: DataNode,
    parent: DataNode | undefined,
    place: (offset: number) => number,
  ): DataNode => {
    const placed = ({ from, to }: Span): Span => ({ from: place(from), to: place(to) });
    const twin = addNode(parent, node.kind, node.style, place(node.from), place(node.to));
    twin.key = node.key;
    twin.value = node.value;
    twin.start = place(node.start);
    twin.names = node.names?.map(placed);
    twin.head = node.head && place(node.head);
    if (node.tag) twin.tag = placed(node.tag);
    if (node.anchor) anchors.set(node, Object.assign(twin, { anchor: node.anchor }));
    if (node.target) aliases.push(Object.assign(twin, { target: anchors.get(node.target) }));
    for (const child of node.children) {
      if (child !== entry.node) copy(child, twin, place);
      else for (const one of fresh) copy(one, twin, (offset) => offset + entry.from);
    }
    if (node.style === 'block') twin.to = twin.children.at(-1)?.to ?? twin.to;
    return twin;
  };
  const root = copy(earlier.roots[0]!, undefined, (offset) => (offset < entry.to ? offset : offset + shift));
  const linked = aliases.length === earlier.aliases?.length && aliases.every(({ target }) => target);
  return linked ? { roots: [root], problems: [], aliases } : undefined;
}
