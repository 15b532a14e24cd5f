// Text being put together. It keeps apart the line breaks that may be re-indented from those inside strings.
import { indentOf, isBlank } from '../../text/indent.ts';

export function solidCount(text: string): number {
  let count = 0;
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) > 32) count++;
  return count;
}

export class TextBuilder {
  /** As `movableLines` cuts them: a newline inside one of these comes before a line that must not move. */
  readonly lines = [''];

  /** How many characters it has that are not white space. Re-indenting keeps such a count, and so a place. */
  solid = 0;

  /** `indent` is that of the line on which the text will start. */
  constructor(private readonly indent: string) {}

  /** The indent of the line being written. */
  get depth(): string {
    return this.lines.length === 1 ? this.indent : indentOf(this.lines.at(-1)!);
  }

  /** Adds lines. Those after the first move from the depth `from` to the depth `to`. */
  add(lines: readonly string[], from = '', to = ''): void {
    for (const line of lines) this.solid += solidCount(line);
    this.lines[this.lines.length - 1] += lines[0]!;
    for (let i = 1; i < lines.length; i++) {
      const line = lines[i]!;
      const stays = !line.startsWith(from) || (i < lines.length - 1 && isBlank(line));
      this.lines.push(stays ? line : to + line.slice(from.length));
    }
  }

  toString(): string {
    return this.lines.join('\n');
  }
}
