// Finds where a line of one text stands in a later one, though blocks were added, moved or sorted.
// A diff cannot: it pairs `public: false` with any line that reads the same. Here a line is known by the
// blocks that hold it, outermost first, and where that leaves doubt there is no answer.
import { hasWord, isSetting, keyOf, Siblings, STEP_LINES, type Block } from './blocks.ts';
import { runFor } from './turns.ts';

/** How far to look among siblings for one that has a name. */
const REACH = 2000;
/** The most siblings that count as a paragraph. */
const PARAGRAPH = 100;

export class LineMap {
  private top: Pairing | undefined;
  private readonly inside = new Map<Block, Pairing>();

  /** The lines have been through `bare`. For `titles`, see `Siblings`. */
  constructor(
    private readonly old: readonly string[],
    private readonly now: readonly string[],
    private readonly titles: boolean,
  ) {}

  /** The index of the same line in the later text. Its value may have changed. */
  find(line: number): number | undefined {
    return runFor(Infinity, this.findInSteps(line)).value ?? undefined;
  }

  *findInSteps(line: number): Generator<void, number | undefined> {
    this.top ??= yield* this.pair({ from: 0, to: this.old.length }, { from: 0, to: this.now.length });
    for (let level = this.top; ;) {
      const position = level.old.positionOf(line);
      const block = level.old.blocks[position]!;
      const match = level.match(position);
      if (!match || block.from === line) return match?.from;
      if (!this.inside.has(block))
        this.inside.set(
          block,
          yield* this.pair({ ...block, from: block.from + 1 }, { ...match, from: match.from + 1 }),
        );
      level = this.inside.get(block)!;
    }
  }

  private *pair(was: Omit<Block, 'head'>, is: Omit<Block, 'head'>): Generator<void, Pairing> {
    const old = yield* Siblings.of(this.old, was.from, was.to, this.titles);
    const now = yield* Siblings.of(this.now, is.from, is.to, this.titles);
    // Among so many, some are alike, and telling those apart takes the index.
    if (old.blocks.length > STEP_LINES) for (const siblings of [old, now]) yield* siblings.indexLines();
    return new Pairing(this.old, this.now, old, now);
  }
}

/** What became of a block that has a name. One that has none is known only by its place. */
type Named = Block | 'gone' | 'nameless';

/** The siblings under one head, then and now. */
class Pairing {
  private readonly named = new Map<number, Named>();

  constructor(
    private readonly oldLines: readonly string[],
    private readonly nowLines: readonly string[],
    readonly old: Siblings,
    private readonly now: Siblings,
  ) {}

  match(position: number): Block | undefined {
    const named = this.byName(position);
    if (named === 'gone') return undefined;
    if (named !== 'nameless' && (this.underLabel(position) ?? named) !== named) return undefined;
    const match = named === 'nameless' ? this.byPlace(position) : named;
    return match && this.isInCopy(position, match) ? undefined : match;
  }

  /** Whether a match lies outside the block's paragraph, though that is as long as ever. It is then in a copy. */
  private isInCopy(position: number, match: Block): boolean {
    const was = paragraphAround(this.old, position);
    const opener = was && was.from < position ? this.byName(was.from) : undefined;
    if (!was || typeof opener !== 'object') return false;
    const start = this.now.positionOf(opener.from);
    const is = paragraphAround(this.now, start);
    if (is?.from !== start || is.to - is.from < was.to - was.from) return false;
    const found = this.now.positionOf(match.from);
    return found < is.from || found >= is.to;
  }

  /** The block that has this one's head and follows the same label, as a handler follows `@route("/web")`. */
  private underLabel(position: number): Block | undefined {
    const { blocks } = this.old;
    const { head } = blocks[position]!;
    let above = position - 1;
    while (blocks[above]?.head === '') above--;
    if (above < 0 || keyOf(blocks[above]!.head) === keyOf(head)) return undefined;
    const label = this.byName(above);
    if (typeof label !== 'object') return undefined;
    const below = this.now.blocks[this.now.positionOf(label.from) + position - above];
    return below?.head === head ? below : undefined;
  }

  private byName(position: number): Named {
    if (!this.named.has(position)) this.named.set(position, this.byKey(position) ?? this.byMarks(position));
    return this.named.get(position)!;
  }

