// The typography tier: the same lines once quotes, dashes, spaces and accents are each spelt one way.
import { isProse } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import type { TierMatch, Reading } from './quote.ts';
import { findSqueezed, squeeze, type Squeezed } from './whitespace.ts';

const NOT_ASCII = /[\u0080-\uffff]/;
const SPACES = /[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g;
const LOOKALIKES = [
  { name: 'curly quotes', characters: /[\u201c-\u201f]/g, plain: '"' },
  { name: 'curly quotes', characters: /[\u2018-\u201b]/g, plain: "'" },
  { name: 'dashes', characters: /[\u2010-\u2015\u2212]/g, plain: '-' },
  { name: 'no-break spaces', characters: SPACES, plain: ' ' },
];
/** Characters that compose into one: a letter with its accents, or a Hangul syllable's parts. */
const CLUSTER = /[\u1100-\u11ff]+|\P{M}\p{M}+|[\u2126\u212a\u212b]/gu;

const isQuote = ({ name }: { name: string }): boolean => name === 'curly quotes';

function straighten(text: string): string {
  return LOOKALIKES.reduce((folded, { characters, plain }) => folded.replace(characters, plain), text);
}

export function fold(text: string): string {
  return NOT_ASCII.test(text) ? straighten(text).normalize('NFC').toWellFormed() : text;
}

/** Composes accents, and remembers by how much each one shortened the text. */
function compose(original: string): Squeezed {
  if (original.normalize('NFC') === original) return { text: original, original: (offset) => offset };
  const ends: number[] = [];
  const shifts: number[] = [];
  const text = original.replace(CLUSTER, (cluster: string, at: number) => {
    const composed = cluster.normalize('NFC');
    shifts.push((shifts.at(-1) ?? 0) + cluster.length - composed.length);
    ends.push(at + cluster.length - shifts.at(-1)!);
    return composed;
  });
  return {
    text,
    original(offset) {
      return offset + (shifts[countWhile(ends, (end) => end <= offset) - 1] ?? 0);
    },
  };
}

function foldAndSqueeze(text: string): Squeezed {
  if (!NOT_ASCII.test(text)) return squeeze(text);
  const composed = compose(straighten(text));
  const squeezed = squeeze(composed.text);
  return { text: squeezed.text, original: (offset) => composed.original(squeezed.original(offset)) };
}

export function findByTypography(source: Source, reading: Reading, scope: Span): TierMatch[] {
  return findSqueezed(source, reading, scope, foldAndSqueeze);
}

/** The reading with every lookalike made plain in the quote, so that a lexer knows its strings. */
export function straightened(reading: Reading): Reading {
  return { ...reading, oldText: straighten(reading.oldText) };
}

/**
 * Undoes each kind of lookalike that the quote has and the matched code has not.
 * Prose may want them, so there only an indent is made plain.
 */
export function withoutLookalikes(source: Source, reading: Reading, place: Span): Reading {
  const real = source.text.slice(place.from, place.to);
  const count = (text: string, characters: RegExp): number => text.match(characters)?.length ?? 0;
  const shown = LOOKALIKES.filter(
    ({ characters }) => count(reading.oldText, characters) > count(real, characters),
  );
  const decomposed = reading.oldText !== reading.oldText.normalize('NFC') && real === real.normalize('NFC');
  if (shown.length === 0 && !decomposed) return reading;
  const undone = isProse(source) ? [] : shown;
  const plainIndents = (text: string): string =>
    text.replace(/^[^\S\n]+/gm, (indent) => indent.replace(SPACES, ' '));
  const undo = (text: string): string => {
    // Smart quoting curls both `'` and `"`, so undo both, unless the text still has a straight one of that kind.
    const curled = undone.some(isQuote)
      ? LOOKALIKES.filter(
          (kind) => isQuote(kind) && !text.includes(kind.plain) && count(real, kind.characters) === 0,
        )
      : [];
    const plain = [...undone, ...curled].reduce(
      // One that the file has too, beside the same character, is content.
      (mended, { characters, plain }) =>
        mended.replace(characters, (found: string, at: number) =>
          at > 0 && real.includes(mended.slice(at - 1, at + 2)) ? found : plain,
        ),
      shown.some(({ plain }) => plain === ' ') ? plainIndents(text) : text,
    );
    return decomposed ? plain.normalize('NFC') : plain;
  };
  return {
    ...reading,
    oldText: undo(reading.oldText),
    mend: (newText) => undo(reading.mend(newText)),
    damage: [...reading.damage, ...new Set(undone.map(({ name }) => name))],
  };
}
