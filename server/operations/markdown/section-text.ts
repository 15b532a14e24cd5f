// Writes `newText` in, into or beside a section, with blank lines as the file has them.
import { bodyStart, marksOf } from '../../syntax/markdown/blocks.ts';
import { folded } from '../../syntax/markdown/inline.ts';
import type { HeadingMark } from '../../syntax/markdown/marks.ts';
import type { Section } from '../../syntax/markdown/sections.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Plan, Step } from '../target.ts';
import {
  ended,
  headingSpacing,
  checkClosed,
  placeLines,
  skipBlanksDown,
  skipBlanksUp,
  trimmed,
} from './blank-lines.ts';
import { unnumbered } from './titles.ts';

/** Where lines go, and the lines. */
type Replacement = [Span, string];

/** A section's body, without the blank lines around it. */
export function bodyOf({ text }: Source, { heading, to }: Section): Span {
  const start = Math.min(heading.to + 1, to);
  const from = skipBlanksDown(text, start);
  return from < to ? { from, to: skipBlanksUp(text, to) } : { from: start, to: start };
}

export function writeSection(source: Source, section: Section, step: Step): Plan | Refusal {
  const { at } = step;
  const given = ended(step.newText!);
  const refusal = checkClosed(given, step);
  if (refusal) return refusal;
  // A section copied over another brings only its body. The old heading stays.
  const foreign = !at && step.from?.section !== undefined ? openingHeading(given) : undefined;
  const body = foreign ? given.slice(foreign.to + 1) : given;
  const lines = at && at !== 'start' ? given : withoutOwnHeading(body, section);
  if (at && trimmed(lines) === '') return { changes: [] };
  if (at && !step.force && !step.carried && standsThere(source, section, at, trimmed(lines)))
    return new Refusal('already-applied', 'The new text already stands just there.', { forcible: true });
  const placing =
    at === 'before' || at === 'after'
      ? beside(source, section, at, trimmed(lines))
      : inside(source, section, at, lines);
  return { changes: [placeLines(source, ...placing)] };
}

function standsThere(source: Source, section: Section, at: NonNullable<Step['at']>, lines: string): boolean {
  const text = ended(source.text);
  const startsAt = (from: number): boolean =>
    from >= 0 && (from === 0 || text[from - 1] === '\n') && text.startsWith(lines, from);
  const above = (edge: number): number => skipBlanksUp(text, edge) - lines.length;
  const body = bodyOf(source, section);
  const last = above(section.to === source.text.length ? text.length : section.to);
  if (at === 'before') return startsAt(above(section.from));
  if (at === 'after') return startsAt(section.to);
  return at === 'start' ? body.from < body.to && startsAt(body.from) : last >= body.from && startsAt(last);
}

function openingHeading(lines: string): HeadingMark | undefined {
  const start = skipBlanksDown(lines, 0);
  const [first] = marksOf(lines.slice(start).split('\n', 2).join('\n'));
  if (first?.kind !== 'heading' || lines.slice(start, start + first.from).trim() !== '') return undefined;
  return { ...first, from: start, to: start + first.to };
}

function withoutOwnHeading(lines: string, { heading, children }: Section): string {
  const opening = openingHeading(lines);
  if (!opening || ![folded(heading.title), unnumbered(heading.title)].includes(folded(opening.title)))
    return lines;
  const subsection =
    opening.level > heading.level && children.some((child) => child.heading.title === opening.title);
  return subsection ? lines : lines.slice(skipBlanksDown(lines, opening.to + 1));
}

function point(at: number): Span {
  return { from: at, to: at };
}

/** New lines beside a section get the blank lines that it has towards its neighbour. */
function beside(source: Source, section: Section, side: 'before' | 'after', lines: string): Replacement {
  const { text } = source;
  const edge = side === 'before' ? section.from : section.to;
  const blanks = skipBlanksUp(text, edge);
  const between = edge < text.length && blanks > bodyStart(text);
  const spacing = between ? text.slice(blanks, edge).replace(/[ \t]/g, '') : source.get(headingSpacing).above;
  return side === 'before' ? [point(edge), lines + spacing] : [point(blanks), spacing + lines];
}

function inside(
  source: Source,
  section: Section,
  at: 'start' | 'end' | undefined,
  lines: string,
): Replacement {
  const body = bodyOf(source, section);
  const core = trimmed(lines);
  if (core === '') return [{ from: Math.min(section.heading.to + 1, body.from), to: body.to }, ''];
  if (body.from === body.to) return firstBody(source, section, body.from, core);
  if (!at) return [body, core];
  // Where a heading meets the new lines, the file's usual blank lines go between, unless some were sent.
  const headed = openingHeading(lines) || (at === 'start' && section.children[0]?.from === body.from);
  const sent = at === 'start' ? lines.endsWith('\n\n') : lines.startsWith('\n');
  const spacing = sent ? '\n' : source.get(headingSpacing).above;
  if (at === 'start') return [point(body.from), headed ? core + spacing : lines];
  return [point(body.to), headed ? spacing + core : lines];
}

/** An empty section has one run of blank lines at most, and a body needs one on each side. */
function firstBody(source: Source, section: Section, at: number, lines: string): Replacement {
  const { above, below } = source.get(headingSpacing);
  const spaced = at < section.to;
  if (section.to < source.text.length) return [point(at), below + lines + (spaced ? '' : above)];
  return spaced ? [point(section.to), lines] : [point(at), below + lines];
}
