// Symbols in a file with merge conflicts. Its tree shows only our side, so each is looked up on their side too.
import { field, say } from '../../protocol/message.ts';
import { conflictsOf, theirSideOf, type Conflict } from '../../syntax/conflicts/markers.ts';
import type { Source } from '../../syntax/source.ts';
import { ordered, overlaps } from '../../text/changes.ts';
import { isBlank } from '../../text/indent.ts';
import { contains, type Span } from '../../text/lines.ts';
import { findSymbols, symbolTarget, type SymbolMatch } from '../code/symbol.ts';
import { lineRange } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import type { Plan, Selection, TargetKind } from '../target.ts';

interface MergedSymbol extends SymbolMatch {
  /** A conflict that holds both a part of it and other code. */
  readonly shares?: Conflict;
}

/** One symbol from both its versions, with the whole of each conflict that it starts or ends in. */
function merged(source: Source, ours: SymbolMatch, theirs: SymbolMatch): MergedSymbol {
  let from = Math.min(ours.from, theirs.from);
  let to = Math.max(ours.to, theirs.to);
  let shares: Conflict | undefined;
  const holdsAll = (symbol: Span, side: Span): boolean =>
    isBlank(source.text.slice(side.from, Math.min(symbol.from, side.to))) &&
    /^[\s,;]*$/.test(source.text.slice(Math.max(symbol.to, side.from), side.to));
  for (const conflict of conflictsOf(source).real) {
    if (!overlaps({ from, to }, conflict) || contains({ from, to }, conflict)) continue;
    if (!holdsAll(ours, conflict.ours) || !holdsAll(theirs, conflict.theirs)) shares = conflict;
    from = Math.min(from, conflict.from);
    to = Math.max(to, conflict.to - Number(source.text[conflict.to - 1] === '\n'));
  }
  if (from === ours.from && to === ours.to) return ours;
  return { ...ours, from, to, shares, declaration: { ...ours.declaration, from, to, statement: undefined } };
}

function find(source: Source, name: string, scope: Span): MergedSymbol[] {
  const { real } = conflictsOf(source);
  const reach = (span: Span): Span[] => [span, ...real.filter((conflict) => overlaps(conflict, span))];
  const unpaired = new Set(findSymbols(theirSideOf(source), name, scope));
  const found = findSymbols(source, name, scope).map((ours) => {
    const twin = [...unpaired].find(
      (theirs) => theirs.label === ours.label && reach(ours).some((span) => overlaps(span, theirs)),
    );
    if (twin) unpaired.delete(twin);
    return twin ? merged(source, ours, twin) : ours;
  });
  return ordered([...found, ...unpaired]);
}

function refuseShared(source: Source, { label, shares }: MergedSymbol): Refusal | undefined {
  if (!shares) return undefined;
  return new Refusal(
    'changes-meaning',
    `${label} shares the merge conflict in ${lineRange(source.lines.covering(shares))} with other code.`,
    { advice: say`Resolve that first, with ${field('conflict', true)}.` },
  );
}

/** Where a body starts or ends in a conflict, a new member would belong to our side alone. */
function refuseOneSided(
  source: Source,
  { match, step }: Selection,
  plan: Plan | Refusal,
): Refusal | undefined {
  if (plan instanceof Refusal || (step.at !== 'start' && step.at !== 'end')) return undefined;
  const entered = conflictsOf(source).real.find(
    (conflict) =>
      !contains(conflict.ours, match) &&
      !contains(conflict.theirs, match) &&
      plan.changes.some(({ from }) => from > conflict.from && from < conflict.to - 1),
  );
  if (!entered) return undefined;
  return new Refusal(
    'changes-meaning',
    `The ${step.at} of ${match.label} lies in the merge conflict in ${lineRange(source.lines.covering(entered))}, so only one side would get the new text.`,
    { advice: say`Resolve that first, with ${field('conflict', true)}.` },
  );
}

export const mergedSymbolTarget: TargetKind<MergedSymbol> = {
  ...symbolTarget,
  find: (source, step, { scope }) => find(source, step.symbol!, scope),
  change(source, picks) {
    const plans = symbolTarget.change(source, picks);
    return picks.map(
      (pick, i) => refuseShared(source, pick.match) ?? refuseOneSided(source, pick, plans[i]!) ?? plans[i]!,
    );
  },
  carry: (source, match, destination) =>
    refuseShared(source, match) ?? symbolTarget.carry!(source, match, destination),
};
