// Locates a target in any case. It searches a copy of the text whose letters differ only in case, so that every
// kind of target keeps its own rules, and every offset holds in the true text.
import type { Target } from '../protocol/targets.ts';
import type { Source } from '../syntax/source.ts';
import { kindFields, literalsOf } from './kinds.ts';
import { locateAll, type Locating } from './locate.ts';
import { Refusal } from './refusal.ts';
import { flagsOf } from './regex.ts';
import type { Match, Step } from './target.ts';

const WORD = /[\p{L}\p{N}_]+/gu;

type Respell = (text: string) => string;

export async function locateIgnoringCase(
  source: Source,
  step: Step,
  locating: Locating,
): Promise<Match[] | Refusal> {
  // A quote may start inside a word. Other targets name whole words, and the rest must still parse: `None`, `<Item>`.
  const respell = levelsOf(step).some(({ oldText }) => oldText) ? lowerCase : towardsWordsOf(step);
  const text = respell(source.text);
  const copy = text === source.text ? source : source.withText(text);
  try {
    const matches = await locateAll(copy, respelt(step, respell), locating);
    if (matches instanceof Refusal || copy === source) return matches;
    return matches.map((match) => inTrueText(match, text, source.text));
  } finally {
    if (copy !== source) copy.release();
  }
}

function levelsOf(target: Target): Target[] {
  return target.within ? [target, ...levelsOf(target.within)] : [target];
}

/** Of the same length: `İ`, whose lower case is two characters, stays. Both sigmas become one. */
function lowerCase(text: string): string {
  return text.replace(/[^İ]+/g, (run) => run.toLowerCase()).replaceAll('ς', 'σ');
}

/** Spells each word of a text as the target does, if the target has it in some case. */
function towardsWordsOf(step: Step): Respell {
  const words = levelsOf(step).flatMap(literalsOf).join(' ').match(WORD) ?? [];
  if (words.length === 0) return (text) => text;
  const spellings = new Map(words.map((word) => [lowerCase(word), word]));
  const lengths = new Set(words.map(({ length }) => length));
  return (text) =>
    text.replace(WORD, (word) => (lengths.has(word.length) && spellings.get(lowerCase(word))) || word);
}

function respelt<T extends Target>(target: T, respell: Respell): T {
  const texts = kindFields.flatMap((field) =>
    literalsOf({ [field]: target[field] }).map((text) => [field, respell(text)] as const),
  );
  return {
    ...target,
    ...Object.fromEntries(texts),
    ...(target.regex !== undefined && { flags: `${flagsOf(target).replace('i', '')}i` }),
    ...(target.within && { within: respelt(target.within, respell) }),
  };
}

/** Captures are texts, so each is looked for after the one before it, and taken from the same place. */
function inTrueText(match: Match, searched: string, text: string): Match {
  const matched = searched.slice(match.from, match.to);
  let end = 0;
  const captures = match.captures?.map((capture) => {
    const next = matched.indexOf(capture, end);
    const at = next < 0 ? matched.indexOf(capture) : next;
    if (at < 0) return capture;
    end = at + capture.length;
    return text.slice(match.from + at, match.from + end);
  });
  return { ...match, captures, label: undefined };
}
