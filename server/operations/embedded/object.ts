// An expression of a template that starts with a brace is an object, which a parser of programs takes for a block.
import type { Region } from '../../syntax/embedded/regions.ts';
import type { Match, Step } from '../target.ts';
import { findUses } from '../uses/target.ts';

/** Marks the uses that are keys or shorthands, as `active` is in `:class="{ active }"`. */
export function withKeys(region: Region, { uses, pattern }: Step, matches: Match[]): Match[] {
  const isObject = region.standing === 'expression' && region.text.trimStart().startsWith('{');
  if (!isObject || uses === undefined || pattern !== undefined || matches.length === 0) return matches;
  const wrapped = region.source.withText(`(${region.source.text})`);
  const found = findUses(wrapped, uses, { from: 0, to: wrapped.text.length });
  const byStart = new Map(found.map((use) => [use.from - 1, use]));
  return matches.map((match) => {
    const use = byStart.get(match.from);
    if (!use) return match;
    const shorthand = use.shorthand && { from: use.shorthand.from - 1, to: use.shorthand.to - 1 };
    return { ...match, member: use.member, shorthand };
  });
}
