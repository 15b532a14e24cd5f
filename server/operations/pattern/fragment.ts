// Reads a pattern or a `newText` as lexemes and wildcards.
import type { Language } from '../../syntax/language.ts';
import { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Lexeme } from '../../syntax/lexer/reader.ts';
import { isFreeText } from '../../syntax/prose.ts';
import { readText } from '../../syntax/tokens.ts';

export const ELLIPSIS = '…';

export interface FragmentItem extends Lexeme {
  /** The white space before it. */
  readonly space: string;
  readonly wild: boolean;
  /** The number written after a wildcard. */
  readonly number?: number;
}

export interface Fragment {
  /** The text, with each `\…` made the plain character. Items are offsets into it. */
  readonly text: string;
  readonly items: readonly FragmentItem[];
  readonly blocks: Blocks;
}

/** With `literal`, every character is itself. */
export function readFragment(given: string, language: Language, literal = false): Fragment {
  const stretches = literal ? [given] : given.split(`\\${ELLIPSIS}`);
  const text = stretches.join(ELLIPSIS);
  let offset = -1;
  const escaped = new Set(stretches.map((stretch) => (offset += stretch.length + 1)));
  const reader = readText(text, language);
  const items: FragmentItem[] = [];
  for (let lexeme = reader.next(0), at = 0; lexeme; lexeme = reader.next(at)) {
    const { from, to } = lexeme;
    const trailsOff = lexeme.prose && /\p{L}/u.test(text[from - 1] ?? '');
    const wild =
      !literal && lexeme.kind === 'mark' && lexeme.text === ELLIPSIS && !escaped.has(from) && !trailsOff;
    const digits = (wild && /^\d+/.exec(text.slice(to, to + 9))?.[0]) || '';
    const space = text.slice(at, from);
    at = to + digits.length;
    items.push({ ...lexeme, to: at, space, wild, number: digits ? Number(digits) : undefined });
  }
  return { text, items, blocks: new Blocks(reader) };
}

/** Whether a text has a `…` in code: outside strings, comments and prose. */
export function hasWildcard(text: string, language: Language): boolean {
  const { format, lexicon } = language;
  if (isFreeText(language) || !text.includes(ELLIPSIS)) return false;
  const { items } = readFragment(text, language);
  const mayBeProse = format !== 'code' || lexicon.markup;
  const inSentence = (item: FragmentItem, i: number): boolean =>
    (items[i - 1]?.kind === 'word' && !item.space.includes('\n')) ||
    (items[i + 1]?.kind === 'word' && !items[i + 1]!.space.includes('\n'));
  return items.some((item, i) => item.wild && !((mayBeProse || item.prose) && inSentence(item, i)));
}

/** For each bracket that opens and closes among some items, the index of its mate. */
export function matesOf(items: readonly Lexeme[]): Map<number, number> {
  const mates = new Map<number, number>();
  const open: number[] = [];
  for (const [i, { kind }] of items.entries()) {
    if (kind === 'open') open.push(i);
    if (kind === 'close' && open.length > 0) mates.set(open.pop()!, i);
  }
  return mates;
}
