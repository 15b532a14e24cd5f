// What stands before a declaration proper: comments, decorators and `export`. The text need not parse.
import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import { tokenize, type Token } from '../tokens.ts';
import { outlineRulesOf } from './rules.ts';

/** Each part includes the white space after it. */
export interface HeadPart extends Span {
  readonly kind: 'comment' | 'decorator' | 'export';
}

/** The parts that a text opens with, from its token `first` on. */
export function headOf(
  source: Source,
  text: string,
  tokens: readonly Token[] = tokenize(text, source.language),
  first = 0,
): HeadPart[] {
  const rules = outlineRulesOf(source);
  const parts: HeadPart[] = [];
  for (let i = first; i < tokens.length;) {
    const { from } = tokens[i]!;
    const exportEnd = matchEnd(rules?.export, text, from);
    let kind: HeadPart['kind'];
    if (matchEnd(rules?.decorator, text, from)) {
      kind = 'decorator';
      i = afterDecorator(tokens, i);
    } else if (tokens[i]!.kind === 'comment') {
      kind = 'comment';
      i++;
    } else if (exportEnd && /\s/.test(text[exportEnd] ?? '')) {
      kind = 'export';
      while (i < tokens.length && tokens[i]!.from < exportEnd) i++;
    } else break;
    parts.push({ kind, from, to: tokens[i]?.from ?? text.length });
  }
  return parts;
}

function matchEnd(sticky: RegExp | undefined, text: string, at: number): number | undefined {
  if (!sticky) return undefined;
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

/** A decorator runs to the first white space outside its brackets. */
function afterDecorator(tokens: readonly Token[], start: number): number {
  let depth = 0;
  for (let i = start; i < tokens.length; i++) {
    const token = tokens[i]!;
    const next = tokens[i + 1];
    if (token.kind === 'open') depth++;
    if (token.kind === 'close') depth--;
    if (depth > 0 || !next || (i === start && token.text === '@')) continue;
    const spacedArguments = next.text === '(' && token.kind === 'word' && next.from === token.to + 1;
    if (next.from > token.to ? !spacedArguments : token.kind === 'close' && next.kind === 'word')
      return i + 1;
  }
  return tokens.length;
}
