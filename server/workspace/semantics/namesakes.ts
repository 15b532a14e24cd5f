// Judges the identifiers that a server left out of its answer. One is a namesake only if it leads to another
// declaration, and that declaration cannot stand in for the symbol's own.
import { binds } from '../../operations/uses/taken.ts';
import type { Place } from '../../servers/language-server.ts';
import { pathOf, type Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import { declarationNamedAt, isQualified, type Identifier } from '../../syntax/uses/identifiers.ts';
import { folderOf, stemOf } from '../../syntax/uses/modules.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { Turn } from '../servers/turn.ts';
import { spanOf, type Holder, type Question, type Start } from './question.ts';

export async function markByDefinition(
  turn: Turn,
  question: Question,
  served: readonly Holder[],
): Promise<void> {
  const unmarked = served.flatMap((holder) =>
    holder.identifiers
      .filter(({ from }) => !holder.meanings.has(from))
      .map((each) => [holder, each] as const),
  );
  const alternatives = new Set<Identifier>();
  for (const [holder, identifier] of unmarked)
    if (await yielding(() => isAlternative(question, holder, identifier))) alternatives.add(identifier);
  const verdicts: [Holder, Identifier, boolean][] = [];
  for (const [holder, identifier] of unmarked.filter(([, each]) => !alternatives.has(each))) {
    const isUse = await meansOurs(turn, question, holder, identifier, alternatives);
    if (isUse !== undefined) verdicts.push([holder, identifier, isUse]);
  }
  for (const [holder, { from }, isUse] of verdicts) holder.meanings.set(from, { isUse });
}

async function meansOurs(
  turn: Turn,
  question: Question,
  { place, source }: Holder,
  identifier: Identifier,
  alternatives: ReadonlySet<Identifier>,
): Promise<boolean | undefined> {
  const { server, row } = turn;
  const { start } = question;
  if (!row.followsOverrides && (await yielding(() => mayOverride(start, source, identifier))))
    return undefined;
  const definitions = await server
    .definitions(place.real, source.lines.positionAt(identifier.from))
    .catch((error: unknown) => {
      // A server that still runs answers with an error for a file that it does not cover.
      if (server.connection.failure) throw error;
      return undefined;
    });
  if (!definitions) return undefined;
  if (definitions.length === 0) return identifier.role === 'declaration' ? false : undefined;
  const found = definitions.flatMap((definition) => identifierAt(turn, question, definition) ?? []);
  if (found.some((each) => alternatives.has(each.identifier))) return undefined;
  const ours = found.filter(({ isUse }) => isUse);
  // In `const {save} = cart`, the key is a use, and the variable that it declares is a namesake.
  if (ours.some((each) => each.identifier.shorthand)) return false;
  if (ours.length > 0) return ours.length === definitions.length ? true : undefined;
  const hasNoType = definitions.length === 1 && (identifier.shorthand || found[0]?.identifier === identifier);
  return hasNoType && mayFill(start, source, identifier) ? undefined : false;
}

function identifierAt(
  turn: Turn,
  question: Question,
  place: Place,
): { identifier: Identifier; isUse: boolean } | undefined {
  const [holder, span] = spanOf(turn, question, place) ?? [];
  const identifier = holder?.identifiers.find(({ from }) => from === span!.from);
  return identifier && { identifier, isUse: holder!.meanings.get(identifier.from)?.isUse ?? false };
}

/**
 * Whether this gives the symbol's name a meaning in its own scope, under conditions that the server did not take:
 * a file for another platform, the code behind a stub, an import that a definition falls back from.
 */
function isAlternative({ start, starts }: Question, holder: Holder, identifier: Identifier): boolean {
  const { declaration: ours } = start;
  const { source } = holder;
  if (!ours) return false;
  if (holder === start.holder)
    return identifier.role === 'import'
      ? !ours.parent && binds(source, identifier)
      : starts.some((each) => each.identifier === identifier);
  // Where the server found one of the file's declarations, the others are overloads.
  const isKnown = holder.identifiers.some(
    ({ role, from }) => role === 'declaration' && holder.meanings.has(from),
  );
  if (isKnown || identifier.role !== 'declaration' || !isSameModule(source, start.holder.source))
    return false;
  const theirs = declarationNamedAt(source, identifier);
  return theirs !== undefined && pathOf(theirs).join() === pathOf(ours).join();
}

function isSameModule(a: Source, b: Source): boolean {
  return (
    folderOf(a.path) === folderOf(b.path) && (useRulesOf(a).folderScope || stemOf(a.path) === stemOf(b.path))
  );
}

/** Whether this is a key that may fill the symbol, an optional member as in `tag?: string`. No error would tell. */
function mayFill({ holder, identifier: ours }: Start, source: Source, identifier: Identifier): boolean {
  const isKey = identifier.shorthand ?? (identifier.member && !isQualified(readSource(source), identifier));
  return holder.source.text[ours.to] === '?' && identifier.role === 'reference' && !!isKey;
}

/** Whether this declares a member that may override the symbol, or that the symbol may override. */
function mayOverride(start: Start, source: Source, identifier: Identifier): boolean {
  const owner = start.declaration?.parent;
  const rival = declarationNamedAt(source, identifier)?.parent;
  return !!owner && !!rival && (hasBases(start.holder.source, owner) || hasBases(source, rival));
}

function hasBases({ text, lines }: Source, { name, nameAt }: Declaration): boolean {
  return /^\W*[([<]|\w/.test(text.slice(nameAt + name.length, lines.end(lines.numberAt(nameAt))));
}
