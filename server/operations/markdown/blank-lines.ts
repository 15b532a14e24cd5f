// Puts lines among Markdown blocks, with a blank line wherever they would otherwise run into a neighbour.
import { blocks, bodyStart, marksOf } from '../../syntax/markdown/blocks.ts';
import { opensBlock } from '../../syntax/markdown/excerpt.ts';
import type { Mark } from '../../syntax/markdown/marks.ts';
import { underlinedHeadings } from '../../syntax/markdown/restructured.ts';
import { isUnderlined } from '../../syntax/prose.ts';
import { contents, countBefore, isUnclosed } from '../../syntax/markdown/sections.ts';
import type { Analysis, Source } from '../../syntax/source.ts';
import type { Change } from '../../text/changes.ts';
import { isBlank } from '../../text/indent.ts';
import { lineEnd, type Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';

/** The blank lines that a file mostly has above and below its headings. */
export const headingSpacing: Analysis<{ above: string; below: string }> = {
  compute(source) {
    const { text } = source;
    const start = bodyStart(text);
    const votes = { above: 0, below: 0 };
    const { sections, extensions } = source.get(contents);
    const anchored = new Set(extensions.anchors.map(({ to }) => to));
    for (const { from, heading } of sections) {
      if (from > start && !anchored.has(from)) votes.above += skipBlanksUp(text, from) < from ? 1 : -1;
      const next = heading.to + 1;
      if (next < text.length) votes.below += skipBlanksDown(text, next) > next ? 1 : -1;
    }
    const spacing = (own: number, other: number): string => ((own || other) >= 0 ? '\n' : '');
    return { above: spacing(votes.above, votes.below), below: spacing(votes.below, votes.above) };
  },
};

/** From the start of a line, the start of the first line that is not blank. */
export function skipBlanksDown(text: string, from: number): number {
  let at = from;
  while (at < text.length && isBlank(text.slice(at, lineEnd(text, at)))) at = lineEnd(text, at) + 1;
  return Math.min(at, text.length);
}

/** From the start of a line, the start of the blank lines just above it. */
export function skipBlanksUp(text: string, from: number): number {
  let at = from;
  while (at > 0 && ' \t\n'.includes(text[at - 1]!)) at--;
  return at === 0 ? 0 : Math.min(from, lineEnd(text, at) + 1);
}

export function ended(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

/** Whole lines, without blank ones at either end. */
export function trimmed(text: string): string {
  return ended(text.slice(skipBlanksDown(text, 0), skipBlanksUp(text, text.length)));
}

/** Whole lines with a blank line on each side where the text around `at` has none. */
export function withBlankLines({ text }: Source, at: number, lines: string): string {
  const above = at > 0 && skipBlanksUp(text, at) === at ? '\n' : '';
  const below = at < text.length && skipBlanksDown(text, at) === at ? '\n' : '';
  return above + lines + below;
}

/** Puts whole lines in place of whole lines, or between two. A missing final newline stays missing. */
export function placeLines(source: Source, { from, to }: Span, lines: string): Change {
  const { text } = source;
  const underlined = isUnderlined(source);
  const all = underlined ? [{ from: 0, to: text.length }] : source.get(blocks);
  const joins = underlined ? touchesTitle : runsTogether;
  const above = ended(text.slice(all[countBefore(all, from) - 1]?.from ?? from, from));
  const below = text.slice(to, all[countBefore(all, to + 1) - 1]?.to ?? to);
  let insert = joins(above, lines) ? `\n${lines}` : lines;
  if (joins(insert || above, below)) insert += '\n';
  if (to < text.length || text === '' || text.endsWith('\n')) return { from, to, insert };
  if (insert === '') return { from: from < to ? Math.max(0, from - 1) : from, to, insert };
  return { from, to, insert: (from === to ? '\n' : '') + insert.slice(0, -1) };
}

/** In reStructuredText, a title needs a blank line above it. */
function touchesTitle(above: string, below: string): boolean {
  const isParted = above === '' || skipBlanksUp(above, above.length) < above.length;
  return !isParted && underlinedHeadings(below.split('\n', 3).join('\n'))[0]?.from === 0;
}

/** Whether two texts parse differently with no blank line between: `---` under a paragraph makes it a heading. */
function runsTogether(above: string, below: string): boolean {
  const next = below.slice(0, lineEnd(below, 0));
  if (isBlank(next) || skipBlanksUp(above, above.length) < above.length || above === '') return false;
  if (/^#{1,6} .*\n$/.test(above)) return false;
  const upper = marksOf(above);
  const lower = marksOf(below);
  const last = upper.at(-1);
  const moreRows = last?.kind === 'table' && last.to === above.length - 1 && lower[0]?.from !== 0;
  if (moreRows && next.includes('|') && !opensBlock(next.trimStart())) return false;
  if (/^\S/.test(next) && !opensBlock(next) && endsInContainer(above)) return true;
  return shape(upper, 0) + shape(lower, above.length) !== shape(marksOf(above + below), 0);
}

/** Whether a plain line after these would be taken into a list item or a quote. */
function endsInContainer(lines: string): boolean {
  const last = lines
    .split('\n')
    .findLast((line, i, all) => i < all.length - 1 && opensBlock(line.trimStart()));
  return /^\s*(?:[-+*] |\d+[.)] |>)/.test(last ?? '');
}

function shape(marks: readonly Mark[], shift: number): string {
  return marks
    .map(({ kind, from, to }) => `${kind} ${from + shift} ${kind === 'task' ? '' : to + shift};`)
    .join('');
}

/** Refuses new text that leaves a block open, such as a code fence, which would swallow the rest of the file. */
export function checkClosed(newText: string, { force }: Step): Refusal | undefined {
  const open = !force && /```|~~~|<!--/.test(newText) && marksOf(newText).find(isUnclosed);
  if (!open) return undefined;
  const what = open.kind === 'open fence' ? 'a code fence' : 'an HTML comment';
  return new Refusal('syntax-error', `The new text opens ${what} and does not close it.`, {
    advice: 'Close it.',
    forcible: true,
  });
}
