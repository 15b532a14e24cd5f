// The comments that belong to a declaration: its doc comment, its directives, and the one at the end of its line.
import { indentOf, isBlank } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import { readSource } from '../tokens.ts';
import { spanOf } from './captures.ts';
import { outlineRulesOf } from './rules.ts';

export const LICENCE = /copyright|\blicen[sc]e|SPDX-|@file/i;
/** A comment has parts in some grammars, such as the marks of Rust's `///`. */
const COMMENT_DEPTH = 3;

/** The comment that holds the character at an offset. */
function commentAt(source: Source, offset: number): Span | undefined {
  const { tree, text } = source;
  const rules = tree && outlineRulesOf(source);
  if (!rules) return undefined;
  if (rules.openings.length > 0) {
    const lexeme = readSource(source).at(offset);
    return lexeme?.kind === 'comment' && lexeme.from <= offset
      ? { from: lexeme.from, to: lexeme.to }
      : undefined;
  }
  const { comments } = rules;
  let found: Span | undefined;
  let node = tree.rootNode.descendantForIndex(offset, offset + 1);
  if (node && comments.has(node.type) && text[node.endIndex - 1] !== '\n') return spanOf(node);
  for (let depth = 0; node && depth < COMMENT_DEPTH; depth++, node = node.parent)
    if (comments.has(node.type)) found = spanOf(node);
  return found && { from: found.from, to: found.from + text.slice(found.from, found.to).trimEnd().length };
}

/** The comment that is the last text before an offset. */
function commentBefore(source: Source, offset: number): Span | undefined {
  let end = offset;
  while (end > 0 && isBlank(source.text[end - 1]!)) end--;
  return end > 0 ? commentAt(source, end - 1) : undefined;
}

function columnOf({ lines }: Source, offset: number): number {
  return offset - lines.start(lines.numberAt(offset));
}

function opensLine({ text, lines }: Source, { from }: Span): boolean {
  return isBlank(text.slice(lines.start(lines.numberAt(from)), from));
}

/** The comments above an offset that stand on lines of their own, nearest first. */
function* commentsAbove(source: Source, from: number): Generator<Span & { written: string; apart: boolean }> {
  const { text, lines } = source;
  let below = from;
  for (let comment = commentBefore(source, below); comment; comment = commentBefore(source, below)) {
    if (!opensLine(source, comment)) return;
    const apart = lines.numberAt(below) - lines.numberAt(comment.to) > 1;
    yield { ...comment, written: text.slice(comment.from, comment.to), apart };
    below = comment.from;
  }
}

/** What a comment is to the declaration below it. `bound` is what the compiler attaches even across other lines. */
function roleOf(
  source: Source,
  { from, written }: Span & { written: string },
): 'foreign' | 'directive' | 'bound' | 'plain' {
  const { notDoc, directive, boundDoc } = outlineRulesOf(source)!;
  const opening = written.slice(0, 200);
  if (notDoc?.test(opening)) return 'foreign';
  if (directive?.test(opening)) return 'directive';
  const headsFile = written.includes('\n') && opensFile(source, from);
  return boundDoc?.test(opening) && !headsFile ? 'bound' : 'plain';
}

function isWholeDoc(comment: string): boolean {
  return comment.startsWith('/*') && (comment.startsWith('/**') || comment.includes('\n'));
}

/** Where a declaration starts once its doc comment and directives are counted. */
export function docStart(source: Source, from: number): number {
  const rules = outlineRulesOf(source);
  if (!rules) return from;
  let start = from;
  let parted = false;
  // Above a block that is a whole doc comment, only directives count.
  let whole = false;
  for (const comment of commentsAbove(source, from)) {
    const role = roleOf(source, comment);
    if (whole && (comment.apart || role !== 'directive')) break;
    parted ||= comment.apart || role === 'foreign';
    if (parted && !rules.boundDoc) break;
    if (parted && role !== 'bound') continue;
    if (isRemarkOnCodeAbove(source, comment, from)) break;
    start = comment.from;
    parted = false;
    whole ||= isWholeDoc(comment.written);
  }
  const isLicence = opensFile(source, start) && LICENCE.test(source.text.slice(start, from));
  return isLicence ? belowLicence(source, start, from) : start;
}

/** A licence that opens a file is no doc comment, but a doc comment may follow it with no blank line. */
function belowLicence(source: Source, start: number, from: number): number {
  const { boundDoc } = outlineRulesOf(source)!;
  let below = from;
  for (const comment of commentsAbove(source, from)) {
    if (comment.from <= start || !boundDoc?.test(comment.written)) break;
    below = comment.from;
  }
  const first = source.text.slice(start, start + 4);
  // Lines that the compiler takes for documentation are that, whatever they mention.
  return first.startsWith('///') && boundDoc?.test(first) ? start : below;
}

/** Whether a comment is deeper than the declaration below it, and goes on from a line as deep: the end of a body. */
function isRemarkOnCodeAbove(source: Source, comment: Span, declaration: number): boolean {
  const { lines } = source;
  const column = columnOf(source, comment.from);
  if (column <= indentOf(lines.line(lines.numberAt(declaration))).length) return false;
  let top = comment.from;
  for (const above of commentsAbove(source, top)) top = above.from;
  const trailing = commentBefore(source, top);
  return trailing ? columnOf(source, trailing.from) === column : source.language.indentMatters === true;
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

/** `trailingCommentEnd`, with the lines below that carry that comment on in its column, or a block's further lines. */
export function remarksEnd(source: Source, to: number): number {
  const { text, lines } = source;
  const first = to + /^[ \t]*/.exec(text.slice(to, to + 200))![0].length;
  const comment = text[first] === '\n' ? undefined : commentAt(source, first);
  if (comment?.from !== first || !isBlank(text.slice(comment.to, lines.end(lines.numberAt(comment.to)))))
    return to;
  const column = columnOf(source, first);
  let end = comment.to;
  for (let line = lines.numberAt(end) + 1; line <= lines.count; line = lines.numberAt(end) + 1) {
    const next =
      indentOf(lines.line(line)).length === column && commentAt(source, lines.start(line) + column);
    if (!next || !isBlank(text.slice(next.to, lines.end(lines.numberAt(next.to))))) break;
    end = next.to;
  }
  return end;
}