  /** `web:` or `function save(`, where no sibling starts alike. */
  private byKey(position: number): Named | undefined {
    const { head } = this.old.blocks[position]!;
    const key = keyOf(head);
    const [match, rival] = this.now.withKey(key);
    if (rival || this.old.withKey(key).length > 1 || !hasWord(key)) return undefined;
    if (!match) return 'gone';
    // A sole `- name: web` that now reads `- name: admin` may be another block.
    const isLeaf = match.to === match.from + 1;
    return match.head === head || isLeaf || /^\s*[\p{L}"']/u.test(head) ? match : 'gone';
  }

  /** Among like blocks, by the lines that only this one holds, such as `"name": "web"`. */
  private byMarks(position: number): Named {
    const block = this.old.blocks[position]!;
    // `} else {` and `): Promise<void> {` go on from the sibling above.
    if (/^\s*[)\]}]/.test(block.head)) return 'nameless';
    const marks = this.oldLines.slice(block.from, block.to).filter((line) => this.old.couldName(line));
    const holders = marks.map((line) => this.now.holding(line));
    const kept = holders.filter((blocks) => blocks.length > 0);
    const match = holders.find((blocks) => blocks.length === 1)?.[0];
    if (!match) return kept.length < marks.length ? 'gone' : 'nameless';
    if (keyOf(match.head) !== keyOf(block.head) || kept.some((blocks) => !blocks.includes(match)))
      return 'gone';
    if (kept.length === marks.length) return match;
    // A mark that is missing may have been the name, unless the first line has one.
    const isNamedByHead = marks[0] === block.head && match.head === block.head && holders[0]!.length === 1;
    const isItem = /^\s*-/.test(block.head) || (isSetting(block.head) && !/[{[(]$/.test(block.head));
    return isNamedByHead && !isItem ? match : 'gone';
  }

  /** A line such as `break;` goes with the nearest sibling above that has a name. */
  private byPlace(position: number): Block | undefined {
    const { blocks } = this.old;
    let first = position;
    while (first > 0 && position - first < REACH && this.byName(first - 1) === 'nameless') first--;
    const above = first === 0 ? undefined : this.byName(first - 1);
    if (above === 'gone') return undefined;
    if (above === 'nameless') return this.byText(blocks[position]!);
    let end = position + 1;
    while (end < blocks.length && end - position < REACH && this.byName(end) === 'nameless') end++;
    const was = blocks.slice(first, end);
    const start = above ? this.now.positionOf(above.from) + 1 : 0;
    const is = this.runFrom(start);
    const block = blocks[position]!;
    const isTwin = ({ head }: Block): boolean => head === block.head;
    const twins = was.filter(isTwin);
    const candidates = is.filter(isTwin);
    if (twins.length > 1 && twins.some(({ from, to }) => to > from + 1)) {
      // Like blocks may have changed places, so what they hold must tell.
      const text = textOf(this.oldLines, block);
      const copies = twins.filter((twin) => textOf(this.oldLines, twin) === text);
      const found = candidates.filter((candidate) => textOf(this.nowLines, candidate) === text);
      return found.length === copies.length ? found[copies.indexOf(block)] : undefined;
    }
    const isIntact = was.every(({ head }, i) => head === is[i]?.head) && is[was.length]?.head !== block.head;
    if (isIntact) return is[position - first];
    return candidates.length === twins.length ? candidates[twins.indexOf(block)] : undefined;
  }

  /** In a long list with no names, such as a log, a line that each text has just once is itself. */
  private byText({ head }: Block): Block | undefined {
    const [match, twin] = this.now.holding(head);
    return !twin && match?.head === head && this.old.holding(head).length === 1 ? match : undefined;
  }

  /** The present siblings from `start`, up to one that had a name of its own or is new and holds others. */
  private runFrom(start: number): Block[] {
    const { blocks } = this.now;
    let end = start;
    while (end < blocks.length && end - start < 2 * REACH && !this.startsRun(blocks[end]!)) end++;
    return blocks.slice(start, end);
  }

  private startsRun({ head, from, to }: Block): boolean {
    const [earlier, twin] = this.old.holding(head);
    if (!earlier) return to > from + 1;
    if (twin || earlier.head !== head) return false;
    const named = this.byName(this.old.positionOf(earlier.from));
    return typeof named === 'object' && named.from === from;
  }
}

/** The positions of the siblings between two blank lines. Nothing for a blank line, or a run that is too long. */
function paragraphAround({ blocks }: Siblings, position: number): { from: number; to: number } | undefined {
  if (blocks[position]!.head === '') return undefined;
  let from = position;
  while (blocks[from - 1]?.head && position - from < PARAGRAPH) from--;
  let to = position;
  while (blocks[to]?.head && to - from < PARAGRAPH) to++;
  return to - from < PARAGRAPH ? { from, to } : undefined;
}

function textOf(lines: readonly string[], { from, to }: Block): string {
  return lines.slice(from, to).join('\n');
}
