// What a search for uses says beside its matches: what it left out, and what it is not sure of.
import { field, filePath, say, type Message } from '../../protocol/message.ts';
import { isFileKind } from '../../syntax/language.ts';
import type { Source } from '../../syntax/source.ts';
import { occurrencesOf, type Identifier } from '../../syntax/uses/identifiers.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { contains, type Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import type { Search } from '../target.ts';
import { meaningsIn, type UsesStep } from './resolution.ts';

type Use = Identifier & { readonly certain: boolean };

export function noteOnUses(source: Source, step: UsesStep, uses: readonly Use[], search: Search): void {
  const { scope, passedOver } = search;
  if (!passedOver) return;
  const tally = (
    kind: string,
    spans: readonly Span[],
    sentence: (count: number, place: Message) => Message,
  ): void => {
    for (const { from } of spans.filter((span) => contains(scope, span)))
      passedOver.add(kind, (count) =>
        sentence(count, say`${filePath(source.path)}:${source.lines.numberAt(from)}`),
      );
  };
  const name = identifierOf(source, step.uses!);
  const { identifiers, mentions } = occurrencesOf(source, name);
  const starts = new Set(uses.map(({ from }) => from));
  const where = isUnread(source)
    ? 'in files with no grammar, which may be code'
    : 'in strings, comments or prose';
  tally(
    where,
    mentions.filter(({ from }) => !starts.has(from)),
    (count, place) => say`Passed over ${counted(count, 'mention')} ${where}, such as ${place}.`,
  );
  const meanings = meaningsIn(source, step.resolution);
  tally(
    'other symbols',
    identifiers.filter(({ from }) => meanings.get(from)?.isUse === false),
    (count, place) => say`Passed over ${counted(count, 'identifier')} of another ${name}, such as ${place}.`,
  );
  // A rename leaves an alias as it is, and all that use it stay right.
  for (const use of step.rename === undefined ? uses : []) {
    const alias = aliasAt(source, use);
    if (alias === undefined || alias === name) continue;
    tally(
      'aliases',
      [use],
      (count, place) =>
        say`${name} gets another name in ${counted(count, 'place')}, as ${alias} at ${place}. Its uses there are left out: send ${field('uses', alias)}.`,
    );
  }
  const unsure = uses.filter(({ certain }) => !certain);
  const { doubt, isUsual, files } = step.resolution ?? {};
  if (files?.size)
    return tally(
      'doubt',
      unsure,
      (count, place) => say`The language server is not sure of ${count} of these, such as ${place}.`,
    );
  if (unsure.length === 0) return;
  if (doubt && !isUsual) passedOver.add('doubt', () => doubt);
  if (name !== step.uses!.trim())
    passedOver.add(
      'namesakes',
      () => `By syntax alone, these are all the identifiers named ${name}, whatever they belong to.`,
    );
}

function isUnread(source: Source): boolean {
  const { wasm, format } = source.language;
  return !wasm && ['code', 'text'].includes(format) && !isFileKind(source, 'prose');
}

/** `keep` for the `save` of `import {save as keep}`. */
function aliasAt(source: Source, { role, to }: Identifier): string | undefined {
  if (role !== 'import') return undefined;
  const { alias } = useRulesOf(source);
  alias.lastIndex = to;
  return alias.exec(source.text)?.slice(1).find(Boolean);
}
