// Where a name stands in a text as a whole word. It needs no grammar.
import type { Span } from '../../text/lines.ts';

const WORD_BEFORE = /(?<=[\p{L}\p{N}\p{M}_])/uy;
const WORD_AFTER = /[\p{L}\p{N}\p{M}_]/uy;

export function matchesAt(sticky: RegExp, text: string, offset: number): boolean {
  sticky.lastIndex = offset;
  return sticky.test(text);
}

export function wholeWords(text: string, name: string): Span[] {
  const words: Span[] = [];
  if (name === '') return words;
  const startsWord = matchesAt(WORD_AFTER, name, 0);
  for (let from = text.indexOf(name); from >= 0; from = text.indexOf(name, from + 1)) {
    const to = from + name.length;
    const joinsBefore = startsWord && matchesAt(WORD_BEFORE, text, from);
    if (!joinsBefore && !matchesAt(WORD_AFTER, text, to)) words.push({ from, to });
  }
  return words;
}
