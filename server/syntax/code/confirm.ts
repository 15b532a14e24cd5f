// Checks a declaration that touches a parse error or a mask against its brackets and its indentation.
import { blanksBefore, indentOf, isBlank } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import { readSource, tokensIn, type Token } from '../tokens.ts';
import type { Declaration } from './assemble.ts';
import { conditionalBalance } from './head.ts';
import { outlineRulesOf } from './rules.ts';

const CONFLICT_MARKER = /^(?:<{7} |={7}$|>{7} )/m;
const BLANK_LINE = /\n[ \t]*\n/;

/** The declarations, each widened over the masked words that are its own, and with a `doubt` where one is left. */
export function confirmed(
  source: Source,
  masked: Source,
  declarations: readonly Declaration[],
  problems: readonly Span[],
): Declaration[] {
  const copies = new Map<Declaration | undefined, Declaration>();
  const ends = new Set(declarations.map((one) => (one.statement ?? one).to));
  for (const declaration of declarations) {
    const parsed = declaration.statement ?? declaration;
    const whole = { from: widenedStart(source, masked, parsed), to: parsed.to };
    const doubt = doubtOfMasks(source, masked, whole) ?? doubtOfErrors(masked, declaration, problems, ends);
    const span = declaration.statement ? { statement: whole } : whole;
    copies.set(declaration, { ...declaration, ...span, parent: copies.get(declaration.parent), doubt });
  }
  return [...copies.values()];
}

/** The text of a line that a mask has emptied. */
function maskedLine(source: Source, masked: Source, number: number): string | undefined {
  if (number < 1 || !isBlank(masked.lines.line(number))) return undefined;
  return source.lines.line(number).trim() || undefined;
}

function widenedStart(source: Source, masked: Source, { from, to }: Span): number {
  const { text, lines } = source;
  const { attached, standalone } = outlineRulesOf(source)!;
  const firstOf = (number: number): number => lines.start(number) + indentOf(lines.line(number)).length;
  const lead = text.slice(blanksBefore(masked.text, from), from).trimStart();
  let start = standalone?.test(lead) ? from : from - lead.length;
  for (let line = lines.numberAt(start); start === firstOf(line); line--) {
    const above = maskedLine(source, masked, line - 1);
    if (above === undefined) break;
    // `#if` belongs to a declaration that holds its `#endif`.
    const opens =
      conditionalBalance(source, above) > 0 && conditionalBalance(source, text.slice(start, to)) < 0;
    if (!opens && (standalone?.test(above) || !attached?.test(above))) break;
    start = firstOf(line - 1);
  }
  return start;
}

function doubtOfMasks(source: Source, masked: Source, { from, to }: Span): string | undefined {
  if (conditionalBalance(source, source.text.slice(from, to)) !== 0)
    return 'it holds only part of a conditional section';
  const number = source.lines.numberAt(from) - 1;
  const above = maskedLine(source, masked, number);
  const unknown = above !== undefined && !outlineRulesOf(source)!.standalone?.test(above);
  return unknown ? `line ${number} may or may not belong to it` : undefined;
}

function doubtOfErrors(
  source: Source,
  declaration: Declaration,
  problems: readonly Span[],
  ends: ReadonlySet<number>,
): string | undefined {
  if (problems.length === 0) return undefined;
  const { lines, text } = source;
  const span = declaration.statement ?? declaration;
  const reader = readSource(source);
  const before = reader.previousCode(span.from);
  const after = reader.nextCode(span.to);
  const touches = (from: number, to: number): boolean =>
    problems.some((problem) => problem.from <= to && from <= problem.to);
  if (!touches(before?.to ?? 0, after?.from ?? text.length)) return undefined;

  const around = lines.around({ from: before?.from ?? 0, to: after?.to ?? text.length });
  if (CONFLICT_MARKER.test(text.slice(around.from, around.to))) return 'it touches a merge conflict';
  const tokens = tokensIn(source, span).filter(({ kind }) => kind !== 'comment');
  if (!isBalanced(source, tokens)) return 'its brackets do not pair';
  if (
    before &&
    !isBoundary(source, before, span, !ends.has(before.to) && touches(before.from, before.to - 1))
  )
    return 'the code before it does not parse';
  if (after && goesOn(source, span, after)) return 'the code after it seems to be part of it';
  return holdsNext(source, declaration, tokens) ? 'it seems to run into the next declaration' : undefined;
}

/** Whether the token before a span is clearly the end of something else. */
function isBoundary(source: Source, before: Span & { text: string }, span: Span, inError: boolean): boolean {
  const gap = source.text.slice(before.to, span.from);
  return (
    /^[;{}:,]$/.test(before.text) ||
    BLANK_LINE.test(gap) ||
    isDirectiveLine(source, before.from) ||
    (gap.includes('\n') && !inError)
  );
}

function isDirectiveLine({ lines, language }: Source, offset: number): boolean {
  const line = lines.line(lines.numberAt(offset)).trimStart();
  return language.lexicon.directives?.some((mark) => line.startsWith(mark)) ?? false;
}

function depthAt({ lines }: Source, offset: number): number {
  return indentOf(lines.line(lines.numberAt(offset))).length;
}

function isBalanced({ language }: Source, tokens: readonly Token[]): boolean {
  let depth = 0;
  for (const { kind, text } of tokens) {
    if (kind !== 'open' && kind !== 'close') continue;
    if (language.loneBrackets && text !== '{' && text !== '}') continue;
    depth += kind === 'open' ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** Whether the token after a span continues it: on its last line, as its body, or on a deeper line. */
function goesOn(source: Source, span: Span, after: Span & { text: string }): boolean {
  const { lines, text } = source;
  if (/^[,;)}]$/.test(after.text) || isDirectiveLine(source, after.from)) return false;
  if (lines.numberAt(after.from) === lines.numberAt(span.to)) return !/[;}]/.test(text[span.to - 1]!);
  if (text[span.to - 1] === ';') return false;
  return after.text === '{' || depthAt(source, after.from) > depthAt(source, span.from);
}

/** Whether a line outside all brackets starts anew, at the declaration's own depth. */
function holdsNext(source: Source, { nameAt, from }: Declaration, tokens: readonly Token[]): boolean {
  const own = depthAt(source, from);
  let depth = 0;
  return tokens.some((token, i) => {
    const outside = depth === 0;
    depth += Number(token.kind === 'open') - Number(token.kind === 'close');
    const previous = tokens[i - 1];
    if (!outside || !previous || token.from <= nameAt || i === tokens.length - 1) return false;
    const gap = source.text.slice(previous.to, token.from);
    if (!gap.includes('\n') || token.kind !== 'word' || depthAt(source, token.from) > own) return false;
    return source.language.indentMatters || BLANK_LINE.test(gap) || /^[;}]$/.test(previous.text);
  });
}
