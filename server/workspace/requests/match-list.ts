// Matches as an answer gives them, within its budget. One long match never crowds out the others.
import { clip } from '../../operations/listing.ts';
import type { Match } from '../../operations/target.ts';
import { withCatalog } from '../../protocol/catalog.ts';
import { joined, say, type Message } from '../../protocol/message.ts';
import type { LocatedMatch, Partly } from '../../protocol/results.ts';
import type { Analysis, Source } from '../../syntax/source.ts';
import { enclosing } from '../../syntax/structure.ts';
import { yielding } from '../../syntax/yielding.ts';
import { splitsCharacter, type Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { paced } from '../../text/turns.ts';
import type { Found } from '../search/search.ts';

/** How many characters `wholeLines` may add to a match, and how many a line of context keeps. */
const MAX_SURROUNDINGS = 200;
/** How many characters of a match are shown, however many others there are. */
const LEAST_SHOWN = 200;
/** What a match costs besides its text, in characters. */
const OVERHEAD = 60;
/** Once matches have to be clipped, none of several takes more than this share of the budget. */
const LARGEST_SHARE = 1 / 10;

/** Where to stop so that a match's text fits `room`: after a whole line, if one fits. */
export function cutAt(text: string, { from, to }: Span, room: number): number {
  const most = from + Math.ceil(room);
  if (to <= most) return to;
  const line = text.lastIndexOf('\n', most - 1) + 1;
  if (line > from) return line;
  return splitsCharacter(text, most) ? most + 1 : most;
}

/** A match's whole lines, as grep shows them. It stays as it is in a line that is much longer. */
function onWholeLines(source: Source, match: Match): string {
  if (match.inner?.region.cell) return onWholeLines(match.inner.region.source, match.inner.match);
  if (match.code !== undefined) return match.code;
  const { text, lines } = source;
  const [first, last] = lines.covering(match);
  const whole = text.slice(lines.start(first), lines.start(last + 1));
  return whole.length - (match.to - match.from) <= MAX_SURROUNDINGS
    ? whole
    : text.slice(match.from, match.to);
}

/** `count` lines on each side of a match, with its own between them. */
function contextOf(source: Source, match: Match, count: number): LocatedMatch['context'] {
  if (match.inner?.region.cell) {
    const { lines, text } = contextOf(match.inner.region.source, match.inner.match, count)!;
    const shift =
      source.lines.numberAt(match.from) - match.inner.region.source.lines.numberAt(match.inner.match.from);
    return { lines: [Math.max(1, lines[0] + shift), lines[1] + shift], text };
  }
  const { text, lines } = source;
  const [first, last] = lines.covering(match);
  const top = Math.max(1, first - count);
  const bottom = Math.max(last, Math.min(lines.count, last + count));
  const shortened = (from: number, to: number): string =>
    text.slice(lines.start(from), lines.start(to)).replace(/[^\n]+/g, (line) => {
      const end = cutAt(line, { from: 0, to: line.length }, MAX_SURROUNDINGS);
      return end < line.length ? `${line.slice(0, end)}…` : line;
    });
  const own = onWholeLines(source, match);
  const ending = bottom > last && !own.endsWith('\n') ? '\n' : '';
  return {
    lines: [top, bottom],
    text: shortened(top, first) + own + ending + shortened(last + 1, bottom + 1),
  };
}

/** Enclosing symbols outlive the tree that they came from. */
const knownSymbols: Analysis<Map<string, string | undefined>> = { compute: () => new Map() };

async function enclosingOf(source: Source, match: Match): Promise<string | undefined> {
  const known = source.get(knownSymbols);
  const key = `${match.from}-${match.to}`;
  if (!known.has(key)) known.set(key, await yielding(() => enclosing(source, match)));
  return known.get(key) ?? match.label;
}

export interface ListOptions {
  /** In characters. */
  readonly room: number;
  readonly limit?: number;
  readonly wholeLines?: boolean;
  readonly context?: number;
  /** A file of more characters is not parsed just to name enclosing symbols. */
  readonly parseLimit?: number;
}

/** The matches of an answer, within its limits. It counts those that it has no room for. */
export class MatchList {
  total = 0;
  private readonly matches: LocatedMatch[] = [];
  /** What the matches take if each is clipped to `LEAST_SHOWN`. */
  private reserved = 0;
  private readonly unparsed = new Set<string>();

  constructor(private readonly options: ListOptions) {}

  get isFull(): boolean {
    const { limit = Infinity, room } = this.options;
    return this.matches.length >= limit || this.reserved >= room;
  }

  /** `details` gives further fields for a match that is listed. */
  async add<M extends Match>(
    { place, document: { source, content }, matches }: Omit<Found, 'matches'> & { matches: readonly M[] },
    details?: (match: M) => Partial<LocatedMatch>,
  ): Promise<void> {
    const { wholeLines, context, parseLimit = Infinity } = this.options;
    const isNamed = source.text.length <= parseLimit || source.language.format === 'text';
    this.total += matches.length;
    for await (const match of paced(matches)) {
      if (this.isFull) return;
      if (!isNamed) this.unparsed.add(place.path);
      const listed: LocatedMatch = {
        path: place.path,
        version: content.version,
        lines: source.lines.covering(match),
        range: source.lines.rangeOf(match),
        text: wholeLines
          ? onWholeLines(source, match)
          : (match.code ?? source.text.slice(match.from, match.to)),
        captures: match.captures?.length ? [...match.captures] : undefined,
        tier: match.tier,
        role: match.role,
        certain: match.certain,
        enclosing: isNamed ? await enclosingOf(source, match) : match.label,
        context: context ? contextOf(source, match, context) : undefined,
        ...details?.(match),
      };
      const surroundings = Math.max(0, (listed.context?.text.length ?? 0) - listed.text.length);
      this.reserved += OVERHEAD + surroundings + Math.min(listed.text.length, LEAST_SHOWN);
      this.matches.push(listed);
    }
  }

  /** `advice` says how to get the matches that have no room. */
  result(advice: Message = 'narrow the target'): Partly & { matches: LocatedMatch[] } {
    const longest = this.longestShown();
    const matches = this.matches.map((match) => clipped(match, longest));
    const cut = matches.filter((match) => match.clipped).length;
    const omitted = joined(
      [
        this.total > matches.length &&
          say`More matches follow the first ${matches.length}, of ${this.total}: ${advice}.`,
        cut > 0 && `The end of ${counted(cut, 'long match', 'long matches')}: read those lines.`,
        this.unparsed.size > 0 &&
          `Enclosing symbols in ${[...this.unparsed].join(', ')}: search a file that large by itself.`,
      ],
      ' ',
    );
    return withCatalog((text) => ({ matches, omitted: text(omitted) || undefined }));
  }

  /** The length that long matches are clipped to: they share the room that the short ones leave. */
  private longestShown(): number {
    const { room } = this.options;
    const excesses = this.matches
      .map(({ text }) => text.length - LEAST_SHOWN)
      .filter((excess) => excess > 0)
      .sort((a, b) => a - b);
    let spare = Math.max(0, room - this.reserved);
    for (const [i, excess] of excesses.entries()) {
      const share = spare / (excesses.length - i);
      if (excess > share)
        return LEAST_SHOWN + (this.total > 1 ? Math.min(share, room * LARGEST_SHARE) : share);
      spare -= excess;
    }
    return Infinity;
  }
}

function clipped(match: LocatedMatch, longest: number): LocatedMatch {
  const end = cutAt(match.text, { from: 0, to: match.text.length }, longest);
  if (end === match.text.length) return match;
  return {
    ...match,
    text: match.text.slice(0, end),
    captures: match.captures?.map((capture) => clip(capture, end + 1)),
    context: undefined,
    clipped: true,
  };
}
