// Is the first line's indent missing? New code often starts at its first word, as `read` gives it, with its later
// lines already at the depth of the file. An insertion and a replacement have different evidence, and so a rule each.
import { headOf } from '../../syntax/code/head.ts';
import { closesBlock, keywordsOf } from '../../syntax/keywords.ts';
import type { Language } from '../../syntax/language.ts';
import { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Lexeme } from '../../syntax/lexer/reader.ts';
import type { Source } from '../../syntax/source.ts';
import { readText, tokenize, type Token } from '../../syntax/tokens.ts';
import { indentOf } from '../../text/indent.ts';
import { codeLines, type CodeLine } from './code-lines.ts';
import { isShallower } from './reindent.ts';

/**
 * For an insertion: whether the later lines prove that an unindented first line stands for one at `indent`:
 * what it opens is closed at that depth, or the next statement starts there.
 */
export function lacksIndent({ language, indentUnit }: Source, text: string, indent: string): boolean {
  const blocks = new Blocks(readText(text, language));
  const indentAt = (offset: number): string => indentOf(text.slice(text.lastIndexOf('\n', offset) + 1));
  const first = blocks.next(0);
  if (!first) return false;
  if (text.lastIndexOf('\n', first.from) >= 0) return indentAt(first.from) === indent;

  let last: Lexeme;
  let next: Lexeme | undefined = first;
  do {
    const end: number | undefined = blocks.end(next);
    if (end === undefined) return false;
    last = blocks.reader.at(end - 1)!;
    const wrapped = text.slice(next.to, end).includes('\n') && last.kind !== 'tail';
    if (wrapped && isClosingLine(language, text.slice(text.lastIndexOf('\n', end - 1), end)))
      return indentAt(end - 1) === indent;
    next = blocks.next(end);
  } while (next && !blocks.opensLine(next.from));

  if (!next) return false;
  if (language.indentMatters && last.text === ':') return indentAt(next.from) === indent + indentUnit;
  if (next.text === '{') return indentAt(next.from) === indent;
  return isWholeStatement(language, first, last) && next.kind === 'word' && indentAt(next.from) === indent;
}

function isClosingLine(language: Language, line: string): boolean {
  return closesBlock(language, line) || /^\s*\/>/.test(line);
}

/** Whether the line from `first` to `last` leaves nothing to the next, as `a +` and `if (a)` do. */
function isWholeStatement(language: Language, first: Lexeme, last: Lexeme): boolean {
  if (last.kind === 'mark') return last.text === ';';
  const { headers, labels } = keywordsOf(language);
  return language.indentMatters === true || !(headers.has(first.text) || labels.has(first.text));
}

/** For a replacement: the indent that an unindented first line stands for. `indent` is that of `replaced`. */
export function impliedIndent(source: Source, text: string, indent: string, replaced: string): string {
  const { language } = source;
  const firstEnd = text.indexOf('\n');
  if (firstEnd < 0) return '';
  const tokens = tokenize(text, language);
  const later = codeLines(text, tokens).filter(({ token }) => token.from > firstEnd);
  const outer = later.filter(({ depth }) => depth <= 0);

  // After a comment or a decorator, the declaration itself shows the depth.
  const headEnd = headOf(source, text, tokens).at(-1)?.to ?? 0;
  const [second] = outer;
  if (second && second.token.from <= headEnd) return second.indent;
  // So does a second statement at the depth of the file.
  if (second?.indent === indent && startsStatement(language, tokens, second)) return indent;

  const statements = outer.filter(({ token }) => token.kind !== 'close');
  if (language.indentMatters && statements.length > 0) {
    const isBody = isShallower(indent, statements[0]!.indent);
    return isBody && statements.every((line) => line.indent.startsWith(indent)) ? indent : '';
  }
  const { startsAlike, endsAlike } = compareLines(text.trimEnd(), replaced);
  if (startsAlike && endsAlike) return indent;
  const closer = closerIndent(language, text, tokens, later, indent);
  if (closer !== undefined) return closer;

  const code = later.filter(({ token }) => !token.text.startsWith('#'));
  const atFileDepth = (line: CodeLine): boolean =>
    isShallower(indent, line.indent) || (startsAlike && line.indent === indent);
  return code.length > 0 && code.every(atFileDepth) ? indent : '';
}

function startsStatement(language: Language, tokens: readonly Token[], line: CodeLine): boolean {
  const before = tokens.slice(0, line.index).findLast(({ kind }) => kind !== 'comment')?.text;
  if (line.token.kind !== 'word' || before === undefined) return false;
  return language.indentMatters ? before !== ':' && before !== '\\' : before === ';';
}

/** Whether two texts have their second lines at one depth, and whether they have the same last line. */
function compareLines(text: string, other: string): { startsAlike: boolean; endsAlike: boolean } {
  const lines = text.split('\n');
  const others = other.split('\n');
  return {
    startsAlike: lines.length > 1 && others.length > 1 && indentOf(lines[1]!) === indentOf(others[1]!),
    endsAlike: lines.at(-1) === others.at(-1),
  };
}

/** The indent of a last line that closes what the first line opened, and so stands as deep. */
function closerIndent(
  language: Language,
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
  const closes =
    last.token.kind === 'close' ? !later.some(wraps) : closesBlock(language, text.slice(last.token.from));
  if (!closes) return undefined;
  if (last.indent === indent || last.indent === '') return last.indent;
  const inside = later.slice(0, -1);
  const encloses = inside.length > 0 && inside.every((line) => isShallower(last.indent, line.indent));
  return encloses && last.token.text !== ')' ? last.indent : undefined;
}
