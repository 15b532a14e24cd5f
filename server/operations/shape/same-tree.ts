// One name for another, which the grammar reads as the same kind of token, leaves the rest of the tree as it was.
import type { Comparison } from './comparison.ts';
import { placeOf, type Rewrite } from './parentheses.ts';

/** Whether a rewrite only spells its first name anew, as `load(…)` to `fetch(…)` does. */
export function keepsTree({ old, now }: Comparison, rewrite: Rewrite): boolean {
  const { change, start, pieces } = rewrite;
  const was = old.reader.at(change.from);
  const is = now.reader.at(start);
  if (now.hasError || was?.from !== change.from || was.to > change.to || is?.from !== start) return false;
  if (change.insert !== is.text + old.source.text.slice(was.to, change.to)) return false;
  // A captured name may mean something else in its new place.
  if (pieces.some((piece) => piece.role === 'capture' && placeOf(rewrite, piece).from < is.to)) return false;
  const type = old.exactly(was)?.type;
  return type !== undefined && old.facts.kinds.identifier.has(type) && now.exactly(is)?.type === type;
}
