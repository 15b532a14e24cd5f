// How far a declaration reaches: its wrappers, attributes and body.
import type { Node } from 'web-tree-sitter';
import { blanksBefore, indentOf, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { bodyAfter, spanOf, type Captured } from './captures.ts';
import { matchEnd } from './head.ts';
import type { OutlineRules } from './rules.ts';

/** The whole statement: the declaration's node with its wrappers, attributes and semicolon. */
export function statementOf(text: string, rules: OutlineRules, { node, kind, name }: Captured): Span {
  let outer = node;
  for (let up = outer.parent; up && rules.wrappers.has(up.type) && !isGroup(up); up = up.parent) outer = up;
  let { from, to } = spanOf(outer);
  to = bodyAfter(rules, outer)?.endIndex ?? to;
  if (!rules.attributes.isEmpty || !rules.prefixes.isEmpty) {
    for (let left = outer.previousSibling; left; left = left.previousSibling) {
      if (isAttribute(text, rules, left)) from = left.startIndex;
      else if (!rules.comments.has(left.type)) break;
    }
  }
  if (!rules.trailers.isEmpty) {
    for (let right = outer.nextSibling; right; right = right.nextSibling) {
      if (rules.trailers.has(right.type)) to = right.endIndex;
      else if (!rules.comments.has(right.type) && right.type !== '\n') break;
    }
  }
  ({ from, to } = withoutBlanks(text, { from, to: withoutGuard(text, rules, outer, to) }));
  to = markerEnd(text, rules, name, { from, to }) ?? to;
  // The semicolon is not the declaration's when code follows it on the line, or when it ends an enum's variants.
  const closed =
    kind !== 'variant' &&
    text[to - 1] !== ';' &&
    /^ ?;[ \t]*(?:\n|$|\/[/*]|(?:#|--) )/.exec(text.slice(to, to + 80));
  return { from, to: closed ? text.indexOf(';', to) + 1 : to };
}

/** Where the marker ends that closes a declaration. It stands as deep as the declaration does. */
function markerEnd(
  text: string,
  { endMarker }: OutlineRules,
  name: string,
  { from, to }: Span,
): number | undefined {
  if (!endMarker) return undefined;
  const literal = name.replace(/\W/g, '\\$&');
  const end = matchEnd(
    new RegExp(
      endMarker.replace('{{name}}', () => literal),
      'y',
    ),
    text,
    to,
  );
  if (end === undefined) return undefined;
  const lastLine = text.slice(text.lastIndexOf('\n', end - 1) + 1, end);
  return indentOf(lastLine).length === from - blanksBefore(text, from) ? end : undefined;
}

/** Go's `const ( … )` holds declarations, and is no part of any. */
function isGroup(wrapper: Node): boolean {
  return wrapper.lastChild?.type === ')';
}

export function isAttribute(text: string, rules: OutlineRules, node: Node): boolean {
  const { prefixes, attributes, decorator, header } = rules;
  if (prefixes.has(node.type)) return true;
  if (!attributes.has(node.type)) return false;
  return (
    !decorator || [decorator, header].some((start) => matchEnd(start, text, node.startIndex) !== undefined)
  );
}

/** In code without semicolons, the parser gives a statement the `;` that guards the next line: `;[a, b].map(f)`. */
function withoutGuard(text: string, rules: OutlineRules, outer: Node, to: number): number {
  if (text[to - 1] !== ';' || text[blanksBefore(text, to - 1) - 1] !== '\n') return to;
  if (/^[ \t]*(?:\n|$|\/[/*])/.test(text.slice(to, to + 80))) return to;
  let last = outer.descendantForIndex(to - 1, to)?.previousSibling;
  while (last && rules.comments.has(last.type)) last = last.previousSibling;
  return last?.endIndex ?? to;
}

/** What lies between the marks that open and close a declaration's body. */
export interface Body extends Span {
  /** False when only indentation ends it. */
  readonly closed: boolean;
  /** Where the docstring that opens it ends. */
  readonly docstringEnd?: number;
}

export function bodyOf(text: string, rules: OutlineRules, { node, part, nodes }: Captured): Body | undefined {
  const { open, close, docstring } = nodes;
  if (open) {
    const to = close?.startIndex ?? node.endIndex;
    // The semicolon of `class A; end` ends the header.
    const from = open.endIndex + Number(text[open.endIndex] === ';');
    return { from, to, closed: close !== undefined, docstringEnd: docstring?.endIndex };
  }
  // Otherwise the body is the pair of braces, or the list after `=`, that the declaration ends with.
  let holder = nodes.body ?? part ?? bodyAfter(rules, node) ?? node;
  let last = lastChild(rules, holder);
  while (last && last.childCount > 0) {
    holder = last;
    last = lastChild(rules, holder);
  }
  if (last?.type !== '}' && last?.type !== ']') return undefined;
  let opener = holder.firstChild;
  while (opener && opener.type !== (last.type === '}' ? '{' : '[')) opener = opener.nextSibling;
  if (!opener) return undefined;
  if (last.type === ']' && !/=\s*&?$/.test(text.slice(node.startIndex, opener.startIndex).slice(-40)))
    return undefined;
  return { from: opener.endIndex, to: last.startIndex, closed: true };
}

/** The child that a node's value ends with: no semicolon, no comment, and not the type in `{…} as const`. */
function lastChild(rules: OutlineRules, node: Node): Node | null {
  if (rules.casts.has(node.type)) return node.firstChild;
  let last = node.lastChild;
  while (last && (last.type === ';' || rules.comments.has(last.type))) last = last.previousSibling;
  return last;
}
