// Picks the declaration that a language server is asked about.
import { findSymbols } from '../../operations/code/symbol.ts';
import { locateAll } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import { field, say, type Message } from '../../protocol/message.ts';
import { pathOf } from '../../syntax/code/declarations.ts';
import { declarationNamedAt } from '../../syntax/uses/identifiers.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { yielding } from '../../syntax/yielding.ts';
import { contains, type Span } from '../../text/lines.ts';
import type { Client, FileRef } from '../access.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Holder, Start } from './question.ts';

/** A target in one file. */
export interface Anchor {
  readonly step: Step;
  readonly place: FileRef;
}

/** The declarations of the one symbol that a step means, or why there is no single one. */
export async function startOf(
  client: Client,
  holders: readonly Holder[],
  step: Step,
  anchor?: Anchor,
): Promise<Start[] | { doubt: Message }> {
  const anchored = anchor && step.declaredIn === undefined ? await declaredAt(holders, anchor) : [];
  const starts = anchored.length > 0 ? anchored : await declaredAnywhere(client, holders, step, anchor);
  // Overloads are one symbol.
  const symbols = new Set(
    starts.map(
      ({ holder, identifier, declaration }) =>
        `${holder.place.real} ${declaration ? pathOf(declaration) : identifier.from}`,
    ),
  );
  if (symbols.size === 1) return starts;
  if (symbols.size === 0)
    return { doubt: 'No file here declares the symbol, so no language server was asked.' };
  return {
    doubt: say`${symbols.size} declarations have that name, so no language server was asked. Name its type, or its file by ${field('declaredIn')}.`,
  };
}

/** A rename of `uses` in one function means that function's own variable, whatever else has the name. */
async function declaredAt(holders: readonly Holder[], { step, place }: Anchor): Promise<Start[]> {
  const holder = holders.find((each) => each.place.real === place.real);
  if (!holder || identifierOf(holder.source, step.uses!) !== step.uses) return [];
  const uses = await locateAll(holder.source, step, { runRegex });
  if (uses instanceof Refusal) return [];
  const declared = await yielding(() => declarationsOf(holder));
  return declared.filter(({ identifier }) => uses.some((use) => contains(use, identifier)));
}

/** What an outline lists comes before locals. */
async function declaredAnywhere(
  client: Client,
  holders: readonly Holder[],
  step: Step,
  anchor?: Anchor,
): Promise<Start[]> {
  const named = step.declaredIn === undefined ? undefined : client.resolve({ path: step.declaredIn });
  const inReach = holders.filter(
    ({ place }) => !named || (!(named instanceof Refusal) && named.real === place.real),
  );
  const outlined: Start[] = [];
  const locals: Start[] = [];
  for (const holder of inReach.filter(({ identifiers }) => identifiers.length > 0)) {
    const { source } = holder;
    const picked =
      anchor?.step.symbol === undefined ? undefined : await locateAll(source, anchor.step, { runRegex });
    await yielding(() => {
      const spans: readonly Span[] = Array.isArray(picked) ? picked : findSymbols(source, step.uses!);
      const declared = declarationsOf(holder);
      const firstIn = (span: Span): Start[] =>
        declared
          .filter(({ identifier, declaration }) => declaration && contains(span, identifier))
          .slice(0, 1);
      outlined.push(...spans.flatMap(firstIn));
      if (identifierOf(source, step.uses!) === step.uses) locals.push(...declared);
    });
  }
  return outlined.length > 0 ? outlined : locals;
}

function declarationsOf(holder: Holder): Start[] {
  return holder.identifiers
    .filter(({ role }) => role === 'declaration')
    .map((identifier) => ({
      holder,
      identifier,
      declaration: declarationNamedAt(holder.source, identifier),
    }));
}
