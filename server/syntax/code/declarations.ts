// The declarations of a source: all of them, or only those around one place.
import type { Node, Tree } from 'web-tree-sitter';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import type { Analysis, Source } from '../source.ts';
import { interpret, type Captured, type Local } from './captures.ts';
import { bodyOf, statementOf, type Body } from './extent.ts';
import { outlineRulesOf, type OutlineRules } from './rules.ts';

/** Plain data, which outlives the tree that it came from. */
export interface Declaration extends Span {
  readonly name: string;
  readonly kind: string;
  readonly nameAt: number;
  readonly parent?: Declaration;
  /** The type whose members it holds, for an `impl` block or an extension. */
  readonly extends?: string;
  /** The whole statement, when the declaration is one of its list: `const a = 1, b = 2`. */
  readonly statement?: Span;
  /** Every name that its span declares, when one destructuring binds several: `a, b = pair`. */
  readonly boundNames?: readonly string[];
  readonly body?: Body;
}

type Found = Captured | Local;

/** Kinds, as the captures `@definition.KIND` name them in every language. */
const HOLDS_METHODS = new Set([
  'class',
  'struct',
  'interface',
  'trait',
  'impl',
  'extension',
  'enum',
  'object',
]);
const AS_MEMBER = new Map([
  ['function', 'method'],
  ['variable', 'field'],
]);

const everything: Analysis<readonly Declaration[]> = {
  compute(source) {
    const rules = source.tree && outlineRulesOf(source);
    return rules
      ? assemble(source.text, rules, search(source.text, rules, source.tree.rootNode, limits.nesting))
      : [];
  },
};

/** Every declaration, each before those inside it. */
export function allDeclarations(source: Source): readonly Declaration[] {
  return source.get(everything);
}

/** The declarations that touch a span. It costs only that part of the tree. */
export function declarationsIn(source: Source, { from, to }: Span): Declaration[] {
  const { text, tree, lines } = source;
  const rules = tree && outlineRulesOf(source);
  if (!rules) return [];
  const [first, last] = lines.covering({ from, to });
  const matches = rules.query.matches(tree.rootNode, {
    maxStartDepth: limits.nesting,
    startPosition: { row: first - 1, column: 0 },
    endPosition: { row: last, column: 0 },
  });
  return assemble(
    text,
    rules,
    matches.flatMap((match) => interpret(text, rules, match) ?? []),
  );
}

/** The declarations that hold the character at an offset, outermost first. It costs only their depth. */
export function declarationsAt(source: Source, offset: number): Declaration[] {
  const { text, tree } = source;
  const rules = tree && outlineRulesOf(source);
  if (!rules) return [];
  const found = nodesAround(tree, rules, offset).flatMap((node) =>
    foundAt(text, rules, node).filter(
      (one) =>
        (one.from <= offset && offset < one.to) || (!one.local && !one.part && one.node.id === node.id),
    ),
  );
  return assemble(text, rules, found).filter(({ from, to }) => from <= offset && offset < to);
}

/** The names that lead to a declaration, as a target spells them. */
export function pathOf(declaration: Declaration): string[] {
  const names = [declaration.name];
  for (let up = declaration.parent; up; up = up.parent) names.unshift(up.extends ?? up.name);
  return names;
}

export function spellPath(source: Source, declaration: Declaration): string {
  const separator = outlineRulesOf(source)?.separator;
  return pathOf(declaration).join(separator ? ` ${separator} ` : '.');
}

function nodesAround(tree: Tree, rules: OutlineRules, offset: number): Node[] {
  const leaf = tree.rootNode.descendantForIndex(offset, offset + 1)!;
  const nodes = new Map<number, Node>();
  for (let node: Node | null = tree.rootNode; node && nodes.size < limits.nesting;) {
    nodes.set(node.id, node);
    // From the word `export` or an attribute, the declaration lies ahead and not above.
    for (let inner: Node | null = node; inner && rules.wrappers.has(inner.type);) {
      inner = inner.lastNamedChild;
      if (inner) nodes.set(inner.id, inner);
    }
    for (
      let next: Node | null = node;
      next && (rules.attributes.has(next.type) || (next !== node && next.isExtra));
    ) {
      next = next.nextSibling;
      if (next) nodes.set(next.id, next);
    }
    node = node.id === leaf.id ? null : node.childWithDescendant(leaf);
  }
  return [...nodes.values()];
}

const searched = new WeakMap<Tree, Map<number, Found[]>>();

function foundAt(text: string, rules: OutlineRules, node: Node): Found[] {
  let byNode = searched.get(node.tree);
  if (!byNode) {
    byNode = new Map();
    searched.set(node.tree, byNode);
  }
  if (!byNode.has(node.id)) byNode.set(node.id, search(text, rules, node, 0));
  return byNode.get(node.id)!;
}

function search(text: string, rules: OutlineRules, node: Node, maxStartDepth: number): Found[] {
  return rules.query.matches(node, { maxStartDepth }).flatMap((match) => interpret(text, rules, match) ?? []);
}

/** Nests what was found, and leaves out local variables and second matches of one name. */
function assemble(text: string, rules: OutlineRules, found: readonly Found[]): Declaration[] {
  const kept = dropLocals(found);
  const namesOf = new Map<number, string[]>();
  for (const { node, part, name } of kept) addTo(namesOf, (part ?? node).id, name);

  const declarations: Declaration[] = [];
  const open: { captured: Captured; declaration: Declaration }[] = [];
  for (const captured of kept) {
    while (open.length > 0 && !holds(open.at(-1)!.captured, captured)) open.pop();
    const parent = open.at(-1)?.declaration;
    const { name, kind, nameAt, node, part, from, to } = captured;
    const statement = statementOf(text, rules, captured);
    const names = namesOf.get((part ?? node).id)!;
    const declaration = {
      from: part ? from : statement.from,
      to: part ? to : statement.to,
      statement: part && statement,
      name,
      kind: (parent && HOLDS_METHODS.has(parent.kind) && AS_MEMBER.get(kind)) || kind,
      nameAt,
      parent,
      extends: captured.extends,
      boundNames: names.length > 1 ? names : undefined,
      body: bodyOf(text, rules, captured),
    };
    declarations.push(declaration);
    open.push({ captured, declaration });
  }
  return declarations;
}

function dropLocals(found: readonly Found[]): Captured[] {
  const rank = (one: Found): number => (one.local ? Number.MAX_SAFE_INTEGER : one.pattern);
  const byName = new Map<number, Captured>();
  let localUntil = 0;
  for (const one of found.toSorted((a, b) => a.from - b.from || b.to - a.to || rank(a) - rank(b))) {
    if (one.local) localUntil = Math.max(localUntil, one.to);
    else if (!one.global || one.from >= localUntil) {
      const outer = byName.get(one.nameAt);
      // `private def f` takes its span from the outer match and its body from the inner.
      if (!outer) byName.set(one.nameAt, one);
      else if (!outer.nodes.open && one.nodes.open) byName.set(one.nameAt, { ...outer, nodes: one.nodes });
    }
  }
  return [...byName.values()];
}

function holds(outer: Span, inner: Span): boolean {
  return inner.to <= outer.to && inner.to - inner.from < outer.to - outer.from;
}
