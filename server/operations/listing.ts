// Lines of a document as people and models read them: numbered, and within a budget.
import type { Lines } from '../text/lines.ts';

const LINE_WIDTH = 160;

/** Cuts a text to `width` characters, keeping the part around `focus`. */
export function clip(text: string, width = LINE_WIDTH, focus = 0): string {
  if (text.length <= width) return text;
  const from = Math.max(0, Math.min(focus - (width >> 2), text.length - width));
  return `${from > 0 ? '[…]' : ''}${text.slice(from, from + width)}${from + width < text.length ? '[…]' : ''}`;
}

/** About how many tokens a model spends on a text. It errs high. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(
    / ?[A-Z]?[a-z]{1,6}| ?[A-Z]{1,3}|\d{1,3}|\s{1,12}|[!-/:-@[-`{-~]{1,2}|[^]/gu,
  )) {
    tokens += tokensOf(piece.codePointAt(0)!);
  }
  return tokens;
}

/** For a piece that starts with this code point. An emoji costs three tokens, and a CJK character two. */
function tokensOf(codePoint: number): number {
  if (codePoint > 0xffff) return 3;
  return codePoint > 0x2fff ? 2 : 1;
}

export function numbered(number: number, line: string): string {
  return `${number}\t${line}`;
}

/** Numbered lines. Past `budget` tokens, the rest is named and left out. */
export function listing(lines: Lines, [first, last]: readonly [number, number], budget: number): string {
  const shown: string[] = [];
  let left = budget;
  for (let line = first; line <= last; line++) {
    const text = numbered(line, clip(lines.line(line)));
    left -= estimateTokens(text) + 1;
    if (left < 0 && line > first) {
      shown.push(`[${lineRange([line, last])} not shown]`);
      break;
    }
    shown.push(text);
  }
  return shown.join('\n');
}

/** "line 3" or "lines 3-7". */
export function lineRange([first, last]: readonly [number, number]): string {
  return first === last ? `line ${first}` : `lines ${first}-${last}`;
}
