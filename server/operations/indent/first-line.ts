// New code often starts at its first word, with its later lines already at the depth of the file.
import { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Lexeme } from '../../syntax/lexer/reader.ts';
import type { Source } from '../../syntax/source.ts';
import { readText } from '../../syntax/tokens.ts';
import { indentOf } from '../../text/indent.ts';

/** These may govern the line below with no bracket or colon to show it. */
const HEADER = /^(?:if|else|for|foreach|while|do|using|lock|case|default|when)$/;
const CLOSER = /^\s*(?:[)\]}]|<\/|\/>|(?:end|fi|done|esac)\b)/;

/**
 * Whether the later lines prove that an unindented first line stands for one at `indent`:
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
    if (wrapped && CLOSER.test(text.slice(text.lastIndexOf('\n', end - 1), end)))
      return indentAt(end - 1) === indent;
    next = blocks.next(end);
  } while (next && !blocks.opensLine(next.from));

  if (!next) return false;
  if (language.indentMatters && last.text === ':') return indentAt(next.from) === indent + indentUnit;
  if (next.text === '{') return indentAt(next.from) === indent;
  const ended =
    last.text === ';' || (last.kind !== 'mark' && (language.indentMatters || !HEADER.test(first.text)));
  return ended && next.kind === 'word' && indentAt(next.from) === indent;
}
