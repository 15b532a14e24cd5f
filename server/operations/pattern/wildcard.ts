// How far one `…` may reach.
import { keywordsOf, memberMarks } from '../../syntax/keywords.ts';
import type { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Lexeme, LexemeReader } from '../../syntax/lexer/reader.ts';
import { shapeFactsOf } from '../../syntax/shape/facts.ts';
import type { Source } from '../../syntax/source.ts';
import type { Part } from './pattern.ts';

/** What keeps a wildcard in its block, besides brackets and keywords. */
export interface Bounds {
  readonly limit: number;
  /** A line that is indented less ends the block, and one that is indented more is a block inside it. */
  readonly floor?: number;
  /** At `floor`, only lines that open with this belong to the block. */
  readonly bullet?: string;
  /** Any new line ends it. */
  readonly oneLine?: boolean;
  /** It may end where an inner block starts. */
  readonly upToBody?: boolean;
  /** It may pass an `else` or the like. */
  readonly wholeBlock: boolean;
}

/** The offsets at which a wildcard that starts at `start` may end, nearest first. */
export function* stops(blocks: Blocks, part: Part, start: number, bounds: Bounds): Generator<number> {
  const { floor, oneLine, bullet } = bounds;
  let nested = false;
  let firstLine = true;
  for (let at: number | undefined = start; at !== undefined && at <= bounds.limit;) {
    const lexeme = blocks.next(at);
    let last = !lexeme || lexeme.to > bounds.limit || endsBlock(blocks, part, lexeme, bounds);
    let entering = false;
    if (lexeme && (oneLine || floor !== undefined) && blocks.opensLine(lexeme.from)) {
      const indent = lexeme.from - blocks.reader.text.lastIndexOf('\n', lexeme.from) - 1;
      last ||=
        floor === undefined || indent < floor || (indent === floor && !!bullet && lexeme.text !== bullet);
      nested = indent > floor!;
      entering = firstLine && !!bounds.upToBody;
      firstLine = false;
    }
    if (last || entering || !nested) yield at;
    if (last) return;
    at = blocks.end(lexeme!);
  }
}

function endsBlock(blocks: Blocks, { inside }: Part, lexeme: Lexeme, { wholeBlock }: Bounds): boolean {
  if (lexeme.kind === 'close') {
    if (inside === 'keyword') return lexeme.text !== blocks.lexicon.blocks?.loneCloser;
    // In prose, a bracket that nothing opened closes nothing.
    const prose = blocks.lexicon.byLines ?? blocks.lexicon.markup;
    return !prose || blocks.brackets.opener(lexeme.from) !== undefined;
  }
  if (inside === 'angle' && lexeme.text === '>') return true;
  return blocks.closes(lexeme) || (!wholeBlock && blocks.role(lexeme) === 'divides');
}

/** Whether a token after a leading wildcard is an operator, so that the wildcard takes its operand. */
export function takesOperand(source: Source, { kind, text, space, opensLine }: Part): boolean {
  if (opensLine) return false;
  if (kind === 'word') return shapeFactsOf(source)?.wordOperators.has(text) ?? false;
  return kind === 'mark' || (kind === 'open' && space === '');
}

/** By the tokens alone, where the operand that ends before an offset starts: a name or literal, with its members, calls and indexes. */
export function operandStart(blocks: Blocks, offset: number): number {
  const { reader, lexicon } = blocks;
  const members = memberMarks(lexicon);
  let start = offset;
  // After `.` or a postfix `!`, the operand goes on to the left even across white space.
  let needsMore = true;
  for (let lexeme = reader.previousCode(start); lexeme; lexeme = reader.previousCode(start)) {
    const { text, from, to } = lexeme;
    const member = start < offset && members.includes(text);
    const postfix = /^[!?]+$/.test(text) && /[\w)\]]/.test(reader.text[from - 1] ?? '');
    const calledOrIndexed = to >= start && (start < offset ? '([<' : '([').includes(reader.text[start]!);
    if (!member && !needsMore && !calledOrIndexed) break;
    const earlier = member || postfix ? from : primaryStart(blocks, lexeme, members);
    if (earlier === undefined) break;
    start = earlier;
    needsMore = member || postfix;
  }
  return start;
}

/** The start of the name, string or brackets that a lexeme ends. A keyword is a name only as a member: `a.in`. */
function primaryStart(blocks: Blocks, lexeme: Lexeme, members: readonly string[]): number | undefined {
  const { reader, brackets } = blocks;
  const { kind, text, from } = lexeme;
  if (kind === 'close') return brackets.opener(from) ?? from;
  if (kind === 'tail') return stringStart(reader, from);
  if (kind === 'string') return from;
  if (text === '>') return typesStart(blocks, lexeme);
  if (kind !== 'word') return undefined;
  const isKeyword = keywordsOf(reader.language).beforeOperand.has(text);
  return !isKeyword || members.includes(reader.previousCode(from)?.text ?? '') ? from : undefined;
}

/** The `<` of the type arguments that a `>` ends, on the same line. */
function typesStart(blocks: Blocks, closer: Lexeme): number | undefined {
  const { reader } = blocks;
  for (let lexeme = closer; !blocks.opensLine(lexeme.from);) {
    lexeme = reader.previous(lexeme.from)!;
    if (blocks.opensTypes(lexeme) && blocks.end(lexeme) === closer.to) return lexeme.from;
  }
  return undefined;
}

function stringStart(reader: LexemeReader, tail: number): number {
  let at = tail;
  for (let depth = 1; depth > 0;) {
    const { kind, from } = reader.previous(at)!;
    if (kind === 'tail') depth++;
    if (kind === 'head') depth--;
    at = from;
  }
  return at;
}
