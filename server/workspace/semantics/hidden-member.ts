// Whether a member's new name would hide one that its type inherits from a library, which no search can see.
import { Refusal } from '../../operations/refusal.ts';
import type { Place } from '../../servers/language-server.ts';
import { readSource } from '../../syntax/tokens.ts';
import { isQualified } from '../../syntax/uses/identifiers.ts';
import { applyChanges, replacement } from '../../text/changes.ts';
import type { Turn } from '../servers/turn.ts';
import type { Question } from './question.ts';

/** The server is shown one use under the new name, as in `cart.get()`, and asked if that means anything yet. */
export async function memberTaking(
  turn: Turn,
  { start, holders, newName }: Question,
): Promise<Refusal | undefined> {
  if (newName === undefined || !start.declaration?.parent) return undefined;
  for (const { place, source, identifiers, meanings } of holders.values()) {
    const use = identifiers.find(
      (each) =>
        each.role !== 'declaration' &&
        meanings.get(each.from)?.isUse &&
        isQualified(readSource(source), each),
    );
    if (!use) continue;
    turn.pretend(place.real, applyChanges(source.text, [replacement(use, newName)]));
    const position = source.lines.positionAt(use.from);
    const definitions = await turn.server.definitions(place.real, position).catch((error: unknown) => {
      // Some servers answer with an error for a name that means nothing.
      if (turn.server.connection.failure) throw error;
      return [];
    });
    // An assignment, as in `self.size = 1`, may be its own definition. An index signature defines every name.
    const isMember = ({ real, range: { start, end } }: Place): boolean =>
      (real !== place.real || start.line !== position.line) &&
      end.character - start.character === newName.length;
    if (!definitions.some(isMember)) return undefined;
    return new Refusal('exists', `${start.declaration.parent.name} already has a member named ${newName}.`, {
      advice: 'Choose another name.',
      forcible: true,
    });
  }
  return undefined;
}
