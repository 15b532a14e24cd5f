import type { Source } from '../../syntax/source.ts';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { matchAt, type PatternMatch } from './captures.ts';
import { Matcher } from './matcher.ts';
import type { Pattern } from './pattern.ts';

/** Every match in a scope, in order. It stops one past the limit, which is enough to be refused. */
export function search(source: Source, pattern: Pattern, scope: Span): PatternMatch[] {
  const text = source.text.slice(scope.from, scope.to);
  if (pattern.parts.some(({ kind, text: word }) => kind === 'word' && !text.includes(word))) return [];
  const matcher = new Matcher(source, pattern, scope);
  const matches: PatternMatch[] = [];
  for (const partSpans of matcher.matches()) {
    if (matches.push(matchAt(matcher.blocks, pattern, partSpans, scope)) > limits.matches) break;
  }
  return matches.sort((a, b) => a.from - b.from || b.to - a.to);
}
