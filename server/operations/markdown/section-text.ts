// Writes `newText` in, into or beside a section, with blank lines as the file has them.
import { bodyStart, marksOf } from '../../syntax/markdown/blocks.ts';
import { folded } from '../../syntax/markdown/inline.ts';
import type { HeadingMark } from '../../syntax/markdown/marks.ts';
import { readExtensions } from '../../syntax/markdown/extensions.ts';
import { underlinedHeadings } from '../../syntax/markdown/restructured.ts';
import { contents, startingIn } from '../../syntax/markdown/sections.ts';
import { isUnderlined } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { clip } from '../listing.ts';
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
import type { OwnSection } from './own-lines.ts';
import { unnumbered } from './titles.ts';

/** Where lines go, and the lines. */
type Replacement = [Span, string];

/** A section's body, without the blank lines around it. */
export function bodyOf({ text }: Source, { bodyStart: start, to }: OwnSection): Span {
  const from = skipBlanksDown(text, start);
  return from < to ? { from, to: skipBlanksUp(text, to) } : { from: start, to: start };
}

/** mkdocstrings' `::: package.module` has no closer. Nor need new text have one, in a file that does without. */
function checkContainers(source: Source, given: string, { force }: Step): Refusal | undefined {
  if (force || !given.includes(':::') || source.get(contents).extensions.unclosed.length > 0)
    return undefined;
  const lines = readExtensions(given).unclosed.map(({ from, to }) => given.slice(from, to).trim());
  const opener = lines.find((line) => !/^::: \w+(?:\.\w+)+$/.test(line));
  if (opener === undefined) return undefined;
  return new Refusal(
    'syntax-error',
    `The new text opens ${JSON.stringify(clip(opener, 60))} and does not close it.`,
    {
      advice: 'Close it.',
      forcible: true,
    },
  );
}

export function writeSection(source: Source, own: OwnSection, step: Step): Plan | Refusal {
  const { at } = step;
  const given = ended(step.newText!);
  const section = { ...own, to: endFor(source, own, at, given) };
  const refusal = isUnderlined(source)
    ? undefined
    : (checkClosed(given, step) ?? checkContainers(source, given, step));
  if (refusal) return refusal;
  // A section copied over another brings only its body. The old heading stays.
  const foreign = !at && step.from?.section !== undefined ? carriedHeading(source, given) : undefined;
  const body = foreign ? given.slice(foreign.to + 1) : given;
  const lines = at && at !== 'start' ? given : withoutOwnHeading(source, body, section);
  if (at && trimmed(lines) === '') return { changes: [] };
  if (at && !step.force && !step.carried && standsThere(source, section, at, trimmed(lines)))
    return new Refusal('already-applied', 'The new text already stands just there.', { forcible: true });
  const placing =
    at === 'before' || at === 'after'
      ? beside(source, section, at, trimmed(lines))
      : inside(source, section, at, lines);
  return { changes: [placeLines(source, ...placing)] };
}

/** New lines go above a section's definitions. A new body that repeats what follows the old one replaces that too. */
function endFor(source: Source, section: OwnSection, at: Step['at'], given: string): number {
  const { to, textEnd, outerEnd } = section;
  if (at) return at === 'end' ? textEnd : to;
  const lines = trimmed(given);
  const rest = trimmed(source.text.slice(to, outerEnd));
  const { containers, definitions } = readExtensions(lines);
  const closesItsOwn = containers.some(({ closer }) => closer.from >= lines.length - rest.length);
  if (rest !== '' && lines.endsWith(`\n${rest}`) && !closesItsOwn) return outerEnd;
  const labels = new Set(definitions.map(({ label }) => label));
  let end = to;
  for (const old of startingIn(source.get(contents).extensions.definitions, { from: to, to: outerEnd })) {
    if (!labels.has(old.label) || skipBlanksDown(source.text, end) < old.from) break;
    end = skipBlanksDown(source.text, old.to);
  }
  return end;
}

function standsThere(
  source: Source,
  section: OwnSection,
  at: NonNullable<Step['at']>,
  lines: string,
): boolean {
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

function openingHeading(source: Source, lines: string): HeadingMark | undefined {
  const start = skipBlanksDown(lines, 0);
  const opening = (count: number): string => lines.slice(start).split('\n', count).join('\n');
  const [first] = isUnderlined(source) ? underlinedHeadings(opening(3)) : marksOf(opening(2));
  if (first?.kind !== 'heading' || lines.slice(start, start + first.from).trim() !== '') return undefined;
  return { ...first, from: start, to: start + first.to };
}

/** The heading of a section that was carried here, which may have brought its anchors along. */
function carriedHeading(source: Source, lines: string): HeadingMark | undefined {
  const carried = source.withText(lines).get(contents).sections[0];
  return carried?.heading;
}

function withoutOwnHeading(source: Source, lines: string, { heading, children }: OwnSection): string {
  const opening = openingHeading(source, lines);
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
function beside(source: Source, section: OwnSection, side: 'before' | 'after', lines: string): Replacement {
  const { text } = source;
  const edge = side === 'before' ? section.from : section.to;
  const blanks = skipBlanksUp(text, edge);
  const between = edge < text.length && blanks > bodyStart(text);
  const spacing = between ? text.slice(blanks, edge).replace(/[ \t]/g, '') : source.get(headingSpacing).above;
  return side === 'before' ? [point(edge), lines + spacing] : [point(blanks), spacing + lines];
}

function inside(
  source: Source,
  section: OwnSection,
  at: 'start' | 'end' | undefined,
  lines: string,
): Replacement {
  const body = bodyOf(source, section);
  const core = trimmed(lines);
  if (core === '') return [{ from: section.bodyStart, to: body.to }, ''];
  if (body.from === body.to) return firstBody(source, section, body.from, core);
  if (!at) return [body, core];
  // Where a heading meets the new lines, the file's usual blank lines go between, unless some were sent.
  const headed = openingHeading(source, lines) || (at === 'start' && section.children[0]?.from === body.from);
  const sent = at === 'start' ? lines.endsWith('\n\n') : lines.startsWith('\n');
  const spacing = sent ? '\n' : source.get(headingSpacing).above;
  if (at === 'start') return [point(body.from), headed ? core + spacing : lines];
  return [point(body.to), headed ? spacing + core : lines];
}

/** An empty section has one run of blank lines at most, and a body needs one on each side. */
function firstBody(source: Source, section: OwnSection, at: number, lines: string): Replacement {
  const { above, below } = source.get(headingSpacing);
  const spaced = at < section.to;
  if (section.to < source.text.length) return [point(at), below + lines + (spaced ? '' : above)];
  return spaced ? [point(section.to), lines] : [point(at), below + lines];
}
