// The comma or semicolon after a capture: it is written once, and before a line comment (`a, // b`), never after it.
import type { Lexeme } from '../../syntax/lexer/reader.ts';
import type { Span } from '../../text/lines.ts';
import type { Capture } from './captures.ts';

export interface Separated {
  /** What to write: spans of the document, and marks. */
  readonly segments: readonly (Span | string)[];
  /** The separator that follows in `newText` is already written, or not needed. */
  readonly takesNext: boolean;
}

interface Surroundings {
  /** The capture ends in a line comment. */
  readonly commented: boolean;
  /** What follows will stand on a later line. */
  readonly breaks: boolean;
  /** It goes into a list, where a trailing comma means nothing. */
  readonly listed: boolean;
}

export function withSeparator(
  text: string,
  capture: Capture,
  next: Lexeme | undefined,
  { commented, breaks, listed }: Surroundings,
): Separated {
  const { from, to, code, comma } = capture;
  const withoutComma = (start: number): Span[] =>
    comma === undefined
      ? [{ from: start, to }]
      : [
          { from: start, to: comma },
          { from: comma + 1, to },
        ];
  if (code.from === code.to) return { segments: withoutComma(from), takesNext: next?.text === ',' };
  if (commented && (next?.text === ',' || next?.text === ';'))
    return { segments: [{ from, to: code.to }, next.text, ...withoutComma(code.to)], takesNext: true };
  const stillTrails = next?.kind === 'close' && (commented || text[to] !== '\n');
  const keepsComma = listed && next?.text !== ',' && next?.text !== ';' && (breaks || stillTrails);
  return { segments: keepsComma ? [{ from, to }] : withoutComma(from), takesNext: false };
}
