// What the captures of an outline query mean. docs/languages.md lists them.
import type { Node, QueryMatch } from 'web-tree-sitter';
import type { Span } from '../../text/lines.ts';
import type { OutlineRules } from './rules.ts';

const NAME_WIDTH = 200;

/** A region in which `@global` patterns do not count. */
export interface Local extends Span {
  readonly local: true;
}

/** One match of a declaration's pattern. Its span is that of its node, or of its part in a list. */
export interface Captured extends Span {
  readonly local: false;
  readonly node: Node;
  readonly pattern: number;
  readonly kind: string;
  readonly global: boolean;
  readonly name: string;
  /** Where the name is written. Of the patterns that match one name, the outermost and first counts. */
  readonly nameAt: number;
  /** The type that this adds members to. */
  readonly extends?: string;
  readonly qualifier?: string;
  /** The one declarator that is meant, among several in `node`. */
  readonly part?: Node;
  readonly nodes: Readonly<Partial<Record<'open' | 'close' | 'body' | 'docstring', Node>>>;
}

export function spanOf(node: Node): Span {
  return { from: node.startIndex, to: node.endIndex };
}

/** A test or a group of tests. Its name is a title, in which any character may stand. */
export function isTest({ kind }: { readonly kind: string }): boolean {
  return kind === 'test' || kind === 'suite';
}

export function interpret(
  text: string,
  rules: OutlineRules,
  match: QueryMatch,
): Captured | Local | undefined {
  const nodes: Record<string, Node | undefined> = {};
  const names: Span[] = [];
  let role = '';
  for (const { name, node } of match.captures) {
    nodes[name] = node;
    if (name === 'name') names.push(spanOf(node));
    else if (name.includes('.')) role = name;
  }
  if (nodes.local) return { from: nodes.local.startIndex, to: nodes.local.endIndex, local: true };

  const node = nodes[role]!;
  const declared = nodes.declarator && followDeclarator(rules, nodes.declarator);
  if (declared) names.push(declared.name);
  if (nodes['after-name']) names.push({ from: node.startIndex, to: nodes['after-name'].startIndex });
  const [scope, kind] = role.split('.') as [string, string];
  const name = names
    .map((span) => (isTest({ kind }) ? title(text, span) : spell(text, rules, span)))
    .join(' ')
    .replace(/^~ /, '~');
  if (!name) return undefined;

  const part = nodes.part && isListed(text, nodes.part) ? nodes.part : undefined;
  return {
    from: (part ?? node).startIndex,
    to: (part ?? bodyAfter(rules, node) ?? node).endIndex,
    local: false,
    node,
    pattern: match.patternIndex,
    kind: declared?.callable && kind !== 'type' ? 'function' : kind,
    global: scope === 'global',
    name: nodes.owner ? `${typeName(spell(text, rules, spanOf(nodes.owner)))}.${name}` : name,
    nameAt: names[0]!.from,
    extends: nodes.extends && typeName(spell(text, rules, spanOf(nodes.extends))),
    qualifier: nodes.qualifier && spell(text, rules, spanOf(nodes.qualifier)),
    part,
    nodes,
  };
}

/** The body that stands beside a signature, and not inside its node. */
export function bodyAfter({ bodies, comments }: OutlineRules, signature: Node): Node | undefined {
  if (bodies.isEmpty) return undefined;
  let next = signature.nextSibling;
  while (next && comments.has(next.type)) next = next.nextSibling;
  return next && bodies.has(next.type) ? next : undefined;
}

/** Whether a comma stands beside a declarator, comments aside. */
function isListed(text: string, part: Node): boolean {
  // Asking the tree for a sibling is slow, and the usual lone declarator shows in the text.
  if (text[part.endIndex] === ';' && /\w $/.test(text.slice(part.startIndex - 2, part.startIndex)))
    return false;
  return (['nextSibling', 'previousSibling'] as const).some((side) => {
    let node = part[side];
    while (node?.isExtra) node = node[side];
    return node?.type === ',';
  });
}

function spell(text: string, rules: OutlineRules, { from, to }: Span): string {
  const written = text.slice(from, Math.min(to, from + NAME_WIDTH));
  if (/^\w*$/.test(written)) return written;
  const spaced = written.replace(/\s+/g, ' ').trim();
  return rules.separator ? spaced : plainName(rules, spaced);
}

/** A test's title on one line, without its quotes and the backslashes that they needed. */
function title(text: string, { from, to }: Span): string {
  const written = text.slice(from, to).replace(/\s+/g, ' ');
  return /^["'`]/.test(written)
    ? written
        .slice(1, -1)
        .replace(/\\(["'`\\])/g, '$1')
        .trim()
    : written;
}

/** A name without its quotes or type arguments. */
function plainName(rules: OutlineRules, written: string): string {
  if (/^(["']).*\1$/.test(written)) return written.slice(1, -1);
  if (rules.verbatimName?.test(written)) return written;
  return withoutTypeArguments(written);
}

export function withoutTypeArguments(written: string): string {
  let name = written;
  for (let before = ''; name !== before;) {
    before = name;
    name = name.replace(/(?<=\w) ?<[^<>]*>/g, '');
  }
  return name;
}

/** `Tree` from `*Tree[T]` or `&'a mut crate::Tree`. */
function typeName(written: string): string {
  return /([\p{L}\p{N}_.]+)(?:\[.*\])?$/u.exec(written)?.[1] ?? written;
}

/** C buries a name under pointers, arrays and parameter lists: `*(*name)(int)`. */
function followDeclarator(rules: OutlineRules, declarator: Node): { name: Span; callable: boolean } {
  let node = declarator;
  let callable = false;
  while (rules.declarators.has(node.type)) {
    const inner =
      node.childForFieldName('declarator') ??
      node.namedChildren.find((child) => child && rules.declaratorContents.has(child.type));
    if (!inner) break;
    callable =
      rules.functionDeclarators.has(node.type) || (callable && rules.groupingDeclarators.has(node.type));
    node = inner;
  }
  // A conversion operator keeps its parameters inside its name.
  const parameters = rules.conversions.has(node.type) ? node.childForFieldName('declarator') : undefined;
  return { name: { from: node.startIndex, to: parameters?.startIndex ?? node.endIndex }, callable };
}
