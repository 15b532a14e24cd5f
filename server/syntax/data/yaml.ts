import { isAlias, isMap, isPair, isScalar, isSeq, parseAllDocuments } from 'yaml';
import type { CST, Pair, ParsedNode, Scalar as YamlScalar, YAMLMap, YAMLSeq } from 'yaml';
import type { Problem } from '../items.ts';
import { addNode, byKey, exactNumber, kindOfScalar, TooDeep } from './node.ts';
import type { DataNode, Parsed, Scalar } from './node.ts';

type YamlPair = Pair<ParsedNode | null, ParsedNode | null>;

/** The library's own check for repeated keys is quadratic, so they are found here. */
const OPTIONS = { keepSourceTokens: true, uniqueKeys: false, prettyErrors: false, resolveKnownTags: false };
const INTRODUCERS = new Set(['map-value-ind', 'seq-item-ind', 'doc-start', 'anchor', 'tag']);

export function parseYaml(text: string): Parsed {
  const reader = new YamlTreeBuilder(text);
  const roots: DataNode[] = [];
  const errors: Problem[] = [];
  for (const document of parseAllDocuments(text, OPTIONS)) {
    for (const { code, pos, message } of document.errors) {
      if (code === 'RESOURCE_EXHAUSTION') throw new TooDeep();
      errors.push({ from: pos[0], to: Math.min(pos[1], text.length), message });
    }
    reader.anchors.clear();
    const root = reader.read(document.contents, undefined, [], document.range[0]);
    if (root.from < root.to) roots.push(root);
  }
  if (roots.length === 0) roots.push(addNode(undefined, 'object', 'block', text.length, text.length));
  const problems = [...errors, ...reader.problems].sort((a, b) => a.from - b.from);
  return { roots, problems, aliases: reader.aliases, fault: errors[0] };
}

class YamlTreeBuilder {
  readonly anchors = new Map<string, DataNode>();
  readonly aliases: DataNode[] = [];
  readonly problems: Problem[] = [];

  constructor(private readonly text: string) {}

  /** `lead` holds the tokens before the value. A value with no text stands at their end, or else at `at`. */
  read(
    value: ParsedNode | null,
    parent: DataNode | undefined,
    lead: readonly CST.SourceToken[],
    at: number,
  ): DataNode {
    const last = lead.findLast(({ type }) => INTRODUCERS.has(type));
    const head = last && last.offset + last.source.length;
    const empty = !value || (isScalar(value) && value.range[0] === value.range[1]);
    const from = empty ? (head ?? at) : value.range[0];
    const to = empty ? from : value.range[1];
    const node = addNode(parent, 'null', 'plain', from, to);
    node.head = head;
    node.value = null;
    const tag = lead.find(({ type }) => type === 'tag');
    if (tag) node.tag = { from: tag.offset, to: tag.offset + tag.source.length };
    if (isAlias(value)) this.readAlias(value.source, node);
    else if (value?.anchor) this.anchors.set((node.anchor = value.anchor), node);
    if (isScalar(value)) this.readScalar(value, node);
    else if (isMap(value) || isSeq(value)) this.readCollection(value, node);
    return node;
  }

  private readAlias(name: string, node: DataNode): void {
    node.kind = 'alias';
    node.value = name;
    node.target = this.anchors.get(name);
    this.aliases.push(node);
    if (!node.target) this.problems.push({ from: node.from, to: node.to, message: `No anchor &${name}` });
  }

  private readScalar({ value, source, type }: YamlScalar, node: DataNode): void {
    const plain = value === null || ['string', 'number', 'boolean'].includes(typeof value);
    const scalar = plain ? (value as Scalar) : (source ?? '');
    node.kind = kindOfScalar(scalar);
    node.value = typeof scalar === 'number' ? exactNumber(scalar, source ?? '') : scalar;
    if (type !== 'BLOCK_LITERAL' && type !== 'BLOCK_FOLDED') return;
    node.style = 'block';
    // Blank lines at the end belong to the value only under the `+` indicator.
    const written = this.text.slice(node.from, node.to);
    const kept = /^.\d?\+/.test(written);
    let end = kept ? written.length - Number(written.endsWith('\n')) : written.trimEnd().length;
    while (end < written.length && written[end] !== '\n') end++;
    node.to = node.from + end;
  }

  private readCollection(value: YAMLMap | YAMLSeq, node: DataNode): void {
    node.kind = isMap(value) ? 'object' : 'array';
    node.value = undefined;
    // The `a: 1` of `[a: 1]` is a map with no brackets.
    const flowStyle = value.srcToken ? 'flow' : 'implied';
    node.style = value.flow ? flowStyle : 'block';
    const tokens = (value.srcToken as CST.FlowCollection | undefined)?.items ?? [];
    const leads = tokens.filter(
      (item) => value.flow || item.value || item.start.some(({ type }) => type === 'seq-item-ind'),
    );
    value.items.forEach((item, i) => {
      if (isPair(item)) return this.readEntry(item as YamlPair, node);
      const lead = leads[i]?.start ?? [];
      const child = this.read(item as ParsedNode, node, lead, node.from);
      child.start = lead.find(({ type }) => INTRODUCERS.has(type))?.offset ?? child.from;
    });
    if (node.style !== 'flow' && node.children.length > 0) {
      node.from = node.start = node.children[0]!.start;
      node.to = node.children.at(-1)!.to;
    }
    if (node.kind === 'object') this.findRepeats(node);
  }

  private readEntry({ key, value, srcToken }: YamlPair, parent: DataNode): void {
    const [from, to] = key?.range ?? [parent.from, parent.from];
    // A key may carry an anchor that a later alias needs.
    if (key && !isAlias(key) && key.anchor) this.read(key, undefined, [], from);
    const node = this.read(value, parent, srcToken?.sep ?? [], to);
    node.key = isScalar(key) ? (key.source ?? String(key.value)) : this.text.slice(from, to);
    node.names = [{ from, to }];
    const opener = srcToken?.start.find(({ type }) => type === 'explicit-key-ind' || INTRODUCERS.has(type));
    node.start = opener?.offset ?? from;
  }

  private findRepeats({ children }: DataNode): void {
    if (children.length < 2) return;
    for (const [key, same] of byKey(children)) {
      if (same.length === 1 || key === '<<') continue;
      // `1` and `"1"` are two keys.
      const spellings = new Set<string>();
      for (const { from, to } of same.map(({ names }) => names![0]!)) {
        const spelling = /^(?:[\d.+~-]|(?:true|false|null)$)/i.test(key) ? this.text.slice(from, to) : key;
        if (spellings.has(spelling)) this.problems.push({ from, to, message: `The key ${key} is repeated` });
        spellings.add(spelling);
      }
    }
  }
}
