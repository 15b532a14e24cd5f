// What remark is given to read: some lines of a text, less what cannot change where blocks start and end.
// A table of any length thus costs remark two lines, and a paragraph one letter.
import { lineEnd } from '../../text/lines.ts';

/** A line that is kept, with the lines left out after it. */
export interface Run {
  readonly from: number;
  /** The end of what is kept of the first line. */
  readonly kept: number;
  /** The end of the last line, before its newline. */
  readonly to: number;
}

const OPENS_BLOCK = /^(?:(?:[-+*]|\d+[.)]|#{1,6})(?:[ \t]|$)|[<>]|```|~~~|\[.*\]:|[-=_* \t]*$)/;
/** After its first letter, a line of prose or a list item can be nothing else. */
const TO_FIRST_LETTER = /^[^\p{L}<[#`~"'(]*(?:\[[ xX]\] +)?\p{L}/u;
const LONG_LINE = 1000;
const DELIMITER_ROW = /[ \t>|:]*-[ \t|:-]*(?:\n|$)/y;

/** Whether a line that starts so could be anything but more of the paragraph or table above it. */
export function opensBlock(content: string): boolean {
  return content[0] !== '|' && OPENS_BLOCK.test(content);
}

/** Where a line's content starts, past its indent and quote marks. */
export function contentStart(text: string, lineStart: number): number {
  let at = lineStart;
  while (text[at] === ' ' || text[at] === '>' || text[at] === '\t') at++;
  return at;
}

/** At most `most` runs from the start of a line, and none that starts after `last`. */
export function runsFrom(text: string, from: number, most: number, last: number): Run[] {
  const runs: { from: number; kept: number; to: number }[] = [];
  let above: string | undefined;
  for (let start = from; start < text.length;) {
    const end = lineEnd(text, start);
    const content = contentStart(text, start);
    const line = text.slice(content, end);
    const prefix = opensBlock(line) ? undefined : text.slice(start, content);
    const heads = delimits(text, start) || delimits(text, end + 1);
    if (prefix !== undefined && prefix === above && !heads) runs.at(-1)!.to = end;
    else if (runs.length >= most || start > last) break;
    else
      runs.push({
        from: start,
        kept: heads ? end : start + significantLength(text.slice(start, end), prefix !== undefined),
        to: end,
      });
    above = prefix;
    start = end + 1;
  }
  return runs;
}

/** How much of a line says what kind of block it is. */
function significantLength(line: string, plain: boolean): number {
  const start = line.slice(0, LONG_LINE);
  // A very long line of markers alone, as `- - - - …`, is cut: it would only nest lists thousands deep.
  const cut = plain || /^[-+*>\d.) \t]*$/.test(start);
  return TO_FIRST_LETTER.exec(start)?.[0].length ?? (cut ? start : line).length;
}

/** One run for each line of a run. */
export function unfold(text: string, run: Run): Run[] {
  const runs: Run[] = [];
  for (let from = run.from; from <= run.to; from = runs.at(-1)!.to + 1) {
    const to = lineEnd(text, from);
    runs.push({ from, kept: to, to });
  }
  return runs;
}

function delimits(text: string, lineStart: number): boolean {
  DELIMITER_ROW.lastIndex = lineStart;
  return DELIMITER_ROW.test(text);
}
