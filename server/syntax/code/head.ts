// What stands before a declaration proper: comments, a template header, decorators and `export`. The text need not parse.
import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import { tokenize, type Token } from '../tokens.ts';
import { outlineRulesOf } from './rules.ts';

/** Each part includes the white space after it. */
export interface HeadPart extends Span {
  readonly kind: 'comment' | 'header' | 'decorator' | 'export' | 'modifier';
}

/** The parts that a fact of the same name matches whole. */
const WORDED = ['header', 'export', 'modifier'] as const;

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
    const decoratorEnd = matchEnd(rules?.decorator, text, from);
    const words = WORDED.map((kind) => ({ kind, end: matchEnd(rules?.[kind], text, from) ?? 0 })).find(
      ({ kind, end }) => end > 0 && (kind === 'header' || /\s/.test(text[end] ?? '')),
    );
    let kind: HeadPart['kind'];
    if (decoratorEnd) {
      kind = 'decorator';
      i = afterDecorator(tokens, i, decoratorEnd);
    } else if (tokens[i]!.kind === 'comment') {
      kind = 'comment';
      i++;
    } else if (words) {
      kind = words.kind;
      while (i < tokens.length && tokens[i]!.from < words.end) i++;
    } else break;
    parts.push({ kind, from, to: tokens[i]?.from ?? text.length });
  }
  // An `#if` whose `#endif` comes later holds more than attributes.
  while (parts.length > 0 && conditionalBalance(source, text.slice(parts[0]!.from, parts.at(-1)!.to)) > 0)
    parts.pop();
  return parts;
}

/** How many more conditional sections a text opens than it closes. */
export function conditionalBalance(source: Source, text: string): number {
  const rules = outlineRulesOf(source);
  const count = (regex?: RegExp): number => (regex && text.match(regex)?.length) ?? 0;
  return count(rules?.conditional) - count(rules?.conditionalEnd);
}

export function matchEnd(sticky: RegExp | undefined, text: string, at: number): number | undefined {
  if (!sticky) return undefined;
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

/** A decorator runs past its opening, to the first white space outside its brackets. */
function afterDecorator(tokens: readonly Token[], start: number, openingEnd: number): number {
  let depth = 0;
  for (let i = start; i < tokens.length; i++) {
    const token = tokens[i]!;
    const next = tokens[i + 1];
    if (token.kind === 'open') depth++;
    if (token.kind === 'close') depth--;
    if (depth > 0 || !next || token.to < openingEnd || (i === start && token.text === '@')) continue;
    const spacedArguments = next.text === '(' && token.kind === 'word' && next.from === token.to + 1;
    if (next.from > token.to ? !spacedArguments : token.kind === 'close' && next.kind === 'word')
      return i + 1;
  }
  return tokens.length;
}
