// From the matches of an outline query to declarations, each inside its parent.
import type { Node, Tree } from 'web-tree-sitter';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { runFor } from '../../text/turns.ts';
import { interpret, type Captured, type Local } from './captures.ts';
import { bodyOf, statementOf, type Body } from './extent.ts';
import type { OutlineRules } from './rules.ts';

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
  /** What may stand before its name, though it is no part of its path: the `String` of `fun String.shout()`. */
  readonly qualifier?: string;
  /** Why its span may be wrong, if it rests on a parse error that its brackets do not make up for. */
  readonly doubt?: string;
}

export type Found = Captured | Local;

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

const HOLDS_OTHERS = new Set(['namespace', 'module', 'suite']);

/** Whether the body of such a declaration is a list of declarations, and not code that runs. */
export function holdsDeclarations(kind: string): boolean {
  return HOLDS_METHODS.has(kind) || HOLDS_OTHERS.has(kind);
}

export function searchTree(text: string, rules: OutlineRules, tree: Tree): Found[] {
  return search(text, rules, tree.rootNode, limits.nesting);
}

export function search(text: string, rules: OutlineRules, node: Node, maxStartDepth: number): Found[] {
  return rules.query.matches(node, { maxStartDepth }).flatMap((match) => interpret(text, rules, match) ?? []);
}

/** Nests what was found, and leaves out local variables and second matches of one name. */
export function assemble(text: string, rules: OutlineRules, found: readonly Found[]): Declaration[] {
  return runFor(Infinity, assembling(text, rules, found)).value!;
}

/** `assemble`, with a yield now and then. */
export function* assembling(
  text: string,
  rules: OutlineRules,
  found: readonly Found[],
): Generator<void, Declaration[]> {
  const kept = yield* dropLocals(found);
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
      qualifier: captured.qualifier,
      boundNames: names.length > 1 ? names : undefined,
      body: bodyOf(text, rules, captured),
    };
    declarations.push(declaration);
    open.push({ captured, declaration });
    if (declarations.length % 200 === 0) yield;
  }
  return declarations;
}

function* dropLocals(found: readonly Found[]): Generator<void, Captured[]> {
  const rank = (one: Found): number => (one.local ? Number.MAX_SAFE_INTEGER : one.pattern);
  const byName = new Map<number, Captured>();
  let localUntil = 0;
  let count = 0;
  for (const one of found.toSorted((a, b) => a.from - b.from || b.to - a.to || rank(a) - rank(b))) {
    if (count++ % 2000 === 0) yield;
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
