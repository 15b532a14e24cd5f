// Searches written for grep. They are valid here but mean something else, and so find nothing.
import { field, say, type Message } from '../protocol/message.ts';
import type { Target } from '../protocol/targets.ts';

/** What other dialects write, and the way to say it in JavaScript. */
const FOREIGN: readonly [RegExp, string][] = [
  [/^\\\|/, 'For "or", write | alone.'],
  [/^\\[<>]/, 'For the edge of a word, write \\b.'],
  [/^\\[AZz]/, 'For the start or the end, write ^ or $.'],
  [/^\[:[a-z]+:\]/, 'Write a class such as [A-Z], \\d or \\s.'],
];
const LOOKS_LIKE_REGEX = /\w\.[*+]|\w\|\w|\\[bdsw(.]|^\^/;

/** For a search with no match: why its target may not mean what was meant. */
export function dialectHint({ regex, pattern, oldText }: Target): Message | undefined {
  if (regex === undefined)
    return LOOKS_LIKE_REGEX.test(pattern ?? oldText ?? '')
      ? say`If that is a regular expression, send it as ${field('regex')}.`
      : undefined;
  for (const [piece] of regex.matchAll(/\\.|\[:[a-z]+:\]/g)) {
    const advice = FOREIGN.find(([spelling]) => spelling.test(piece))?.[1];
    if (advice) return `In a JavaScript regex, ${piece} is plain text. ${advice}`;
  }
  return undefined;
}
