// Matches as an answer gives them, within its budget.
import { clip } from '../../operations/listing.ts';
import type { Match } from '../../operations/target.ts';
import { withCatalog } from '../../protocol/catalog.ts';
import { field, joined, say, type Message } from '../../protocol/message.ts';
import type { LocatedMatch, LocateResult } from '../../protocol/results.ts';
import type { Analysis, Source } from '../../syntax/source.ts';
import { enclosing } from '../../syntax/structure.ts';
import { splitsCharacter } from '../../text/lines.ts';
import type { Found } from '../documents/search.ts';

/** A search names enclosing symbols for this many characters of files, as each must be parsed for it. */
const ENCLOSING_BUDGET = 100_000;
/** How many characters `wholeLines` may add to a match. */
const MAX_SURROUNDINGS = 200;

/** Where to stop so that a match's text fits `room`: after a whole line, if one fits. */
export function cutAt(text: string, { from, to }: Match, room: number): number {
  const most = from + Math.ceil(room);
  if (to <= most) return to;
  const line = text.lastIndexOf('\n', most - 1) + 1;
  if (line > from) return line;
  return splitsCharacter(text, most) ? most + 1 : most;
}

/** A match's whole lines, as grep shows them. It stays as it is in a line that is much longer. */
function onWholeLines({ text, lines }: Source, match: Match): string {
  const [first, last] = lines.covering(match);
  const whole = text.slice(lines.start(first), lines.start(last + 1));
  return whole.length - (match.to - match.from) <= MAX_SURROUNDINGS
    ? whole
    : text.slice(match.from, match.to);
}

/** Enclosing symbols outlive the tree that they came from. */
const knownSymbols: Analysis<Map<string, string | undefined>> = { compute: () => new Map() };

/** The matches of an answer, within its limits. */
export class MatchList {
  readonly matches: LocatedMatch[] = [];
  private readonly omitted = new Map<'matches' | 'symbols' | 'end', Message>();
  private parsed = 0;

  constructor(
    private readonly limit: number,
    private room: number,
    private readonly wholeLines = false,
  ) {}

  add({ place, document: { source, content }, matches }: Found): 'enough' | undefined {
    const named = this.parsed < ENCLOSING_BUDGET;
    this.parsed += source.text.length;
    const symbols = source.get(knownSymbols);
    for (const match of matches) {
      if (this.matches.length >= this.limit || this.room <= 0) {
        this.omitted.set(
          'matches',
          say`More matches follow the first ${this.matches.length}: narrow the search, or raise ${field('limit')} and ${field('budget')}.`,
        );
        return 'enough';
      }
      const key = `${match.from}-${match.to}`;
      if (named && !symbols.has(key)) symbols.set(key, enclosing(source, match));
      if (!named)
        this.omitted.set(
          'symbols',
          `Enclosing symbols, in the later files: locate in fewer files to get them.`,
        );
      const to = cutAt(source.text, match, Math.max(this.room, 200));
      if (to < match.to) this.omitted.set('end', 'The end of the last match: read it.');
      const text = source.text.slice(match.from, to);
      const captures = match.captures?.map((capture) => clip(capture, text.length + 1));
      this.room -= 60 + text.length;
      this.matches.push({
        path: place.path,
        version: content.version,
        lines: source.lines.covering(match),
        range: source.lines.rangeOf(match),
        text: this.wholeLines && to === match.to ? onWholeLines(source, match) : text,
        captures: captures?.length ? captures : undefined,
        tier: match.tier,
        enclosing: named ? (symbols.get(key) ?? match.label) : undefined,
      });
    }
    return undefined;
  }

  result(skipped?: string): LocateResult {
    const omitted = joined([...this.omitted.values(), skipped], ' ');
    return withCatalog((text) => ({ matches: this.matches, omitted: text(omitted) || undefined }));
  }
}
