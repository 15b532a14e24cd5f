// How far a declaration reaches: its wrappers, attributes, comments and body.
import type { Node } from 'web-tree-sitter';
import { isBlank, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import { spanOf, type Captured } from './captures.ts';
import { outlineRulesOf, type OutlineRules } from './rules.ts';

const LICENCE = /copyright|\blicen[sc]e|SPDX-|@file/i;

/** The whole statement: the declaration's node with its wrappers, attributes and semicolon. */
export function statementOf(text: string, rules: OutlineRules, { node, kind }: Captured): Span {
  let outer = node;
  for (let up = outer.parent; up && rules.wrappers.has(up.type) && !isGroup(up); up = up.parent) outer = up;
  let { from, to } = spanOf(outer);
  if (!rules.attributes.isEmpty) {
    for (let left = outer.previousSibling; left; left = left.previousSibling) {
      if (rules.attributes.has(left.type)) from = left.startIndex;
      else if (!rules.comments.has(left.type)) break;
    }
  }
  if (!rules.trailers.isEmpty) {
    for (let right = outer.nextSibling; right && rules.trailers.has(right.type); right = right.nextSibling)
      to = right.endIndex;
  }
  ({ from, to } = withoutBlanks(text, { from, to }));
  // The semicolon is not the declaration's when code follows it on the line, or when it ends an enum's variants.
  const closed =
    kind !== 'variant' &&
    text[to - 1] !== ';' &&
    /^ ?;[ \t]*(?:\n|$|\/[/*]|(?:#|--) )/.exec(text.slice(to, to + 80));
  return { from, to: closed ? text.indexOf(';', to) + 1 : to };
}

/** Go's `const ( … )` holds declarations, and is no part of any. */
function isGroup(wrapper: Node): boolean {
  return wrapper.lastChild?.type === ')';
}

/** The comment that holds the character at an offset. */
function commentAt(source: Source, offset: number): Span | undefined {
  const { tree, text } = source;
  const comments = tree && outlineRulesOf(source)?.comments;
  if (!comments) return undefined;
  let node = tree.rootNode.descendantForIndex(offset, offset + 1);
  // Rust's doc comments have parts.
  while (node?.parent && comments.has(node.parent.type)) node = node.parent;
  if (!node || !comments.has(node.type)) return undefined;
  const { from, to } = spanOf(node);
  return { from, to: from + text.slice(from, to).trimEnd().length };
}

/** Where a declaration starts once its doc comment is counted: the comments right above it. */
export function docStart(source: Source, from: number): number {
  const { text, lines } = source;
  const rules = outlineRulesOf(source);
  let start = from;
  for (;;) {
    let end = start;
    while (end > 0 && isBlank(text[end - 1]!)) end--;
    const comment = end > 0 && lines.numberAt(start) - lines.numberAt(end) <= 1 && commentAt(source, end - 1);
    if (!comment || !isBlank(text.slice(lines.around(comment).from, comment.from))) break;
    const written = text.slice(comment.from, comment.to);
    if (rules?.notDoc?.test(written.slice(0, 200))) break;
    start = comment.from;
    if (written.startsWith('/*') && (written.startsWith('/**') || written.includes('\n'))) break;
  }
  return opensFile(source, start) && LICENCE.test(text.slice(start, from)) ? from : start;
}

/** Whether nothing but a shebang or the language's preamble stands before an offset. */
function opensFile(source: Source, offset: number): boolean {
  if (offset >= 200) return false;
  const above = source.text.slice(0, offset);
  return /^(?:#!.*)?\s*$/.test(above) || outlineRulesOf(source)?.preamble?.test(above) === true;
}

/** Where a declaration ends once the comment at the end of its line is counted. */
export function trailingCommentEnd(source: Source, to: number): number {
  const { text, lines } = source;
  const lineEnd = lines.end(lines.numberAt(to));
  let at = to;
  while (at < lineEnd && isBlank(text[at]!)) at++;
  const comment = at < lineEnd && commentAt(source, at);
  return comment && comment.to <= lineEnd && isBlank(text.slice(comment.to, lineEnd)) ? comment.to : to;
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
  let holder = nodes.body ?? part ?? node;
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
