// Checks that the file which `declaredIn` names does declare the symbol of `uses`.
import { explainMiss } from '../../operations/code/miss.ts';
import { findSymbols } from '../../operations/code/symbol.ts';
import { Refusal } from '../../operations/refusal.ts';
import { findUses } from '../../operations/uses/target.ts';
import type { Target } from '../../protocol/targets.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { Client } from '../access.ts';
import type { Parts } from '../parts.ts';
import { missingFile } from '../refusals/elsewhere.ts';

export async function checkDeclaredIn(
  { documents }: Pick<Parts, 'documents'>,
  client: Client,
  { uses, declaredIn }: Target,
): Promise<Refusal | undefined> {
  if (uses === undefined || declaredIn === undefined) return undefined;
  const place = client.resolve({ path: declaredIn });
  if (place instanceof Refusal) return place;
  const state = await documents.load(place.real);
  if (state instanceof Refusal) return state.with({ path: place.path });
  if (!state.document) return missingFile(client, place).with({ path: place.path });
  const { source } = state.document;
  const whole = { from: 0, to: source.text.length };
  return yielding(() => {
    // A local variable is in no outline, and so can only be named plainly.
    const isLocal = findUses(source, uses, whole).some(
      ({ role, from, to }) => role === 'declaration' && source.text.slice(from, to) === uses,
    );
    if (isLocal || findSymbols(source, uses).length > 0) return undefined;
    return explainMiss(source, uses, whole).with({ path: place.path });
  });
}
