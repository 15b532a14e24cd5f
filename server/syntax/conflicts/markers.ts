// The merge conflicts of a text, by git's marker lines. It needs no tree, since a conflict leaves none that is right.
import { applyChanges, insertedSpans } from '../../text/changes.ts';
import { contains, type Span } from '../../text/lines.ts';
import { injectionRulesOf, injectionsByRegex } from '../injection-rules.ts';
import type { Analysis, Source } from '../source.ts';
import { readText } from '../tokens.ts';

/** A whole line. `label` is the branch or commit that follows the marks. */
export interface Marker extends Span {
  readonly marks: string;
  readonly label: string;
}

export type Side = 'ours' | 'base' | 'theirs';

/** Whole lines, from `<<<<<<<` to `>>>>>>>`. */
export interface Conflict extends Span {
  readonly ours: Span;
  /** Only in the styles diff3 and zdiff3. */
  readonly base: Span | undefined;
  readonly theirs: Span;
  readonly markers: readonly Marker[];
  /** A side has a line of its own that reads as the divider, so where the sides part is not known. */
  readonly isUnclear: boolean;
}

export interface Conflicts {
  readonly real: readonly Conflict[];
  /** Those that stand in a string or a fence. */
  readonly quoted: readonly Conflict[];
  /** Markers that are part of no whole conflict. A lone `=======` may be an underline, and is not among them. */
  readonly leftovers: readonly Marker[];
}

/** Git's attribute `conflict-marker-size` may make them longer. */
const MARKER = /^(?:(<{7,}|\|{7,}|>{7,})(?: (.*\S))?|(={7,}))[ \t]*$\n?/gm;
const USUAL_LENGTH = 7;
const NONE: Conflicts = { real: [], quoted: [], leftovers: [] };

const hasMarks = (text: string): boolean => text.includes('<<<<<<<') || text.includes('>>>>>>>');

/** Every parse asks, so after an edit only the new text and its edges are searched. */
const mayHaveMarks: Analysis<boolean> = {
  compute: ({ text }) => hasMarks(text),
  update: ({ text }, earlier, changes) =>
    earlier
      ? hasMarks(text)
      : insertedSpans(changes).some(({ from, to }) =>
          hasMarks(text.slice(Math.max(0, from - USUAL_LENGTH), to + USUAL_LENGTH)),
        ),
};

const analysis: Analysis<Conflicts> = { compute: findConflicts };

export function conflictsOf(source: Source): Conflicts {
  return source.get(analysis);
}

function findConflicts(source: Source): Conflicts {
  const { text } = source;
  if (!source.get(mayHaveMarks)) return NONE;
  const markers = [...text.matchAll(MARKER)].map(
    ({ index, 0: line, 1: marks, 2: label = '', 3: divider }) => ({
      from: index,
      to: index + line.length,
      marks: marks ?? divider!,
      label,
    }),
  );
  const all = paired(markers);
  const loose = markers.filter(
    (marker) =>
      marker.marks.length === USUAL_LENGTH && marker.label && !all.some((one) => contains(one, marker)),
  );
  if (all.length === 0 && loose.length === 0) return NONE;
  // One side at a time, as both may open the same string or fence. A side that closes it is the file's own text.
  const sides = (['ours', 'theirs'] as const).map((side) => quotingIn(source, showingOnly(text, all, side)));
  const isQuoted = ({ from, to }: Span): boolean => sides.every((quotes) => quotes(from) && quotes(to - 1));
  return {
    real: all.filter((conflict) => !isQuoted(conflict)),
    quoted: all.filter(isQuoted),
    leftovers: loose.filter((marker) => !isQuoted(marker)),
  };
}

/** A conflict's markers have one length. Those of another, as a recursive merge nests in the base, are its text. */
function paired(markers: readonly Marker[]): Conflict[] {
  const open = new Map<number, Marker[]>();
  const conflicts: Conflict[] = [];
  for (const marker of markers) {
    const { length, 0: mark } = marker.marks;
    if (mark === '<') open.set(length, []);
    open.get(length)?.push(marker);
    if (mark !== '>') continue;
    const conflict = conflictOf(open.get(length) ?? []);
    open.delete(length);
    if (!conflict) continue;
    while (conflicts.length > 0 && conflicts.at(-1)!.to > conflict.from) conflicts.pop();
    conflicts.push(conflict);
  }
  return conflicts;
}

function conflictOf(run: readonly Marker[]): Conflict | undefined {
  const baseMarker = run.find(({ marks }) => marks[0] === '|');
  const dividers = run.filter(({ marks, from }) => marks[0] === '=' && from > (baseMarker?.from ?? -1));
  const [divider] = dividers;
  if (!divider) return undefined;
  const opener = run[0]!;
  const closer = run.at(-1)!;
  const between = (above: Marker, below: Marker): Span => ({ from: above.to, to: below.from });
  return {
    from: opener.from,
    to: closer.to,
    ours: between(opener, baseMarker ?? divider),
    base: baseMarker && between(baseMarker, divider),
    theirs: between(divider, closer),
    markers: [opener, ...(baseMarker ? [baseMarker] : []), divider, closer],
    isUnclear: dividers.length > 1,
  };
}

/** Tells whether an offset of `text` is inside a string or a fence. */
function quotingIn({ language, grammars }: Source, text: string): (offset: number) => boolean {
  if (language.format === 'markdown') {
    const fences = injectionsByRegex(text, injectionRulesOf(language, grammars));
    return (offset) => fences.some(({ from, to }) => from <= offset && offset < to);
  }
  // A value of data or markup may run over many lines, and is nobody's example of a conflict.
  if (language.format !== 'code' || language.lexicon.markup) return () => false;
  const reader = readText(text, language);
  return (offset) => {
    const lexeme = reader.at(offset);
    return lexeme !== undefined && lexeme.from <= offset && isStringPart(lexeme.kind);
  };
}

function isStringPart(kind: string): boolean {
  return kind === 'string' || kind === 'head' || kind === 'middle' || kind === 'tail';
}

/** The text with spaces in place of some spans, so that every offset and line holds. */
export function blanked(text: string, spans: readonly Span[]): string {
  return applyChanges(
    text,
    spans.map(({ from, to }) => ({ from, to, insert: text.slice(from, to).replace(/[^\n]/g, ' ') })),
  );
}

/** The text with all of each conflict blanked, but for one side. */
export function showingOnly(text: string, conflicts: readonly Conflict[], side: 'ours' | 'theirs'): string {
  return blanked(
    text,
    conflicts.flatMap((conflict) => [
      { from: conflict.from, to: conflict[side].from },
      { from: conflict[side].to, to: conflict.to },
    ]),
  );
}

/** The text with both sides and no markers. In Markdown, `=======` would make a heading of the line above. */
export function withoutMarkers(source: Source): string {
  const markers = conflictsOf(source).real.flatMap((conflict) => conflict.markers);
  return markers.length > 0 ? blanked(source.text, markers) : source.text;
}

const theirSide: Analysis<Source> = {
  compute: (source) => source.withText(showingOnly(source.text, conflictsOf(source).real, 'theirs')),
};

/** A source's own tree shows our side of its conflicts. This one shows theirs, at the same offsets. */
export function theirSideOf(source: Source): Source {
  return source.get(theirSide);
}
