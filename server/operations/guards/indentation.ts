// Checks the off-side rule by a language's `indentRules`, where its tree-sitter grammar does not enforce it.
import type { Node } from 'web-tree-sitter';
import { spanOf } from '../../syntax/code/captures.ts';
import type { IndentRules, Language } from '../../syntax/language.ts';
import type { Source } from '../../syntax/source.ts';
import type { Problem } from '../../syntax/items.ts';
import { tokensIn, type Token } from '../../syntax/tokens.ts';
import type { Change, ChangeSet } from '../../text/changes.ts';
import { indentOf } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { notCarriedOver, widened } from './regions.ts';

/** A search for a statement that has passed this many lines asks whether it is in one long expression. */
const LINES_PER_SKIP = 100;

/** A statement, or the heading of one, however many lines it is wrapped over. */
interface LogicalLine {
  readonly first: Token;
  last: Token;
  readonly indent: string;
}

/** The indentation errors that changes add. Only the blocks around them are read, until one is found. */
export function addedIndentFaults(before: Source, after: Source, changes: ChangeSet): Problem[] {
  const rules = after.language.indentRules;
  if (!rules) return [];
  let previous = Infinity;
  const regions = widened(changes, (change, covered) => {
    const depth = shallowestTouched(before, change);
    // To stay linear, the search stops at the last change's block, unless this change is less indented.
    const block = blockAround(before, rules, change, depth, depth >= previous ? covered : 0);
    previous = block.from <= covered ? Math.min(previous, depth) : depth;
    return block;
  });
  if (regions.every((region) => faults(after, rules, region.new).length === 0)) return [];
  const whole = (source: Source): Problem[] => faults(source, rules, { from: 0, to: source.text.length });
  const earlier = whole(before);
  const now = whole(after);
  return now.length > earlier.length ? notCarriedOver(earlier, now, changes) : [];
}

/** The least indent of the lines that a change touches, before it and after. */
function shallowestTouched({ text, lines, language }: Source, { from, to, insert }: Change): number {
  const start = lines.start(lines.numberAt(from));
  const end = lines.end(lines.numberAt(to));
  const touched = `${text.slice(start, end)}\n${text.slice(start, from)}${insert}${text.slice(to, end)}`;
  let depth = Infinity;
  for (const line of touched.split('\n')) depth = Math.min(depth, codeIndent(line, language) ?? Infinity);
  return depth;
}

/** The length of a line's indent. Nothing, for a blank line or a comment. */
function codeIndent(line: string, { lexicon }: Language): number | undefined {
  const indent = /^[ \t]*(?=\S)/.exec(line)?.[0].length;
  return lexicon.lineComments.some((open) => line.startsWith(open, indent)) ? undefined : indent;
}

/** From the statement above a change to the one below it, both no deeper than `depth`. */
function blockAround(source: Source, rules: IndentRules, change: Span, depth: number, covered: number): Span {
  const { lines } = source;
  const first = lines.numberAt(change.from);
  const last = lines.numberAt(change.to);
  const bounds = (line: number): boolean => {
    const indent = codeIndent(lines.line(line), source.language);
    return (
      indent !== undefined && indent <= depth && startsStatement(source, rules, lines.start(line) + indent)
    );
  };
  const floor = lines.numberAt(covered);
  const wrapped = (line: number): [number, number] => {
    const { from, to } = expressionAt(source, rules, lines.start(line));
    return [Math.max(floor, lines.numberAt(from)), lines.numberAt(to)];
  };
  let top = first - 1;
  for (let steps = 1; top > 1 && lines.start(top) > covered && !bounds(top); steps++)
    top = Math.min(top - 1, steps % LINES_PER_SKIP === 0 ? wrapped(top)[0] : top);
  let bottom = Math.max(last + 1, floor - 1);
  for (let steps = 1; bottom < lines.count && !bounds(bottom); steps++)
    bottom = Math.max(bottom + 1, steps % LINES_PER_SKIP === 0 ? wrapped(bottom)[1] : bottom);
  return { from: lines.start(Math.max(top, 1)), to: lines.start(bottom + 1) };
}

/** The part of a statement that holds an offset and no block, such as a long table of values. Else the offset. */
function expressionAt({ tree }: Source, { blockNodes }: IndentRules, offset: number): Span {
  const isBlock = (node: Node | null): boolean => blockNodes.includes(node?.type ?? '');
  let found = { from: offset, to: offset };
  let node = tree?.rootNode.descendantForIndex(offset, offset + 1);
  for (; node && !isBlock(node) && !isBlock(node.lastChild); node = node.parent) found = spanOf(node);
  return found;
}

function startsStatement({ tree, parsedSpan }: Source, { blockNodes }: IndentRules, offset: number): boolean {
  if (offset === parsedSpan?.to) return true;
  let node = tree?.rootNode.descendantForIndex(offset, offset + 1);
  for (; node?.startIndex === offset; node = node.parent) {
    if (blockNodes.includes(node.parent?.type ?? '')) return true;
  }
  return false;
}

