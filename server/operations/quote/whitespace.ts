// The whitespace tier: the same lines, whatever their indent, their trailing spaces and the blank lines between.
import type { Source } from '../../syntax/source.ts';
import { deadline } from '../../text/deadline.ts';
import { withoutBlanks } from '../../text/indent.ts';
import { limits } from '../../text/limits.ts';
import { Lines, type Span } from '../../text/lines.ts';
import { depthsAgree } from './depth.ts';
import { occurrences } from './exact.ts';
import { edgesAgree, splitsToken, type TierMatch, type Reading } from './quote.ts';
import { rarest, windowsAround } from './windows.ts';

/** A text normalized for searching, and the way back to the original's offsets. */
export interface Squeezed {
  readonly text: string;
  original(offset: number): number;
}

/** The content of each non-blank line. */
function contents(text: string): Span[] {
  const found: Span[] = [];
  for (let from = 0; from < text.length;) {
    const newline = text.indexOf('\n', from);
    const end = newline < 0 ? text.length : newline;
    const content = withoutBlanks(text, { from, to: end });
    if (content.from < content.to) found.push(content);
    from = end + 1;
  }
  return found;
}

export function squeeze(original: string): Squeezed {
  const spans = contents(original);
  const text = spans
    .map(({ from, to }) => original.slice(from, to))
    .join('\n')
    .toWellFormed();
  let lines: Lines | undefined;
  return {
    text,
    original(offset) {
      const { line, character } = (lines ??= new Lines(text)).positionAt(offset);
      return spans[line]!.from + character;
    },
  };
}

/** The places where the quote stands in the file, once `normalize` has been applied to both. */
export function findSqueezed(
  source: Source,
  reading: Reading,
  scope: Span,
  normalize: (text: string) => Squeezed,
): TierMatch[] {
  const { text } = source;
  const quote = normalize(reading.oldText).text;
  if (quote === '') return [];
  const tick = deadline(limits.patternMs, 'Comparing lines');
  return windowsFor(source, quote, scope).flatMap((window) => {
    const file = normalize(text.slice(window.from, window.to));
    const placeOf = ({ from, to }: Span): Span => ({
      from: window.from + file.original(from),
      to: window.from + file.original(to),
    });
    const counts = (span: Span): boolean => {
      const place = placeOf(span);
      if (quote.length > 200) tick();
      return (
        !splitsToken(text, place.from) &&
        !splitsToken(text, place.to) &&
        edgesAgree(text, place, reading) &&
        depthsAgree(source, reading.oldText, place)
      );
    };
    return occurrences(file.text, quote, { from: 0, to: file.text.length }, counts).map(placeOf);
  });
}

/** Runs of characters that the file has just as the quote does, however it is normalized. */
const LITERAL = /[!#-&(-,.-~]+(?![\u0080-\uffff])/g;

function windowsFor(source: Source, quote: string, scope: Span): Span[] {
  const hits = rarest(source, quote.slice(0, 5000).match(LITERAL) ?? [], scope)?.hits;
  return hits ? windowsAround(hits, 8 * quote.length + 2000, scope) : [scope];
}

export function findByWhitespace(source: Source, reading: Reading, scope: Span): TierMatch[] {
  return findSqueezed(source, reading, scope, squeeze);
}
