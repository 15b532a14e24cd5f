// The `uses` target: every identifier of a symbol's name, or with `pattern` the code that starts at one.
import { field, say } from '../../protocol/message.ts';
import type { Role } from '../../protocol/results.ts';
import type { Source } from '../../syntax/source.ts';
import { kebabCase, occurrencesOf, type Identifier } from '../../syntax/uses/identifiers.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { ordered } from '../../text/changes.ts';
import { contains, type Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { lastWord } from '../code/lookup.ts';
import { clip, lineRange } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import { splice } from '../splice.ts';
import { noteOnUses } from './notes.ts';
import { meaningsIn, refuseOutdated, type Meaning, type Resolution, type UsesStep } from './resolution.ts';
import { each, type Match, type Plan, type Search, type Step, type TargetKind } from '../target.ts';

export interface UseMatch extends Match, Identifier {
  readonly role: Role;
  readonly certain: boolean;
  /** Set by a rename on a shorthand whose key is to stay: `{save}` becomes `{save: store}`. */
  readonly keepsKey?: boolean;
  readonly renamed?: Meaning['renamed'];
}

/** The one place where uses are found. Only a `resolution` tells two symbols of one name apart. */
export function findUses(source: Source, symbol: string, scope: Span, resolution?: Resolution): UseMatch[] {
  const { identifiers } = occurrencesOf(source, identifierOf(source, symbol));
  const meanings = meaningsIn(source, resolution);
  const inStrings = [...meanings].flatMap(([from, { endsAt }]): Identifier[] =>
    endsAt === undefined ? [] : [{ from, to: endsAt, role: 'reference', member: true }],
  );
  return ordered([...identifiers, ...inStrings])
    .filter((use) => contains(scope, use) && meanings.get(use.from)?.isUse !== false)
    .map((use) => ({ ...use, certain: meanings.has(use.from), renamed: meanings.get(use.from)?.renamed }));
}

/** The word that any text with a use must hold. */
function wordOfUses({ uses = '' }: Step): string {
  return lastWord(uses.trim().replace(/(?<=.)\([^()]*\)$/s, ''));
}

function checkUses({ uses = '' }: Step): Refusal | undefined {
  if (wordOfUses({ uses }) !== '') return undefined;
  return new Refusal('invalid-params', say`${field('uses')} takes a name, and got "${clip(uses, 40)}".`, {
    advice: say`Send one such as ${field('uses', 'Cart.add')}.`,
  });
}

function find(source: Source, step: UsesStep, search: Search): UseMatch[] | Refusal {
  const wrong = checkUses(step) ?? refuseOutdated(source, step.resolution);
  if (wrong) return wrong;
  const uses = findUses(source, step.uses!, search.scope, step.resolution);
  noteOnUses(source, step, uses, search);
  return uses;
}

function explain(source: Source, { uses }: Step): Refusal {
  const name = identifierOf(source, uses!);
  const { identifiers, mentions } = occurrencesOf(source, name);
  if (identifiers.length > 0) return new Refusal('not-found', `No identifier here means ${clip(uses!, 60)}.`);
  const { length } = mentions;
  const where = source.language.wasm ? 'in strings or comments' : 'in a file that stet has no grammar for';
  return new Refusal('not-found', `No identifier is named ${name}.`, {
    advice:
      length > 0
        ? say`The word stands ${counted(length, 'time')} ${where}: edit that by ${field('oldText')}.`
        : undefined,
  });
}

/** One word in kebab case could be an element of HTML, so `<my-row>` becomes `<my-line>`, but `<Line>`. */
function speltAs({ isKebab }: UseMatch, name: string): string {
  const kebab = kebabCase(name);
  return isKebab && kebab.includes('-') ? kebab : name;
}

function change(source: Source, match: UseMatch, step: Step): Plan | Refusal {
  const { from, to, shorthand, attribute, keepsKey, renamed } = match;
  if (renamed) return { changes: [renamed] };
  const newName = step.rename === undefined ? undefined : identifierOf(source, step.rename);
  const plan =
    newName === undefined
      ? splice(source, match, step)
      : { changes: [{ from, to, insert: speltAs(match, newName) }] };
  if (!shorthand || plan instanceof Refusal || step.delete) return plan;
  const key = attribute ?? source.text.slice(from, to);
  const place = lineRange(source.lines.covering(match));
  if (newName === undefined || !(keepsKey || attribute))
    return { ...plan, notes: [`On ${place}, the shorthand ${key} is also a key, which changed too.`] };
  const insert = useRulesOf(source).longhand!.replace(/\{\{(key|value)\}\}/g, (_, part) =>
    part === 'key' ? key : newName,
  );
  return { changes: [{ ...shorthand, insert }], notes: [`On ${place}, the key stays: ${insert}.`] };
}

export const usesTarget: TargetKind<UseMatch> = {
  actions: ['newText', 'at', 'delete', 'rename'],
  find,
  explain,
  change: each(change),
  requires: (step) => [wordOfUses(step)],
};
