// A fast path that reads the commonest blocks without remark. In any doubt it leaves the block to remark.
import { lineEnd } from '../../text/lines.ts';
import { plainText } from './inline.ts';
import type { Mark } from './marks.ts';
import { splitRow } from './row.ts';

/** A block with marks relative to its start, or how far remark should read in its place. */
export type Scanned = { readonly to: number; readonly marks: readonly Mark[] } | { readonly unsure: number };

const BLANK_LINE = /[ \t]*\n|[ \t]+$/y;
const ATX = /(#{1,6})[ \t]+(?=[^\s#])/y;
const SETEXT = /\p{L}[^\n]*\n(?:(=+)|-{2,})[ \t]*(?=\n|$)/uy;
const FENCE = /`{3,}(?=[^`\n]*\n)|~{3,}/y;
const DELIMITER_ROW = /^\|(?: *:?-+:? *\|)+ *$/;
const TASK = /[-+*] \[[ xX]\] (?=\S)/y;
const WRAPPED = /\n +\p{L}/uy;
/** At the margin, these end whatever is open, unless that is HTML. */
const INTERRUPTS = /#{1,6}[ \t]|[-+*] +[^\s|:-]|~~~|`{3,}[^`\n]*\n/y;
/** The indent, quote marks and list markers that a line may open with, and a little more. */
const MARKERS = /[-+*>\d.) \t]*/y;
/** Past its markers, a line that could be or start a heading, a task, a fence or HTML that outlasts a blank line. */
const MAY_HOLD_MARK = /#{1,6}(?:\s|$)|```|~~~|\[.\]|\[\^|<(?:[!?]|pre|script|style|textarea)/iy;
/** A line that could make a heading or a table of the one above. */
const UNDERLINE = /[ \t>|:]*[-=][-=|: \t]*(?:\n|$)/y;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Reads the block at `from`, where nothing is open. The text must hold no lone CR. */
export function scanBlock(text: string, from: number): Scanned {
  const known = heading(text, from) ?? fence(text, from) ?? table(text, from) ?? task(text, from);
  return known ?? unmarked(text, from);
}

function nextLine(text: string, offset: number): number {
  return Math.min(lineEnd(text, offset) + 1, text.length);
}

/** The start of the first line that is not blank, from the one at `at`. */
function pastBlanks(text: string, at: number): number {
  while (matchAt(BLANK_LINE, text, at)) at = BLANK_LINE.lastIndex;
  return at;
}

function heading(text: string, from: number): Scanned | undefined {
  const atx = matchAt(ATX, text, from);
  const setext = atx ? null : matchAt(SETEXT, text, from);
  if (!atx && !setext) return undefined;
  const writtenAt = atx?.[0].length ?? 0;
  const line = text.slice(from + writtenAt, lineEnd(text, from));
  const written = (atx ? line.replace(/[ \t]#+[ \t]*$/, '') : line).trimEnd();
  const to = setext?.[0].length ?? writtenAt + line.length;
  const level = atx?.[1]!.length ?? (setext![1] ? 1 : 2);
  const title = plainText(written);
  return {
    to: pastBlanks(text, nextLine(text, from + to)),
    marks: [{ kind: 'heading', from: 0, to, level, title, written, writtenAt }],
  };
}

function fence(text: string, from: number): Scanned | undefined {
  const opening = matchAt(FENCE, text, from)?.[0];
  if (!opening) return undefined;
  const closing = new RegExp(`\\n {0,3}${opening[0]}{${opening.length},}[ \\t]*(?:\\n|$)`, 'g');
  if (matchAt(closing, text, from)) return { to: pastBlanks(text, closing.lastIndex), marks: [] };
  return { to: text.length, marks: [{ kind: 'open fence', from: 0, to: lineEnd(text, from) - from }] };
}

function table(text: string, from: number): Scanned | undefined {
  if (text[from] !== '|') return undefined;
  const second = nextLine(text, from);
  let end = lineEnd(text, second);
  if (!DELIMITER_ROW.test(text.slice(second, end))) return undefined;
  const header = splitRow(text, from, second - 1);
  const fits = header.closed && header.cells.length === splitRow(text, second, end).cells.length;
  if (!fits) return undefined;
  while (text[end + 1] === '|') end = lineEnd(text, end + 1);
  return endingAt(text, end, { kind: 'table', from: 0, to: end - from });
}

function task(text: string, from: number): Scanned | undefined {
  if (!matchAt(TASK, text, from)) return undefined;
  let end = lineEnd(text, from);
  while (matchAt(WRAPPED, text, end)) end = lineEnd(text, end + 1);
  return endingAt(text, end, { kind: 'task', from: 0, to: end - from, boxAt: 3, textEnd: end - from });
}

/** A block of one mark, if nothing after the line that ends at `end` can be more of it. */
function endingAt(text: string, end: number, mark: Mark): Scanned | undefined {
  const next = nextLine(text, end);
  const to = pastBlanks(text, next);
  const closed = to === text.length || (to > next ? atMargin(text, to) : matchAt(INTERRUPTS, text, to));
  return closed ? { to, marks: [mark] } : undefined;
}

function atMargin(text: string, lineStart: number): boolean {
  return text[lineStart] !== ' ' && text[lineStart] !== '\t';
}

/** Prose, lists, quotes and HTML, as long as no line of them could hold a mark. */
function unmarked(text: string, from: number): Scanned {
  let html = false;
  for (let at = from; ;) {
    const content = at + matchAt(MARKERS, text, at)![0].length;
    const underlines = matchAt(UNDERLINE, text, at) && (at > from || content < lineEnd(text, at));
    if (underlines || matchAt(MAY_HOLD_MARK, text, content)) return { unsure: likelyEnd(text, at) };
    html ||= text[content] === '<';
    // In remark, indented code changes how a list after it parses, even across blank lines.
    const code = /\t| {4}/.test(text.slice(at, content));
    const next = nextLine(text, at);
    at = pastBlanks(text, next);
    const apart = at > next && atMargin(text, at) && !(code && /[-+*>\d]/.test(text[at]!));
    if (at === text.length || apart || (!html && matchAt(INTERRUPTS, text, at))) return { to: at, marks: [] };
  }
}

/** The next line at the margin that follows a blank one, or is a heading or an item. */
function likelyEnd(text: string, from: number): number {
  const hit = matchAt(/\n(?:[ \t]*\n(?=\S)|(?=#|[-+*] ))/g, text, from);
  return hit ? hit.index + hit[0].length : text.length;
}
