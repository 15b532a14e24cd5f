// The lines and indents of a data file's text, which here always ends in a newline.
import { blanksAfter, commonIndent, indentOf, isBlank } from '../../text/indent.ts';
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';

/** The indent of the line that holds an offset. */
export function lineIndent(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return text.slice(start, blanksAfter(text, start));
}

/** The whole lines of a span, with the last one's newline. */
export function wholeLines(text: string, { from, to }: Span): Span {
  return { from: lineStart(text, from), to: lineEnd(text, to) + 1 };
}

/** The start of the comment lines that sit right on top of an offset's line. */
export function aboveComments(text: string, offset: number, marker: string): number {
  let start = lineStart(text, offset);
  while (start > 0) {
    const previous = lineStart(text, start - 1);
    if (!text.startsWith(marker, blanksAfter(text, previous))) break;
    start = previous;
  }
  return start;
}

export function dedent(block: string): string {
  const lines = block.split('\n');
  const { length } = commonIndent(lines.filter((line) => !isBlank(line)).map(indentOf));
  return lines.map((line) => line.slice(length)).join('\n');
}

/** Indents every line but the first. */
export function hang(block: string, indent: string): string {
  return block.replace(/\n(?=[^\n])/g, `\n${indent}`);
}

/** Moves every line but the first to the margin. */
export function unhang(block: string): string {
  const second = block.indexOf('\n') + 1;
  return second === 0 ? block : block.slice(0, second) + dedent(block.slice(second));
}