function logicalLines(source: Source, span: Span): LogicalLine[] {
  const { text } = source;
  const { continuation } = source.language.lexicon;
  const found: LogicalLine[] = [];
  let depth = 0;
  for (const token of tokensIn(source, span)) {
    if (token.kind === 'comment') continue;
    const line = found.at(-1);
    const between = line && depth <= 0 ? text.slice(line.last.to, token.from) : '';
    if (line && (!between.includes('\n') || line.last.text === continuation)) line.last = token;
    else {
      // A form feed resets the indent.
      const lead = text.slice(text.lastIndexOf('\n', token.from) + 1, token.from);
      found.push({ first: token, last: token, indent: indentOf(lead.slice(lead.lastIndexOf('\f') + 1)) });
    }
    if (token.kind === 'open') depth++;
    else if (token.kind === 'close' && depth > 0) depth--;
  }
  return found;
}

function fault({ first }: LogicalLine, message: string): Problem {
  return { from: first.from, to: first.to, message };
}

const NO_BLOCK = 'An indented block must follow this line';

/** The faults in a span that starts at a statement. Blocks opened above the span are assumed to be valid. */
function faults(source: Source, rules: IndentRules, span: Span): Problem[] {
  const found: (Problem | undefined)[] = [];
  /** The latest line of each open block, outermost first. */
  const open: LogicalLine[] = [];
  for (const line of logicalLines(source, span)) {
    const previous = open.at(-1);
    if (previous) found.push(depthFault(rules, previous, line) ?? unfinished(source, rules, previous, line));
    else if (span.from === 0 && line.indent !== '') found.push(fault(line, 'Unexpected indent'));

    let closed: LogicalLine | undefined;
    while (open.length > 0 && !(compare(line.indent, open.at(-1)!.indent) > 0)) {
      closed = open.pop()!;
      found.push(missingClause(rules, closed, line));
    }
    if (closed && open.length > 0 && compare(line.indent, closed.indent) !== 0)
      found.push(fault(line, 'This indent matches no block above it'));
    else if (closed) found.push(strayDecorator(rules, previous!, line) ?? strayClause(rules, closed, line));
    open.push(line);
  }
  if (span.to >= source.text.length) {
    if (open.at(-1)?.last.text === rules.opener) found.push(fault(open.at(-1)!, NO_BLOCK));
    for (const line of open) found.push(missingClause(rules, line));
  }
  return found.filter((problem) => problem !== undefined).sort((a, b) => a.from - b.from);
}

/** A line is deeper than the one before it if, and only if, that one opens a block. */
function depthFault({ opener }: IndentRules, previous: LogicalLine, line: LogicalLine): Problem | undefined {
  const deeper = compare(line.indent, previous.indent);
  if (Number.isNaN(deeper)) return fault(line, 'Tabs and spaces are mixed in the indent');
  if (previous.last.text === opener) return deeper > 0 ? undefined : fault(previous, NO_BLOCK);
  return deeper > 0 ? fault(line, 'Unexpected indent') : undefined;
}

/** The grammar reads on past a line break where a statement cannot end, as after `x =`. */
function unfinished(
  source: Source,
  rules: IndentRules,
  previous: LogicalLine,
  line: LogicalLine,
): Problem | undefined {
  const { kind, text } = previous.last;
  const mayRunOn = text !== rules.opener && (kind === 'mark' || kind === 'word');
  if (!mayRunOn || previous.first.text === rules.decorator || listedFor(rules.clauses, line))
    return undefined;
  if (source.tree?.rootNode.hasError !== false || startsStatement(source, rules, line.first.from))
    return undefined;
  return fault(previous, 'This statement is not finished at the end of its line');
}

/** The keywords that a table lists for a line's first token. That may be any name, even `constructor`. */
function listedFor(table: IndentRules['clauses'], { first }: LogicalLine): readonly string[] | undefined {
  return Object.hasOwn(table, first.text) ? table[first.text] : undefined;
}

/** A statement such as `try` that ends, at `next` or with the file, before the clause that it needs. */
function missingClause(rules: IndentRules, header: LogicalLine, next?: LogicalLine): Problem | undefined {
  const needed = listedFor(rules.needsClause, header);
  if (!needed || (next?.indent === header.indent && needed.includes(next.first.text))) return undefined;
  return fault(header, `This "${header.first.text}" has no "${needed.join('" or "')}"`);
}

function strayDecorator(rules: IndentRules, previous: LogicalLine, line: LogicalLine): Problem | undefined {
  const stray = previous.first.text === rules.decorator && compare(line.indent, previous.indent) < 0;
  return stray ? fault(previous, 'This decorator has no definition at its depth') : undefined;
}

/** A clause such as `else`, below a statement at its depth that takes none. */
function strayClause(rules: IndentRules, above: LogicalLine, line: LogicalLine): Problem | undefined {
  const allowed = listedFor(rules.clauses, line);
  if (!allowed || compare(line.indent, above.indent) !== 0 || allowed.includes(above.first.text))
    return undefined;
  return fault(line, `This "${line.first.text}" follows no block that takes one`);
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
