// What a text must hold, as regexes over the bytes of its file. They hold in every encoding that stet reads,
// so a file that fails one can be left unread. The syntax is what JavaScript and ripgrep have in common.

/** Texts that a document must hold: every entry, and of an entry that is a list, any one. */
export type Words = readonly (string | readonly string[])[];

/** More of a word than this rules out no more files. */
const MAX_LENGTH = 24;
const MAX_CHOICES = 200;
const MAX_ENTRIES = 12;

/** The Kelvin sign is `K` once composed, and both it and the long s are ASCII letters when case is ignored. */
const KELVIN = '\u212a';
const LONG_S = '\u017f';
const OTHER_LETTER = /(?![\u212a\u017f\0-\x7f])\p{L}/u;
/** Any file with a letter beyond ASCII has one of these bytes. */
const BEYOND_ASCII = String.raw`[\x00\x80-\xff]`;

/** A legacy encoding spells ASCII as UTF-8 does. */
const encoders: readonly ((character: string) => Buffer)[] = [
  (character) => Buffer.from(character),
  (character) => Buffer.from(character, 'utf16le'),
  (character) => Buffer.from(character, 'utf16le').swap16(),
];

/** One regex for each entry that can have one, those with longer words first. */
export function bytePatterns(words: Words, ignoreCase: boolean): string[] {
  const entries = words
    .map((entry) => [entry].flat())
    .filter((choices) => choices.length > 0 && choices.length <= MAX_CHOICES)
    .filter((choices) => choices.every((word) => asciiOf(word) !== '' || OTHER_LETTER.test(word)))
    .map((choices) => choices.map(asciiOf));
  const shortest = (choices: readonly string[]): number => Math.min(...choices.map(({ length }) => length));
  const patterns = entries
    .sort((a, b) => shortest(b) - shortest(a))
    .slice(0, MAX_ENTRIES)
    .map((choices) => choices.map((word) => (word ? spellings(word, ignoreCase) : BEYOND_ASCII)).join('|'));
  return [...new Set(patterns)];
}

/** Its longest run of printable ASCII. That has no line ending, which files spell in several ways. */
function asciiOf(word: string): string {
  const runs = word.match(/[ -~]+/g) ?? [];
  return runs.reduce((best, run) => (run.length > best.length ? run : best), '').slice(0, MAX_LENGTH);
}

function spellings(word: string, ignoreCase: boolean): string {
  const spelling = (encode: (character: string) => Buffer): string =>
    [...word]
      .map((character) => {
        const forms = formsOf(character, ignoreCase).map((form) => escaped(encode(form)));
        return forms.length > 1 ? `(?:${forms.join('|')})` : forms[0];
      })
      .join('');
  return encoders.map(spelling).join('|');
}

function formsOf(character: string, ignoreCase: boolean): string[] {
  const forms = new Set(ignoreCase ? [character.toLowerCase(), character.toUpperCase()] : [character]);
  if (forms.has('K')) forms.add(KELVIN);
  if (ignoreCase && forms.has('s')) forms.add(LONG_S);
  return [...forms];
}

function escaped(bytes: Buffer): string {
  return bytes.toString('hex').replace(/../g, '\\x$&');
}
