// Where the file's own layout around a capture outranks that of `newText`.
// `at` is the index of an item of the template, and `slot` that of a capture.
import { keywordsOf, precedesStatement } from '../../syntax/keywords.ts';
import type { Lexeme, LexemeReader } from '../../syntax/lexer/reader.ts';
import { countBreaks, lastLine, type Span } from '../../text/lines.ts';
import { indentAt } from '../indent/reindent.ts';
import type { PatternMatch } from './captures.ts';
import type { Fragment } from './fragment.ts';
import type { Filling } from './template.ts';

/** A line comment and a heredoc both take the rest of their line. */
export function takesLine({ language: { lexicon } }: LexemeReader, lexeme: Lexeme | undefined): boolean {
  if (lexeme?.kind !== 'comment') return lexeme?.kind === 'string' && lexeme.text.startsWith('\n');
  return !lexicon.blockComments.some(([open]) => lexeme.text.startsWith(open));
}

/** The bracket that is open at an offset, after `value` if it follows one, as that of a call or an index does. */
function bracketsAround({ blocks, text }: Fragment, offset: number): string | undefined {
  const opener = blocks.brackets.opener(offset);
  if (opener === undefined) return undefined;
  const followsValue = /[\p{L}\p{N}_$)\]>!…]/u.test(text[opener - 1] ?? '');
  return (followsValue ? 'value' : '') + text[opener]!;
}

export class Layout {
  constructor(
    private readonly filling: Filling,
    private readonly match: PatternMatch,
  ) {}

  /** Whether both texts have the same token before (-1) or after (1) a `…`. After it, the line break must agree too. */
  isAlike(at: number, slot: number, side: -1 | 1): boolean {
    const { pattern, template } = this.filling;
    const item = template.items[at + side];
    const part = pattern.parts[pattern.wildcards[slot]! + side];
    return (
      item?.text === part?.text && (side < 0 || item?.space.includes('\n') === part?.space.includes('\n'))
    );
  }

  /** A `…` in column 0 of both texts means "and so on", so its capture keeps the file's indent. */
  staysAtMargin(at: number, slot: number): boolean {
    const { pattern, template } = this.filling;
    const spaces = [template.items[at]!.space, pattern.parts[pattern.wildcards[slot]!]!.space];
    const next = template.items[at + 1];
    return (
      spaces.every((space) => space === '\n') &&
      (this.isAlike(at, slot, -1) || (!!next && this.isAlike(at, slot, 1)))
    );
  }

  /** Whether a capture that began on a line of its own still should, though `newText` has it inline. */
  keepsLayout(at: number, slot: number): boolean {
    const { source, pattern, template } = this.filling;
    const before = template.items[at - 1];
    if (!before) return false;
    const index = pattern.wildcards[slot]!;
    const { code, from, to } = this.match.taken[slot]!;
    const replaced = pattern.parts[index - 1]?.text ?? '';
    const { language } = source;
    const { inside, opensLine } = pattern.parts[index]!;
    // `function() return … end` holds a value, where `function() … end` holds a body.
    if (inside === 'keyword' && this.endsBlock(at + 1) && !keywordsOf(language).returns.has(before.text))
      return true;
    if (language.lexicon.byLines && !inside && !opensLine) return true;
    const listed = before.kind === 'open' || before.text === ',';
    const isStatement = precedesStatement(language, before.text);
    if (source.text.slice(from, to).includes('\n') || code.to < to - 1)
      return replaced === before.text || listed || isStatement;
    if (opensLine) return false;
    return (isStatement && precedesStatement(language, replaced)) || (replaced === before.text && !listed);
  }

  /**
   * Where `newText` breaks the line between the same two things as the pattern does,
   * the file's own blank lines stay, and so does a comment at the end of the line.
   */
  unchangedSpace(at: number, index: number, space: string, own: Span): string {
    const { source, blocks, pattern, template } = this.filling;
    const part = pattern.parts[index];
    const alike = [0, 1].every(
      (back) => template.items[at - back]?.text === pattern.parts[index - back]?.text,
    );
    if (
      !part ||
      !alike ||
      countBreaks(space) === 0 ||
      countBreaks(space) !== countBreaks(part.space) ||
      part.comments.length > 0
    )
      return space;
    const found = source.text.slice(own.from, own.to);
    if (countBreaks(found) === 0)
      return part.wild && takesLine(blocks.reader, blocks.reader.next(own.to)) ? found : space;
    return countBreaks(found) > countBreaks(space) ? found.replace(/[^\n]*$/, lastLine(space)) : space;
  }

  /** The indent of the line that opens the bracket or block around a capture. */
  depthBefore(slot: number): string {
    const { source, pattern } = this.filling;
    const { parts, wildcards } = pattern;
    let index = Math.max(0, wildcards[slot]! - 1);
    while (index > 0 && !parts[index]!.opensLine) index--;
    return indentAt(source, parts[index]!.wild ? this.match.from : this.match.partSpans[index]!.from);
  }

  /** The indent of a pair of brackets. After a wrapped header, the `{` is on a continuation line, so the `}` gives it. */
  depthOfBrackets({ from, to }: Span, depth: string): string {
    const { source, blocks, pattern } = this.filling;
    const opening = indentAt(source, from);
    const closing = indentAt(source, to - 1);
    if (!blocks.opensLine(to - 1) || source.text[from] !== '{' || closing.length >= opening.length)
      return opening;
    // Unless the edit wraps the header just as the file does.
    const start = source.lines.start(source.lines.numberAt(from)) + opening.length;
    const retyped = this.match.partSpans.some(
      (place, i) => place.from === start && pattern.parts[i]!.opensLine,
    );
    return retyped && depth === opening ? opening : closing;
  }

  /** Whether a capture's trailing comma belongs to brackets that are gone. In `(a,)` or `d[a,]` it would make a tuple. */
  dropsComma(at: number): boolean {
    const { source, blocks, pattern, template } = this.filling;
    const slot = template.slots.get(at);
    const capture = slot === undefined ? undefined : this.match.taken[slot]!;
    if (capture?.comma === undefined) return false;
    const part = pattern.parts[pattern.wildcards[slot!]!]!;
    const was = bracketsAround(pattern.fragment, part.from);
    const is = bracketsAround(template, template.items[at]!.from);
    if (was === undefined || was === is) return false;
    if (is === undefined) return true;
    let lexeme = blocks.next(capture.code.from);
    while (lexeme && lexeme.from < capture.code.to && lexeme.text !== ',')
      lexeme = blocks.next(blocks.end(lexeme) ?? source.text.length);
    return lexeme?.from === capture.comma && (is === '(' || is === 'value[');
  }

  endsBlock(at: number): boolean {
    const { items, blocks } = this.filling.template;
    return at < items.length && (blocks.closes(items[at]!) || blocks.role(items[at]!) === 'divides');
  }

  isEmpty(at: number): boolean {
    const capture = this.match.taken[this.filling.template.slots.get(at) ?? -1];
    return capture !== undefined && capture.code.from === capture.code.to;
  }

  endsList(at: number): boolean {
    const { items } = this.filling.template;
    let next = at;
    while (items[next]?.text === ',' && this.isEmpty(next + 1)) next += 2;
    return items[next]?.kind === 'close' && !items[next]!.space.includes('\n');
  }
}
