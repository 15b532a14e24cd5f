// The lines that are a section's own. Between its heading and the next there may stand more: the closer of a
// container that was opened above, the document's link definitions, and the next heading's anchor.
import type { Container } from '../../syntax/markdown/extensions.ts';
import { labelUses } from '../../syntax/markdown/links.ts';
import { contents, countBefore, startingIn, type Section } from '../../syntax/markdown/sections.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { skipBlanksDown, skipBlanksUp } from './blank-lines.ts';

/** A section cut down to its own lines. It starts at its own anchor, if it has one. */
export interface OwnSection extends Section {
  /** The line below its heading, or below a container that holds only the heading. */
  readonly bodyStart: number;
  /** Where its text ends, above even the definitions that only it uses. */
  readonly textEnd: number;
  /** Where the next section's own lines start. */
  readonly outerEnd: number;
}

export function ownSection(source: Source, section: Section): OwnSection {
  const { text } = source;
  const { containers } = source.get(contents).extensions;
  const below = Math.min(section.heading.to + 1, section.to);
  const outerEnd = Math.max(below, section.to < text.length ? leadStart(source, section.to) : section.to);
  const inside = ({ from }: Span): boolean => from >= below && from < outerEnd;
  const closing = containers.filter(({ opener, closer }) => opener.from < below && inside(closer));
  const opening = containers.filter(({ opener, closer }) => inside(opener) && !inside(closer));
  const end = Math.min(outerEnd, ...opening.map(({ opener }) => opener.from));
  const body = bodyAmong(source, section, closing, { from: below, to: end });
  const textEnd = trailerStart(source, body);
  const isPrivate = startingIn(source.get(contents).extensions.definitions, { ...body, from: textEnd }).every(
    ({ label }) =>
      source
        .get(labelUses)
        .get(label)
        ?.every((at) => at >= body.from && at < body.to),
  );
  const from = leadStart(source, section.from);
  return { ...section, from, to: isPrivate ? body.to : textEnd, bodyStart: body.from, textEnd, outerEnd };
}

/** The part of a section's lines that the closers of outer containers leave to it. */
function bodyAmong({ text }: Source, section: Section, closing: readonly Container[], lines: Span): Span {
  let from = lines.from;
  let next = 0;
  while (next < closing.length && skipBlanksDown(text, from) >= closing[next]!.closer.from)
    from = closing[next++]!.closer.to;
  const end = Math.min(lines.to, closing[next]?.closer.from ?? Infinity);
  // With no text after the closers either, the section is an empty one inside them.
  if (next > 0 && skipBlanksDown(text, from) >= end)
    return { from: lines.from, to: Math.min(lines.to, closing[0]!.closer.from) };
  // A section whose subsections go on past a closer holds it. The shape check sees that it stays.
  return {
    from,
    to: section.children.some((child) => child.from >= end && child.from < lines.to) ? lines.to : end,
  };
}

/** The one of some ordered spans that ends just at an offset. */
function endingAt<S extends Span>(spans: readonly S[], offset: number): S | undefined {
  const span = spans[countBefore(spans, offset) - 1];
  return span?.to === offset ? span : undefined;
}

/** A comment that has its lines to itself, and closes nothing. */
function commentEndingAt(source: Source, offset: number): Span | undefined {
  const { verbatim, containers } = source.get(contents).extensions;
  const span = endingAt(verbatim, offset);
  if (!span?.isComment || !/[>}%]\s*$/.test(source.text.slice(span.from, span.to))) return undefined;
  return containers.some(({ opener, closer }) => [opener.from, closer.from].includes(span.from))
    ? undefined
    : span;
}

/** Where the anchors above a heading start, with a one-line comment that touches only it, as a linter's does. */
function leadStart(source: Source, heading: number): number {
  const { text, lines } = source;
  const { anchors } = source.get(contents).extensions;
  const comment = commentEndingAt(source, heading);
  const [first, last] = comment ? lines.covering({ ...comment, to: comment.to - 1 }) : [];
  const isApart = comment && first === last && skipBlanksUp(text, comment.from) < comment.from;
  let start = isApart ? comment.from : heading;
  for (let anchor; (anchor = endingAt(anchors, skipBlanksUp(text, start)));) start = anchor.from;
  return start;
}

/** Where the definitions at the end of a body start, with the comments among them and over them. */
function trailerStart(source: Source, body: Span): number {
  const { definitions } = source.get(contents).extensions;
  let start = body.to;
  let isFound = false;
  for (;;) {
    const end = skipBlanksUp(source.text, start);
    const definition = endingAt(definitions, end);
    const above = definition ?? commentEndingAt(source, end);
    if (!above || above.from < body.from) return isFound ? start : body.to;
    isFound ||= definition !== undefined;
    start = above.from;
  }
}
