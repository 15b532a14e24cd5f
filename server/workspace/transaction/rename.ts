// Picks the uses that a rename takes, from those that were found in all its files.
import type { SymbolMatch } from '../../operations/code/symbol.ts';
import { innermost } from '../../operations/innermost.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Match, Step } from '../../operations/target.ts';
import { refuseUnnamed, selectRenames } from '../../operations/uses/rename.ts';
import type { UseMatch } from '../../operations/uses/target.ts';
import type { Source } from '../../syntax/source.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { Rename } from '../uses/rename.ts';
import type { Draft } from './drafts.ts';

/** `matches` are those of a rename's anchor. */
export async function checkAnchor(
  source: Source,
  { symbol }: Step,
  matches: readonly Match[],
): Promise<Refusal | undefined> {
  if (symbol === undefined) return undefined;
  return yielding(() => {
    const refusals = matches.map((found) => {
      const inner = innermost(source, found);
      return refuseUnnamed(inner.source, [(inner.match as SymbolMatch).declaration], symbol);
    });
    return refusals.includes(undefined) ? undefined : refusals[0];
  });
}

/** `found` are the matches of `step`, which is one of `uses`. */
export async function chooseRenames(
  found: ReadonlyMap<Draft, readonly Match[]>,
  step: Step,
  { neighbours, caution }: Rename,
): Promise<Map<Draft, Match[]> | Refusal> {
  const drafts = [...found.keys()];
  const files = drafts.map((draft) => ({
    source: draft.document!.source,
    uses: found.get(draft) as UseMatch[],
  }));
  const chosen = await yielding(() => selectRenames(files, neighbours, step, caution));
  return chosen instanceof Refusal ? chosen : new Map(drafts.map((draft, i) => [draft, chosen[i]!]));
}
