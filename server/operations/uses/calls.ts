// `uses` with `pattern`: the matches that start at a use. Its qualifier lies before the match, and so stays.
import { field, filePath, say } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource, tokenize } from '../../syntax/tokens.ts';
import { isQualified } from '../../syntax/uses/identifiers.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { counted } from '../../text/plural.ts';
import { clip, lineRange } from '../listing.ts';
import type { PatternMatch } from '../pattern/captures.ts';
import { patternTarget } from '../pattern/target.ts';
import { Refusal } from '../refusal.ts';
import type { Plan, Search, Selection, Step, TargetKind } from '../target.ts';
import type { UsesStep } from './resolution.ts';
import { findUses, usesTarget, type UseMatch } from './target.ts';

type CallMatch = PatternMatch & Pick<UseMatch, 'role' | 'certain'>;

async function find(source: Source, step: Step, search: Search): Promise<CallMatch[] | Refusal> {
  const all = await usesTarget.find(source, step, search);
  if (all instanceof Refusal) return all;
  const uses = all.filter(({ role }) => role !== 'declaration');
  if (uses.length === 0) return [];
  const starts = new Map(uses.map((use) => [use.from, use]));
  const found = await patternTarget.find(source, step, { ...search, passedOver: undefined, anyCallee: true });
  if (found instanceof Refusal) return found;
  const matches = found.flatMap((match) => {
    const use = starts.get(match.from);
    return use ? [{ ...match, role: use.role, certain: use.certain }] : [];
  });
  const matched = new Set(matches.map(({ from }) => from));
  for (const use of uses) if (!matched.has(use.from)) passOver(source, use, search);
  return matches;
}

function passOver(source: Source, { role, from }: UseMatch, { passedOver }: Search): void {
  if (role === 'import') return;
  const place = say`${filePath(source.path)}:${source.lines.numberAt(from)}`;
  passedOver?.add(
    `unmatched ${role}`,
    (count) =>
      say`The pattern does not fit ${counted(count, role)} of that name, such as ${place}. ${field('uses')} alone lists all.`,
  );
}

function explain(source: Source, step: UsesStep, search: Search): Refusal {
  const uses = findUses(source, step.uses!, search.scope, step.resolution);
  if (uses.length === 0) return usesTarget.explain(source, step, search);
  const name = identifierOf(source, step.uses!);
  return new Refusal(
    'not-found',
    `The pattern starts at none of the ${counted(uses.length, 'use')} of ${name}.`,
    {
      advice: say`Start it with the bare name, as in ${field('pattern', `${name}(…)`)}.`,
    },
  );
}

function change(source: Source, picks: readonly Selection<CallMatch>[]): (Plan | Refusal)[] {
  const plans = patternTarget.change(source, picks);
  return picks.map((pick, i) => refuseParting(source, pick) ?? plans[i]!);
}

/** `wrap(save(…))` in place of the call in `db.save(1)` would give `db.wrap(save(1))`, and deleting it leaves `db.`. */
function refuseParting(source: Source, { match, step }: Selection<CallMatch>): Refusal | undefined {
  if (step.force || step.at === 'after' || !isQualified(readSource(source), match)) return undefined;
  const name = identifierOf(source, step.uses!);
  const tokens = tokenize(step.newText ?? '', source.language).map(({ text }) => text);
  const keepsPlace = step.at === undefined && tokens.length > 0 && tokens.indexOf(name) <= 0;
  if (keepsPlace) return undefined;
  const lines = source.lines.covering(match);
  return new Refusal(
    'changes-meaning',
    `The qualifier stays where it is, and would be parted from ${name} in ${lineRange(lines)}: ${clip(source.lines.line(lines[0]).trim(), 100)}`,
    {
      advice: say`To take the qualifier too, leave ${field('uses')} out and send ${field('pattern', `….${name}(…)`)}.`,
      forcible: true,
    },
  );
}

export const callsTarget: TargetKind<CallMatch> = {
  actions: patternTarget.actions,
  find,
  explain,
  change,
  requires: (step) => usesTarget.requires!(step),
};
