// The lines of a text that start with code, each with its indent and bracket depth. The text need not parse.
import type { Token } from '../../syntax/tokens.ts';
import { lastLine } from '../../text/lines.ts';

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
    const space = text.slice(tokens[index - 1]?.to ?? 0, token.from);
    if (index === 0 || space.includes('\n')) indent = lastLine(space);
    if (token.kind === 'comment') continue;
    if (indent !== undefined) lines.push({ index, token, indent, depth });
    indent = undefined;
    if (token.kind === 'open') depth++;
  }
  return lines;
}
