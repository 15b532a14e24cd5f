// The declarations of a source: all of them, or only those around one place.
import type { Node, Tree } from 'web-tree-sitter';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import type { Change } from '../../text/changes.ts';
import type { Analysis, Source } from '../source.ts';
import { findInWindows, type Window } from '../windows.ts';
import { inSlices } from '../yielding.ts';
import { assemble, assembling, search, searchTree, type Declaration, type Found } from './assemble.ts';
import { interpret } from './captures.ts';
import { isAttribute } from './extent.ts';
import { masksOf } from './masks.ts';
import { recoverDeclarations } from './recovery.ts';
import { outlineRulesOf, type OutlineRules } from './rules.ts';
import { declaringStatements } from './statements.ts';

export type { Declaration };

/** In more characters than this, a place is named by the source's own tree. */
const LARGEST_TO_RECOVER = 100_000;
/** In characters: a longer text is searched a window at a time, with other requests let in between. */
const LONG_TEXT = 100_000;
const WINDOW = 20_000;

const masks: Analysis<readonly Change[]> = {
  compute: (source) => masksOf(source.text, outlineRulesOf(source)!),
};

/** Whether the source's own tree shows its declarations as they are. */
function isReadRight(source: Source): boolean {
  return (
    outlineRulesOf(source)!.openings.length === 0 &&
    !source.tree!.rootNode.hasError &&
    source.get(masks).length === 0
  );
}

const everything: Analysis<readonly Declaration[]> = {
  compute(source) {
    const { text, tree } = source;
    const rules = tree && outlineRulesOf(source);
    if (!rules) return [];
    if (rules.openings.length > 0) return declaringStatements(source, rules);
    if (!isReadRight(source)) return recoverDeclarations(source, rules, source.get(masks));
    const sliced =
      text.length > LONG_TEXT
        ? inSlices(rules, text, () => source.whileHolding(tree, declarationsInSteps(source, rules, tree)))
        : undefined;
    return sliced ?? assemble(text, rules, searchTree(text, rules, tree));
  },
};

/** A declaration that spans several windows is found in each, and `assembling` keeps it once. */
function* declarationsInSteps(
  source: Source,
  rules: OutlineRules,
  tree: Tree,
): Generator<void, Declaration[]> {
  const { text } = source;
  const found = yield* findInWindows(source, WINDOW, (window) => searchWindow(text, rules, tree, window));
  return yield* assembling(text, rules, found);
}

function searchWindow(text: string, rules: OutlineRules, tree: Tree, window: Window): Found[] {
  return rules.query
    .matches(tree.rootNode, { maxStartDepth: limits.nesting, ...window })
    .flatMap((match) => interpret(text, rules, match) ?? []);
}

/** Every declaration, each before those inside it. */
export function allDeclarations(source: Source): readonly Declaration[] {
  return source.get(everything);
}

/** The declarations that touch a span. In a file that parses, it costs only that part of the tree. */
export function declarationsIn(source: Source, { from, to }: Span): Declaration[] {
  const { text, tree, lines } = source;
  const rules = tree && outlineRulesOf(source);
  if (!rules) return [];
  // A search of some lines would miss a signature that stands above them, beside its body.
  if (!isReadRight(source) || !rules.bodies.isEmpty)
    return allDeclarations(source).filter((one) => one.from <= to && from <= one.to);
  const [first, last] = lines.covering({ from, to });
  const window = { startPosition: { row: first - 1, column: 0 }, endPosition: { row: last, column: 0 } };
  return assemble(text, rules, searchWindow(text, rules, tree, window));
}

/** The declarations that hold the character at an offset, outermost first. In a file that parses, it costs only their depth. */
export function declarationsAt(source: Source, offset: number): Declaration[] {
  if (!source.tree || !outlineRulesOf(source)) return [];
  if (isReadRight(source)) return parsedAt(source, offset);
  return allDeclarations(source).filter(({ from, to }) => from <= offset && offset < to);
}

/** `declarationsAt` for naming a place, which is worth no more parses unless the declaration there has an error. */
export function declarationsNaming(source: Source, offset: number): Declaration[] {
  const { tree } = source;
  if (!tree || !outlineRulesOf(source)) return [];
  const parsed = parsedAt(source, offset);
  const inner = parsed.at(-1);
  const sound =
    inner && !(tree.rootNode.hasError && tree.rootNode.descendantForIndex(inner.from, inner.to)?.hasError);
  return sound || source.text.length > LARGEST_TO_RECOVER ? parsed : declarationsAt(source, offset);
}

function parsedAt(source: Source, offset: number): Declaration[] {
  const { text } = source;
  const tree = source.tree!;
  const rules = outlineRulesOf(source)!;
  const found = nodesAround(text, tree, rules, offset).flatMap((node) =>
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

function nodesAround(text: string, tree: Tree, rules: OutlineRules, offset: number): Node[] {
  const leaf = tree.rootNode.descendantForIndex(offset, offset + 1)!;
  const nodes = new Map<number, Node>();
  for (let node: Node | null = tree.rootNode; node && nodes.size < limits.nesting;) {
    nodes.set(node.id, node);
    const signature = rules.bodies.has(node.type) ? node.previousNamedSibling : null;
    if (signature) nodes.set(signature.id, signature);
    // From the word `export` or an attribute, the declaration lies ahead and not above.
    for (let inner: Node | null = node; inner && rules.wrappers.has(inner.type);) {
      inner = inner.lastNamedChild;
      if (inner) nodes.set(inner.id, inner);
    }
    for (
      let next: Node | null = node;
      next && (isAttribute(text, rules, next) || (next !== node && next.isExtra));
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
