import type { Source } from '../syntax/source.ts';
import type { Match } from './target.ts';

/** A match as its own kind made it, with the source that it lies in. */
export function innermost(source: Source, match: Match): { source: Source; match: Match } {
  return match.inner ? innermost(match.inner.region.source, match.inner.match) : { source, match };
}
