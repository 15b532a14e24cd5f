// Messages as plain data, so that each front can word them without parsing English.
// A plain string is never rewritten, which keeps the text of a file as the file has it.
import type { Reason } from './refusals.ts';
import type { Method, Params } from './requests.ts';
import type { Edit } from './targets.ts';

/** A field of a request or of an edit. */
export type FieldName = keyof Edit | { [M in Method]: keyof Params<M> }[Method];

export interface FieldPart {
  readonly field: FieldName;
  readonly value?: unknown;
}

/** A path relative to the root. */
export interface PathPart {
  readonly path: string;
}

/** The phrases that some front rewords or leaves out, and the facts that it needs for that. */
export interface Phrases {
  /** Words about versions or fields, in a message that is whole without them. Drop-in tools leave them out. */
  aside: object;
  /** What went wrong with one edit of a refusal. */
  problem: object;
  /** The closing line for one edit of a refusal. */
  advice: { reason: Reason };
  /** Opens advice that follows the offer to accept: "Or add". `alone` is used when there is no offer: "Add". */
  alternative: { alone: string };
  /** The closing sentence of a refused write. */
  unwritten: object;
  /** Which hunk or file of a patch failed. */
  patchPart: object;
  /** Where params are invalid, such as `"edits[0].lines[1]"`, and the field that this lies in. */
  param: { name: string };
  /** The `requestId` of a request whose outcome is unknown. */
  sameRequest: object;
  /** How to accept a candidate. There is no `id` when there are several to choose from. */
  accept: { id?: string };
  /** An edit that replaces a symbol. */
  replaceSymbol: { symbol: string };
  /** Where a wider target goes. */
  nestWithin: object;
  /** A valid request, shown after an invalid one. */
  example: object;
  /** The words that a sentence about the target opens with. */
  subject: object;
  /** The number of matches that the edit expected. */
  expectedCount: { count: number };
  /** A hunk's `@@` line names a place that the file lacks. */
  hunkHeader: object;
  /** The edit names a version that is no longer current. */
  outdated: object;
  /** Where to put the current version. */
  newVersion: object;
  /** The lines that an edit rests on have changed since its version. */
  notRebased: { lines: string };
  /** The edit was carried over from an earlier version. */
  rebased: object;
  /** The version in which a quote still matched. */
  earlierVersion: object;
  /** Two places for `at` to choose from. */
  eitherPlace: { places: readonly [string, string] };
}

export type PhraseCode = keyof Phrases;

/** `words` is how the protocol says it. */
export type Phrase<C extends PhraseCode = PhraseCode> = {
  [K in C]: { readonly code: K; readonly words: Message } & Readonly<Phrases[K]>;
}[C];

export type Part = string | FieldPart | PathPart | Phrase;
export type Message = string | readonly Part[];

/** How one front words the parts. Where it gives no word, the protocol's is used. */
export interface Vocabulary {
  readonly field?: (part: FieldPart) => string | undefined;
  readonly path?: (path: string) => string;
  readonly phrases?: { readonly [C in PhraseCode]?: (phrase: Phrase<C>) => string };
}

type Insert = Message | Part | number | false | undefined;

/** Builds a message: say`Use ${field('oldText')} for ${name}.` `false` and `undefined` add nothing. */
export function say(words: TemplateStringsArray, ...inserts: Insert[]): readonly Part[] {
  return words.flatMap((text, i) => [...partsOf(text), ...partsOf(inserts[i])]);
}

/** `field('all')` is worded `"all"`, and `field('all', true)` is worded `"all": true`. */
export function field(name: FieldName, value?: unknown): FieldPart {
  return value === undefined ? { field: name } : { field: name, value };
}

export function filePath(path: string): PathPart {
  return { path };
}

export function phrase<C extends PhraseCode>(
  code: C,
  words: Message,
  ...facts: keyof Phrases[C] extends never ? [] : [Phrases[C]]
): Phrase {
  return { code, words, ...facts[0] } as Phrase;
}

/** Like `Array.join`, leaving out what is empty. */
export function joined(items: readonly Insert[], separator: string): readonly Part[] {
  return items
    .map(partsOf)
    .filter((parts) => parts.length > 0)
    .flatMap((parts, i) => (i === 0 ? parts : [separator, ...parts]));
}

export function render(message: Message, vocabulary: Vocabulary = {}): string {
  return partsOf(message)
    .map((part) => renderPart(part, vocabulary))
    .join('');
}

/** Every part of a message, those inside its phrases included. */
export function allParts(message: Message): Part[] {
  return partsOf(message).flatMap((part) => (isPhrase(part) ? [part, ...allParts(part.words)] : [part]));
}

export function mentions(message: Message, name: FieldName): boolean {
  return allParts(message).some((part) => isField(part) && part.field === name);
}

export function hasPhrase(message: Message, code: PhraseCode): boolean {
  return allParts(message).some((part) => isPhrase(part) && part.code === code);
}

/** Marks words that drop-in tools leave out. */
export function aside(words: Message): Phrase {
  return phrase('aside', words);
}

/** `"at": "start" or "end"`. */
export function atEither(first: string, second: string): Phrase {
  return phrase('eitherPlace', say`${field('at', first)} or "${second}"`, { places: [first, second] });
}

export const THE_TARGET = phrase('subject', 'The target');
export const UNWRITTEN = phrase('unwritten', 'Nothing was written.');
export const SAME_REQUEST = phrase('sameRequest', say`the same ${field('requestId')}`);

/** The message with another part in place of each phrase of this code. */
export function replacePhrase(message: Message, code: PhraseCode, replacement: Part): Message {
  return partsOf(message).map((part) => {
    if (!isPhrase(part)) return part;
    return part.code === code
      ? replacement
      : { ...part, words: replacePhrase(part.words, code, replacement) };
  });
}

export function isField(part: Part): part is FieldPart {
  return typeof part !== 'string' && 'field' in part;
}

export function isPhrase(part: Part): part is Phrase {
  return typeof part !== 'string' && 'code' in part;
}

export function partsOf(insert: Insert): readonly Part[] {
  if (insert === undefined || insert === false || insert === '') return [];
  if (typeof insert === 'number') return [String(insert)];
  return Array.isArray(insert) ? (insert as readonly Part[]) : [insert as Part];
}

function renderPart(part: Part, vocabulary: Vocabulary): string {
  if (typeof part === 'string') return part;
  if (isField(part)) return vocabulary.field?.(part) ?? asJson(part);
  if (!isPhrase(part)) return vocabulary.path?.(part.path) ?? part.path;
  const reword = vocabulary.phrases?.[part.code] as ((phrase: Phrase) => string) | undefined;
  return reword?.(part) ?? render(part.words, vocabulary);
}

function asJson({ field, value }: FieldPart): string {
  if (value === undefined) return `"${field}"`;
  const json = Array.isArray(value)
    ? `[${value.map((item) => JSON.stringify(item)).join(', ')}]`
    : JSON.stringify(value);
  return `"${field}": ${json}`;
}
