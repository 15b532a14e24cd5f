// The lines that a hunk's `@@` anchors name, and the blocks that those lines open.
import type { Source } from '../../syntax/source.ts';
import { indentOf, isBlank, opensLine, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { occurrences } from '../quote/exact.ts';
import { asWritten, endsLine, splitsWord } from '../quote/quote.ts';
import { findFits } from '../quote/tiers.ts';

/** From an anchor's line to the end of the block that it opens, or of the line if it opens none. */
export interface Anchored extends Span {
  readonly line: number;
  readonly opensBlock: boolean;
}

/** An anchor with more matches than this cannot narrow the search. */
const MOST_PLACES = 200;

function placesOf(source: Source, anchor: string, scope: Span): Span[] {
  const { text } = source;
  const fits = findFits(source, asWritten(anchor.trim()), scope)
    .map((fit) => withoutBlanks(text, fit))
    .filter(({ from, to }) => !splitsWord(text, from) && !splitsWord(text, to));
  const opening = fits.filter(({ from }) => opensLine(text, from));
  const whole = opening.filter(({ to }) => endsLine(text, to));
  // A signature is often misremembered past its name.
  const name = /^\s*(\w[^(]*\w\()/.exec(anchor.slice(0, 200))?.[1];
  const named = (): Span[] =>
    name?.includes(' ') ? occurrences(text, name, scope, ({ from }) => !splitsWord(text, from)) : [];
  return [whole, opening, fits].find((found) => found.length > 0) ?? named();
}

function blockAt({ lines, language }: Source, line: number): Anchored {
  const depth = indentOf(lines.line(line)).length;
  const heading = language.format === 'markdown' ? /^#+ /.exec(lines.line(line))?.[0].length : undefined;
  const table = /^\[.*\]$/.test(lines.line(line));
  const inside = (text: string): boolean => {
    if (heading) return (/^#+ /.exec(text)?.[0].length ?? Infinity) > heading;
    if (table) return !text.startsWith('[');
    return isBlank(text) || indentOf(text).length > depth || /^\s*(?:[{)]|#(?:if|el|endif))/.test(text);
  };
  let next = line + 1;
  let last = line;
  for (; next <= lines.count && inside(lines.line(next)); next++) if (!isBlank(lines.line(next))) last = next;
  return { from: lines.start(line), to: lines.start(next), line, opensBlock: last > line };
}

/** The matches of the last anchor, each in or after a match of the one before. Or the text of a missing anchor. */
export function findAnchors(source: Source, anchors: readonly string[], scope: Span): Anchored[] | string {
  let found: Anchored[] = [];
  for (const anchor of anchors) {
    const within = found.flatMap((outer) =>
      placesOf(source, anchor, { from: source.lines.end(outer.line), to: outer.to }),
    );
    const after = { from: found[0] ? source.lines.end(found[0].line) : scope.from, to: scope.to };
    const enclosed = found.length > 0 && found.every(({ opensBlock }) => opensBlock);
    const places = within.length > 0 || enclosed ? within : placesOf(source, anchor, after);
    if (places.length === 0) return anchor;
    if (places.length > MOST_PLACES) return [];
    const lines = new Set(places.map(({ from }) => source.lines.numberAt(from)));
    found = [...lines].map((line) => blockAt(source, line));
  }
  return found;
}
