import { STEP_BYTES } from './turns.ts';

/** A half-open run of UTF-16 offsets into a text whose lines end in `\n`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** LSP's way of naming a place: both numbers count from 0. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** `from`, and the start of each line that a newline from there on opens. */
function startsIn(text: string, from: number): Int32Array {
  let starts = new Int32Array(1 + ((text.length - from) >> 5));
  starts[0] = from;
  let count = 1;
  for (let at = text.indexOf('\n', from); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (count === starts.length) {
      const larger = new Int32Array(2 * count);
      larger.set(starts);
      starts = larger;
    }
    starts[count++] = at + 1;
  }
  return starts.subarray(0, count);
}

/** The starts of the lines that the newlines of a stretch open. */
function openedIn(text: string, from: number, to: number): Int32Array {
  return startsIn(text.slice(0, to), from).subarray(1);
}

function joined(parts: readonly Int32Array[]): Int32Array {
  const all = new Int32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

/** The line index of a text. Line numbers count from 1. */
export class Lines {
  constructor(
    readonly text: string,
    private readonly starts = startsIn(text, 0),
  ) {}

  static *inSteps(text: string): Generator<void, Lines> {
    const parts: Int32Array[] = [Int32Array.of(0)];
    for (let from = 0; from < text.length; from += STEP_BYTES) {
      parts.push(openedIn(text, from, from + STEP_BYTES));
      yield;
    }
    return new Lines(text, joined(parts));
  }

  /** The index of another text, which differs from this one only where this has `span`. */
  replaced(span: Span, text: string): Lines {
    const shift = text.length - this.text.length;
    const [first, last] = [this.numberAt(span.from), this.numberAt(span.to)];
    const added = openedIn(text, span.from, span.to + shift);
    const starts = joined([this.starts.subarray(0, first), added, this.starts.subarray(last)]);
    if (shift !== 0) for (let i = first + added.length; i < starts.length; i++) starts[i]! += shift;
    return new Lines(text, starts);
  }

  /** How many lines a person would count: a final newline opens no line. */
  get count(): number {
    return this.starts.at(-1) === this.text.length ? this.starts.length - 1 : this.starts.length;
  }

  /** The line that holds an offset. */
  numberAt(offset: number): number {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return low + 1;
  }

  /** Where a line starts; the end of the text for a line past the last. */
  start(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  /** Where a line ends, before its newline. */
  end(line: number): number {
    const next = this.starts[line];
    return next === undefined ? this.text.length : next - 1;
  }

  /** A line's text, without its newline. */
  line(line: number): string {
    return this.text.slice(this.start(line), this.end(line));
  }

  /** The first and last line that a span touches. A newline at its end opens no line. */
  covering({ from, to }: Span): [number, number] {
    return [this.numberAt(from), this.numberAt(Math.max(from, to - 1))];
  }

  /** The whole lines that a span touches, with the last one's newline. */
  around(span: Span): Span {
    const [first, last] = this.covering(span);
    return { from: this.start(first), to: this.start(last + 1) };
  }

  positionAt(offset: number): Position {
    const line = this.numberAt(offset);
    return { line: line - 1, character: offset - this.start(line) };
  }

  rangeOf({ from, to }: Span): { start: Position; end: Position } {
    return { start: this.positionAt(from), end: this.positionAt(to) };
  }

  /** As in LSP, a character past the end of its line means the end of that line. */
  offsetAt({ line, character }: Position): number {
    return Math.min(this.start(line + 1) + character, this.end(line + 1));
  }
}

/** Text from a request, with the line endings that every operation works in. */
export function toLf(text: string): string {
  return text.includes('\r') ? text.replaceAll('\r\n', '\n') : text;
}

/** The lines of a text, each with its newline. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let from = 0; from < text.length;) {
    const to = text.indexOf('\n', from) + 1 || text.length;
    lines.push(text.slice(from, to));
    from = to;
  }
  return lines;
}

/** Whether an offset falls between the two halves of one character. */
export function splitsCharacter(text: string, offset: number): boolean {
  return offset > 0 && (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}

/** Where the line that holds an offset starts. */
export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Where a line ends, before its newline. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

/** What follows a text's last newline, or all of it. */
export function lastLine(text: string): string {
  return text.slice(text.lastIndexOf('\n') + 1);
}

export function countBreaks(text: string): number {
  return text.split('\n').length - 1;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}
