// Members that commas part, such as an enum's variants. The shape check mends the commas beside a new one.
import type { Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource, tokenize } from '../../syntax/tokens.ts';

export function isInCommaList(source: Source, { from, to, statement }: Declaration): boolean {
  const reader = readSource(source);
  return !statement && (reader.nextCode(to)?.text === ',' || reader.previousCode(from)?.text === ',');
}

/** A text without the comma that its code ends in. A comment after the code stays. */
export function withoutLastComma(source: Source, text: string): string {
  const last = tokenize(text, source.language).findLast(({ kind }) => kind !== 'comment');
  return last?.text === ',' ? text.slice(0, last.from) + text.slice(last.to) : text;
}
