import type { Source } from '../../syntax/source.ts';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { matchAt, type PatternMatch } from './captures.ts';
import { Matcher } from './matcher.ts';
import type { Pattern } from './pattern.ts';

export interface Found {
  readonly matches: PatternMatch[];
  /** Where the tokens fit, but are a member's call, or cut an operand. */
  readonly members: readonly number[];
  readonly cuts: readonly number[];
}

/** Every match in a scope, in order. It stops one past the limit, which is enough to be refused. */
export function search(source: Source, pattern: Pattern, scope: Span): Found {
  const text = source.text.slice(scope.from, scope.to);
  if (pattern.parts.some(({ kind, text: word }) => kind === 'word' && !text.includes(word)))
    return { matches: [], members: [], cuts: [] };
  const matcher = new Matcher(source, pattern, scope);
  const matches: PatternMatch[] = [];
  for (const partSpans of matcher.matches()) {
    if (matches.push(matchAt(matcher.blocks, pattern, partSpans, scope)) > limits.matches) break;
  }
  const { members, cuts } = matcher;
  return { matches: matches.sort((a, b) => a.from - b.from || b.to - a.to), members, cuts };
}
