// Sets a declaration's text at the depth of its place, whatever depth it came at.
import { headOf } from '../../syntax/code/head.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize, type Token } from '../../syntax/tokens.ts';
import { indentOf, isBlank } from '../../text/indent.ts';
import { lastLine } from '../../text/lines.ts';
import { atMargin, linesInsideStrings, reindent } from './reindent.ts';
import { lacksIndent } from './first-line.ts';

/** A line that opens with code. */
export interface CodeLine {
  /** The index of its first token. */
  readonly index: number;
  readonly token: Token;
  readonly indent: string;
  /** The brackets open at its start, without one that it starts by closing. */
  readonly depth: number;
}

export function codeLines(text: string, tokens: readonly Token[]): CodeLine[] {
  const lines: CodeLine[] = [];
  let depth = 0;
  /** The indent of the present line, until its first token of code. */
  let indent: string | undefined;
  for (const [index, token] of tokens.entries()) {
    if (token.kind === 'close') depth--;
    const gap = text.slice(tokens[index - 1]?.to ?? 0, token.from);
    if (index === 0 || gap.includes('\n')) indent = lastLine(gap);
    if (token.kind === 'comment') continue;
    if (indent !== undefined) lines.push({ index, token, indent, depth });
    indent = undefined;
    if (token.kind === 'open') depth++;
  }
  return lines;
}

/** Whole lines with the first at `indent`. `present` is the text that they replace, if any. */
export function setAtDepth(source: Source, text: string, indent: string, present?: string): string {
  const [, blanks, block] = /^((?:[ \t]*\n)*)([^]*)$/.exec(text) as unknown as [string, string, string];
  const fixed = linesInsideStrings(source, block);
  const moves = (line: string, i: number): boolean =>
    !fixed.has(i) && !isBlank(line) && !atMargin(source, line);
  const lines = block.split('\n');
  const unstated = (): string => {
    if (present !== undefined) return hiddenIndent(source, block, indent, present);
    const deep = lines.every((line, i) => i === 0 || !moves(line, i) || line.startsWith(indent));
    return deep && lacksIndent(source, block, indent) ? indent : '';
  };
  const base = indentOf(block) || unstated();
  lines[0] = base + lines[0]!.slice(indentOf(block).length);
  const foreign = source.indentUnit === '\t' ? ' ' : '\t';
  const fits =
    present?.includes(`\n${foreign}`) || !lines.some((line, i) => moves(line, i) && line[0] === foreign);
  if (base === indent && fits) return blanks + lines.join('\n');
  // A label or comment in the margin must not pass for the depth of the whole.
  const evened = lines.map((line, i) =>
    moves(line, i) && isShallower(indentOf(line), base) ? base + line.trimStart() : line,
  );
  return blanks + reindent(source, evened.join('\n'), indent);
}

function isShallower(indent: string, base: string): boolean {
  return indent !== base && base.startsWith(indent);
}

/**
 * The indent that an unindented first line stands for. `read` gives a declaration from its first word,
 * so the later lines may be at the file's depth, or else be relative to the margin.
 */
function hiddenIndent(source: Source, text: string, indent: string, present: string): string {
  const firstEnd = text.indexOf('\n');
  if (firstEnd < 0) return '';
  const tokens = tokenize(text, source.language);
  const later = codeLines(text, tokens).filter(({ token }) => token.from > firstEnd);
  const outer = later.filter(({ depth }) => depth <= 0);

  // After a comment or a decorator, the declaration itself shows the depth.
  const headEnd = headOf(source, text, tokens).at(-1)?.to ?? 0;
  if (outer[0] && outer[0].token.from <= headEnd) return outer[0].indent;

  // So does a second statement at the depth of the file.
  const second = outer[0]?.indent === indent && outer[0].token.kind === 'word' ? outer[0] : undefined;
  const ending = second && tokens.slice(0, second.index).findLast(({ kind }) => kind !== 'comment')?.text;
  if (ending && (source.language.indentMatters ? ending !== ':' && ending !== '\\' : ending === ';'))
    return indent;

  const statements = outer.filter(({ token }) => token.kind !== 'close');
  if (source.language.indentMatters && statements.length > 0) {
    const below = isShallower(indent, statements[0]!.indent);
    return below && statements.every((line) => line.indent.startsWith(indent)) ? indent : '';
  }
  const [own, old] = [text.trimEnd().split('\n'), present.split('\n')];
  const startsAlike = old.length > 1 && own.length > 1 && indentOf(own[1]!) === indentOf(old[1]!);
  if (startsAlike && own.at(-1) === old.at(-1)) return indent;
  const closer = closerIndent(text, tokens, later, indent);
  if (closer !== undefined) return closer;

  const code = later.filter(({ token }) => !token.text.startsWith('#'));
  const inFile = (line: CodeLine): boolean =>
    isShallower(indent, line.indent) || (startsAlike && line.indent === indent);
  return code.length > 0 && code.every(inFile) ? indent : '';
}

/** The indent of a last line that closes what the first line opened, and so stands as deep. */
function closerIndent(
  text: string,
  tokens: readonly Token[],
  later: readonly CodeLine[],
  indent: string,
): string | undefined {
  const last = later.at(-1);
  if (!last || last.depth > 0) return undefined;
  // The brackets of a wrapped expression close deeper than the line that starts it.
  const wraps = ({ depth, token, index }: CodeLine): boolean =>
    depth <= 0 && (/^[.?|&+:]/.test(token.text) || /^=>?$/.test(tokens[index - 1]!.text));
  const chained = later.some(wraps);
  if (last.token.kind === 'close' ? chained : !/^(?:end\b|<\/)/.test(text.slice(last.token.from)))
    return undefined;
  if (last.indent === indent || last.indent === '') return last.indent;
  const inside = later.slice(0, -1);
  const encloses = inside.length > 0 && inside.every((line) => isShallower(last.indent, line.indent));
  return encloses && last.token.text !== ')' ? last.indent : undefined;
}
