// Whether some words stand in for text that was left out, as "rest unchanged" does.

/** `sure` can be nothing else. `likely` is also found in honest comments. */
export type Certainty = 'sure' | 'likely';

/** A quick test that every placeholder passes. */
export const CUE =
  /\.\.|…|\. \. \.|⋮|unchanged|unmodified|untouched|existing|remain|rest|same|before|omit|previous|original|other|keep|kept|brevity|snip|elided|truncated|etc|so on|changes|above|here|more|as.is|continue|省略|不变/i;

const THING =
  '(?:code|logic|implementations?|methods?|functions?|class(?:es)?|files?|modules?|components?|body|contents?|imports?|exports?|tests?|test cases|cases|fields?|propert(?:y|ies)|props|members|attributes|lines?|rows?|entries|items|keys|options|settings|config(?:uration)?s?|dependencies|scripts?|steps|jobs|services|sections?|documents?|text|paragraphs?|chapters?|styles?|rules|routes|endpoints|handlers?|helpers?|definitions?|declarations?|types|variables|constants|setup|validations?|markup|html|jsx|css|template|loop|block|stuff|parts?|everything|table|list|readme)';
const OLD = '(?:existing|remaining|previous|original|other|unchanged|old|prior|earlier|same|more|rest of)';
const FILLER = '(?:(?:all|the|your|my|this|of|any) ){0,3}';
const STAYS = String.raw`(?:(?:is|are|remains?|stays?|left|kept) )?(?:exactly )?(?:unchanged|unmodified|untouched|the same|same|as (?:before|above|is|it was|they were)|omitted|elided|truncated|not shown)(?: as (?:before|above))?(?: for (?:brevity|clarity))?`;
const HERE = '(?:(?:goes|go|continues?|follows?|remains?|stays?) ?)?(?:here|below|above)?';
const SUBJECT = String.raw`${FILLER}${OLD} ${FILLER}(?:(?!(?:the|their|its|an?|to|in|is|are|for|with) )[\w.]+ ){0,3}${THING}(?: (?:and|or) (?:\w+ )?${THING})?`;
const REST = String.raw`(?:${FILLER}(?:rest|remainder)(?: of(?: [\w.]+){1,4})?|everything else|all else|others)`;

const whole = (...forms: string[]): RegExp => new RegExp(`^(?:${forms.join('|')})$`);

/** These say by themselves that something was left out. */
const TELLING = whole(
  `(?:${SUBJECT}|${REST}) ${STAYS}(?: here| below| above)?`,
  `${FILLER}(?:existing|unchanged|remaining|previous|original|rest of) ${FILLER}(?:\\w+ )?(?:code|implementation|logic|contents?|file|function|method|class|body|document)(?: ${HERE})?`,
  `(?:${SUBJECT}|${FILLER}(?:rest|remainder)) (?:(?:goes|go|continues?|follows?|remains?)(?: here| below)?|here)`,
  String.raw`(?:[\w.]+ ){0,5}(?:omitted|elided|truncated|removed|skipped|hidden) for (?:brevity|clarity|space)`,
  String.raw`(?:\w+ ){0,2}${THING} ${STAYS}`,
  String.raw`keep ${FILLER}(?:${SUBJECT}|${REST})(?: ${STAYS}| here)?`,
  `(?:same|unchanged)(?: ${THING})? as before|unchanged|snip|no (?:other |further )?changes (?:below|above|here)`,
  '.{0,12}(?:其余|其他|其它|原有).{0,12}(?:不变|省略)|省略.{0,12}',
);
/** These do when they come with an ellipsis. */
const HINTING = new RegExp(
  String.raw`^(?:${FILLER}(?:${OLD}|rest|remainder|keep|and so on|etc|continued?s?)\b|(?:[\w.]+ ){0,5}${STAYS}$|${THING}(?: ${HERE})?$)`,
);
/** These may. */
const SUGGESTING = new RegExp(
  `^(?:${SUBJECT}|${FILLER}rest of ${FILLER}${THING}|(?:[\\w.]+ ){0,3}${STAYS}|(?:\\w+ )?${THING} (?:goes |go )?here)$|\\b(?:${SUBJECT}|the rest|rest of ${FILLER}${THING}) ${STAYS}\\b|\\bomitted for brevity\\b`,
);

const ELLIPSIS = /\.{3,}|…|\. \. \.|⋮/;
const AT_AN_END = /^\W*(?:\.{3}|…|\. \. \.)|(?:\.{3}|…)\W*$/;
const MAX_LENGTH = 160;

/** Judges a comment or a line, with whatever marks and brackets stand around its words. */
export function certaintyOf(text: string): Certainty | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const words = text
    .toLowerCase()
    .replace(/\.{2,}|\.(?!\w)|[^\p{L}\p{N}_.]+/gu, ' ')
    .replace(/(?<![^ ])_+|_+(?![^ ])/g, '')
    .replace(/ +/g, ' ')
    .trim()
    .replace(/^(?:todo|note) (?=keep |rest )/, '');
  if (words === '') return ELLIPSIS.test(text) ? 'likely' : undefined;
  if (TELLING.test(words)) return 'sure';
  if (AT_AN_END.test(text) && HINTING.test(words)) return words.split(' ').length <= 6 ? 'sure' : 'likely';
  return SUGGESTING.test(words) ? 'likely' : undefined;
}
