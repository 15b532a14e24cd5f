// Python's rules of indentation, which its tree-sitter grammar does not enforce.
import type { Source } from '../../syntax/source.ts';
import type { Problem } from '../../syntax/items.ts';
import { tokensIn, type Token } from '../../syntax/tokens.ts';
import type { Change, ChangeSet } from '../../text/changes.ts';
import { indentOf } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { notCarriedOver, widened } from './regions.ts';

/** A statement, or the heading of one, however many lines it is wrapped over. */
interface LogicalLine {
  readonly first: Token;
  last: Token;
  readonly indent: string;
}

/** The indentation errors that changes add. Only the blocks around them are read, until one is found. */
export function addedIndentFaults(before: Source, after: Source, changes: ChangeSet): Problem[] {
  let previous = Infinity;
  const regions = widened(changes, (change, covered) => {
    const depth = shallowestTouched(before, change);
    // Lines that an earlier change's block took in are walked again only to get further out.
    const block = blockAround(before, change, depth, depth >= previous ? covered : 0);
    previous = block.from <= covered ? Math.min(previous, depth) : depth;
    return block;
  });
  if (regions.every((region) => faults(after, region.new).length === 0)) return [];
  const whole = (source: Source): Problem[] => faults(source, { from: 0, to: source.text.length });
  const [earlier, now] = [whole(before), whole(after)];
  return now.length > earlier.length ? notCarriedOver(earlier, now, changes) : [];
}

/** The least indent of the lines that a change touches, before it and after. */
function shallowestTouched({ text, lines }: Source, { from, to, insert }: Change): number {
  const [start, end] = [lines.start(lines.numberAt(from)), lines.end(lines.numberAt(to))];
  const touched = `${text.slice(start, end)}\n${text.slice(start, from)}${insert}${text.slice(to, end)}`;
  let depth = Infinity;
  for (const [, indent] of touched.matchAll(/^([ \t]*)[^\s#]/gm)) depth = Math.min(depth, indent!.length);
  return depth;
}

/** From the statement above a change to the one below it, both no deeper than `depth`. */
function blockAround(source: Source, change: Span, depth: number, covered: number): Span {
  const { lines } = source;
  const [first, last] = [lines.numberAt(change.from), lines.numberAt(change.to)];
  const bounds = (line: number): boolean => {
    const indent = /^[ \t]*(?=[^\s#])/.exec(lines.line(line))?.[0].length;
    return indent !== undefined && indent <= depth && startsStatement(source, lines.start(line) + indent);
  };
  let top = first - 1;
  while (top > 1 && lines.start(top) > covered && !bounds(top)) top--;
  let bottom = Math.max(last + 1, lines.numberAt(covered) - 1);
  while (bottom < lines.count && !bounds(bottom)) bottom++;
  return { from: lines.start(Math.max(top, 1)), to: lines.start(bottom + 1) };
}

function startsStatement({ tree }: Source, offset: number): boolean {
  let node = tree?.rootNode.descendantForIndex(offset, offset + 1);
  for (; node?.startIndex === offset; node = node.parent) {
    if (/^(?:block|module)$/.test(node.parent?.type ?? '')) return true;
  }
  return false;
}

function logicalLines(source: Source, span: Span): LogicalLine[] {
  const { text } = source;
  const found: LogicalLine[] = [];
  let depth = 0;
  for (const token of tokensIn(source, span)) {
    if (token.kind === 'comment') continue;
    const line = found.at(-1);
    const gap = line && depth <= 0 ? text.slice(line.last.to, token.from) : '';
    if (line && (!gap.includes('\n') || line.last.text === '\\' || /^ *\\\n/.test(gap))) line.last = token;
    else {
      const lead = text.slice(text.lastIndexOf('\n', token.from) + 1, token.from);
      found.push({ first: token, last: token, indent: indentOf(lead.slice(lead.lastIndexOf('\f') + 1)) });
    }
    depth = Math.max(0, depth + (token.kind === 'open' ? 1 : token.kind === 'close' ? -1 : 0));
  }
  return found;
}

/** The faults in a span that starts at a statement. Blocks opened above the span are taken on trust. */
function faults(source: Source, span: Span): Problem[] {
  const found: Problem[] = [];
  const fault = ({ first }: LogicalLine, message: string): void =>
    void found.push({ from: first.from, to: first.to, message });
  const all = logicalLines(source, span);
  /** The latest line of each open block, outermost first. */
  const open: LogicalLine[] = [];
  for (const line of all) {
    const previous = open.at(-1);
    const deeper = previous
      ? compare(line.indent, previous.indent)
      : span.from === 0
        ? line.indent.length
        : 0;
    if (Number.isNaN(deeper)) fault(line, 'Tabs and spaces are mixed in the indent');
    else if (previous?.last.text === ':' && deeper <= 0)
      fault(previous, 'An indented block must follow this line');
    else if (previous?.last.text !== ':' && deeper > 0) fault(line, 'Unexpected indent');

    let closed: LogicalLine | undefined;
    while (open.length > 0 && !(compare(line.indent, open.at(-1)!.indent) > 0)) {
      closed = open.pop()!;
      const goesOn = closed.indent === line.indent && /^(?:except|finally)$/.test(line.first.text);
      if (closed.first.text === 'try' && !goesOn) fault(closed, 'This "try" has no "except" or "finally"');
    }
    const level = closed && compare(line.indent, closed.indent);
    if (open.length > 0 && level !== undefined && level !== 0)
      fault(line, 'This indent matches no block above it');
    else if (previous?.first.text === '@' && deeper < 0)
      fault(previous, 'This decorator has no definition at its depth');
    else if (
      /^(?:elif|else|except|finally)$/.test(line.first.text) &&
      level === 0 &&
      !continues(closed!, line)
    )
      fault(line, `This "${line.first.text}" follows no block that takes one`);
    open.push(line);
  }
  if (span.to >= source.text.length) {
    if (open.at(-1)?.last.text === ':') fault(open.at(-1)!, 'An indented block must follow this line');
    for (const line of open)
      if (line.first.text === 'try') fault(line, 'This "try" has no "except" or "finally"');
  }
  return found.sort((a, b) => a.from - b.from);
}

const FOLLOWS: Readonly<Record<string, RegExp>> = {
  elif: /^(?:if|elif)$/,
  else: /^(?:if|elif|for|async|while|except)$/,
  except: /^(?:try|except)$/,
  finally: /^(?:try|except|else)$/,
};

function continues(heading: LogicalLine, clause: LogicalLine): boolean {
  return FOLLOWS[clause.first.text]!.test(heading.first.text);
}

/** Which indent is deeper, or NaN when that depends on how wide a tab is. */
function compare(a: string, b: string): number {
  if (a === b) return 0;
  const order = Math.sign(a.length - b.length);
  return order === Math.sign(columns(a) - columns(b)) ? order : NaN;
}

function columns(indent: string): number {
  let column = 0;
  for (const character of indent) column += character === '\t' ? 8 - (column % 8) : 1;
  return column;
}
