// Finds the replaced declaration in a new text that holds several. The text need not parse.
import { headOf } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import type { Token } from '../../syntax/tokens.ts';
import { codeLines } from '../indent/code-lines.ts';
import { lastWord } from './lookup.ts';

/** The token at which the declaration itself starts, when the new text puts others before it. */
export function ownStart(
  source: Source,
  text: string,
  tokens: readonly Token[],
  indent: string,
  word: string,
): number {
  const lines = codeLines(text, tokens).filter(({ depth, token }) => depth === 0 && token.kind !== 'close');
  for (const line of lines) {
    if (line !== lines[0] && line.indent !== indent) continue;
    let first = line.index;
    while (
      tokens[first - 1]?.kind === 'comment' &&
      opensLine(text, tokens, first - 1) &&
      !followsBlankLine(text, tokens, first)
    )
      first--;
    const follows =
      line === lines[0] ||
      source.language.indentMatters ||
      followsBlankLine(text, tokens, first) ||
      /^[;}]$/.test(tokens[first - 1]!.text);
    const headEnd = follows ? (headOf(source, text, tokens, first).at(-1)?.to ?? line.token.from) : undefined;
    if (headEnd !== undefined && declares(source, text.slice(headEnd, headEnd + 300), word))
      return line === lines[0] ? 0 : first;
  }
  return 0;
}

function opensLine(text: string, tokens: readonly Token[], index: number): boolean {
  return index === 0 || text.slice(tokens[index - 1]!.to, tokens[index]!.from).includes('\n');
}

function followsBlankLine(text: string, tokens: readonly Token[], index: number): boolean {
  return /\n\s*\n/.test(text.slice(tokens[index - 1]?.to ?? 0, tokens[index]!.from));
}

/** Whether a line names a word as a declaration would: before any parameters, value or type, and not in a call. */
function declares(source: Source, code: string, word: string): boolean {
  const { statement, aroundName } = outlineRulesOf(source)!;
  const line = code.split('\n', 1)[0]!;
  if (statement.has(/^\w*/.exec(line)![0]) || /^[\w.]+\(.*\);?$/.test(line)) return false;
  const bare = (aroundName ? line.replace(aroundName, '') : line).replace(/<[^<>]*>/g, '');
  return lastWord(/^(?:::|[^(={:;<])*/.exec(bare)![0]) === word;
}
