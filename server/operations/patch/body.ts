// The lines of one hunk, as apply_patch and unified diffs both write them.
import { field, say, type Message } from '../../protocol/message.ts';
import { clip } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import type { Hunk } from '../target.ts';

/** `at` counts the patch's lines from 0. */
export function invalid(problem: Message, at?: number, advice?: Message): Refusal {
  return new Refusal(
    'invalid-patch',
    at === undefined ? problem : say`Line ${at + 1} of the patch: ${problem}`,
    { advice },
  );
}

export function truncated(missing: string): Refusal {
  return invalid(`The patch is cut short: ${missing}.`, undefined, 'Send all of it.');
}

export function strayLine(lines: readonly string[], at: number): Refusal {
  return invalid(
    `${JSON.stringify(clip(lines[at]!, 60))} belongs to no hunk.`,
    at,
    'Start every line of a hunk with " ", "-" or "+".',
  );
}

export function noPath(): Refusal {
  return invalid('The patch names no file.', undefined, say`Send ${field('path')} with it.`);
}

/** An empty line is a line of context that lost its space. */
export function isBodyLine(line: string): boolean {
  return line === '' || /^(?:[ +-]|\\ )/.test(line);
}

export interface HunkHeader {
  /** The text after `@@`, and after the numbers if there are any. */
  readonly text: string;
  readonly line?: number;
  readonly oldCount?: number;
  readonly newCount?: number;
}

export function headerOf(line: string): HunkHeader {
  const numbers = /^@@+ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))? *(?:@@+ ?(.*))?$/.exec(line.trimEnd());
  if (numbers) {
    const [, start, oldCount = '1', newCount = '1', text = ''] = numbers;
    return { text, line: Number(start), oldCount: Number(oldCount), newCount: Number(newCount) };
  }
  // Stand-ins for numbers, such as `@@ ... @@` and `@@ -X,Y +X,Y @@`, say nothing.
  const text = line
    .replace(/^@@+ ?(?:-\S* +\+\S* *@@+ ?)?/, '')
    .replace(/@@+$/, '')
    .trimEnd();
  return { text: /^[\s.…]*$/.test(text) ? '' : text };
}

/** Nothing, for a hunk with no lines. */
export function hunkOf(body: readonly string[], rest: Partial<Hunk> = {}): Hunk | undefined {
  // Empty lines at the end only separate the hunk from what follows.
  const lines = body.slice(0, body.findLastIndex((line) => line !== '') + 1);
  if (lines.length === 0) return undefined;
  const side = (other: string, kept = ''): string =>
    lines
      .filter((line) => line[0] !== other && line[0] !== '\\')
      .map((line) => `${line[0] === kept && line.length > 1 ? line : line.slice(1)}\n`)
      .join('');
  // Context lines may lack their leading space, and `unmarked` is the hunk read that way. It is ruled out
  // when nothing is removed and an added line has an odd indent: then every line is one column short.
  const evenly = lines.some((line) => line[0] === '-') || !lines.some((line) => /^\+(?: {2})* \S/.test(line));
  const unmarked =
    evenly && lines.some((line) => line.startsWith('  '))
      ? { oldText: side('+', ' '), newText: side('-', ' ') }
      : undefined;
  // The marker of each line that has `\ No newline at end of file` below it.
  const unended = lines.flatMap((line, i) => (line[0] === '\\' ? [lines[i - 1]?.[0] ?? ' '] : []));
  const hunk = { ...rest, oldText: side('+'), newText: side('-'), unmarked };
  if (unended.length === 0) return hunk;
  const oldUnended = unended.includes('-') || unended.includes(' ');
  const newUnended = unended.includes('+') || unended.includes(' ');
  const finalNewline = oldUnended === newUnended ? undefined : oldUnended;
  return { ...hunk, atEnd: true, finalNewline, unended: newUnended };
}

export function changesNothing({ oldText, newText, finalNewline, spelt }: Hunk): boolean {
  return oldText === newText && spelt?.oldText === spelt?.newText && finalNewline === undefined;
}
