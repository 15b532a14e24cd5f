// A diff that deletes a file quotes it, and that quote must hold like any other.
import { field, say } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { withoutBom } from '../../text/bom.ts';
import { withoutBlanks } from '../../text/indent.ts';
import { differenceOf } from '../quote/difference.ts';
import { asWritten } from '../quote/quote.ts';
import { findFits } from '../quote/tiers.ts';
import { Refusal } from '../refusal.ts';

/** Refuses unless the removed lines are the whole file. */
export function checkRemoved(source: Source, removed: string): Refusal | undefined {
  const { text } = source;
  const quote = withoutBom(removed);
  if (quote.trim() === text.trim()) return undefined;
  const whole = withoutBlanks(text);
  const fits = findFits(source, asWritten(quote), { from: 0, to: text.length });
  if (fits.some(({ from, to, otherComments }) => from <= whole.from && to >= whole.to && !otherComments))
    return undefined;
  return new Refusal(
    'not-found',
    `The diff deletes the file, but its "-" lines are not what the file holds. As [-quoted-]{+in the file+}:\n${differenceOf(quote, text) ?? ''}`,
    { advice: say`To delete it all the same, send ${field('delete', true)} with its path.` },
  );
}
