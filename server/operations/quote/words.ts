// The words that a file holds if a quote matches in it by any tier, so that a search can leave other files unread.
import type { Source } from '../../syntax/source.ts';
import { readingsOf } from './damage.ts';
import { asWritten, dialectOf } from './quote.ts';
import { straightened } from './typography.ts';
import { unitsOf } from './units.ts';

/** The letter before a combining mark may be one character with it in the file. */
const WORD = /(?:[\p{L}\p{N}_](?!\p{M}))+/gu;
/** The first lines of a long quote rule out as many files as all of it. */
const MAX_LENGTH = 4000;

/** `like` gives the language. Comments need not match, so what each reading takes for one does not count. */
export function wordsOfQuote(oldText: string, like: Source): string[] {
  const dialect = dialectOf(like);
  // Some readings are tried only in a file that has these marks, or that lacks the quote's backslashes.
  const readings = readingsOf(like.withText('—…'), asWritten(oldText)).flatMap((reading) => [
    reading.oldText,
    straightened(reading).oldText,
  ]);
  const kept = [...new Set(readings)].map((text) => {
    const units = dialect ? unitsOf(text, like.language, dialect) : [];
    // The last unit stands for the end. With no other, the quote is all comment, and only its own words match.
    return units.length > 1 ? units.map(({ key }) => key).join('\n') : text;
  });
  const words = new Set(kept.flatMap((text) => text.slice(0, MAX_LENGTH).match(WORD) ?? []));
  return [...words].filter((word) => kept.every((text) => text.includes(word)));
}
