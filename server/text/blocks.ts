// A text as nested blocks, by indentation alone. It is what tells like lines apart in any language.
import { addTo, countWhile } from './lists.ts';
import { runFor } from './turns.ts';

/** A line, with the lines under it. Line indexes count from 0, and `to` is past the last. */
export interface Block {
  readonly from: number;
  readonly to: number;
  /** Its first line. */
  readonly head: string;
}

/** So many lines are looked at in one step of long work. */
export const STEP_LINES = 1000;
const SETTING = /^\s*(?:[-*] )?[\w"'.*-]+\s*[:=]\s*\S/;
/** A word and a value, with no sign between them. */
const PAIR = /^(\s*\p{L}[\w.-]*)\s+[^\s{[(:=]+$/u;

export const indentWidth = (line: string): number => line.length - line.trimStart().length;
export const isBlank = (line: string): boolean => line.trim() === '';
/** A blank line or a bracket has none, and says little of where it stands. */
export const hasWord = (line: string): boolean => /[\p{L}\d]/u.test(line);
/** Whether a line is like `port = 80`, `- port: 80` or `port 80;`. */
export const isSetting = (line: string): boolean => SETTING.test(line) || PAIR.test(line);

/** How deep a line stands. A setting is under a title of its own indent, and a blank line under anything. */
export function depthOf(line: string): number {
  return isBlank(line) ? Infinity : indentWidth(line) + (isSetting(bare(line)) ? 0.5 : 0);
}

/** A line without what may change as it moves: its ending, and the comma of a list. */
export function bare(line: string): string {
  const trimmed = line.trimEnd();
  return trimmed.endsWith(',') ? trimmed.slice(0, -1) : trimmed;
}

/** A line up to its value or its arguments. Lines with one key are "like lines": `port: 80` and `port: 443`. */
export function keyOf(line: string): string {
  const at = line.search(/[:=(]/);
  return at < 0 ? (PAIR.exec(line)?.[1] ?? line) : line.slice(0, at);
}

interface LineIndex {
  readonly holders: ReadonlyMap<string, readonly Block[]>;
  readonly repeatedKeys: ReadonlySet<string>;
}

/** The blocks that lie side by side in a run of lines. */
export class Siblings {
  readonly blocks: Block[] = [];
  private readonly byKey = new Map<string, Block[]>();
  private openingKeys: Map<string, number> | undefined;
  private index: LineIndex | undefined;

  private constructor(
    private readonly lines: readonly string[],
    private readonly from: number,
    private readonly to: number,
  ) {}

  /** With `titles`, a line such as `[server]` holds the settings that follow it, though they are not indented. */
  static *of(lines: readonly string[], from: number, to: number, titles: boolean): Generator<void, Siblings> {
    const siblings = new Siblings(lines, from, to);
    const { blocks, byKey } = siblings;
    for (let at = from; at < to; at = blocks.at(-1)!.to) {
      const indented = siblings.endOfIndented(at);
      const end = titles && indented === at + 1 ? siblings.endOfSettings(at) : indented;
      const block = { from: at, to: end, head: lines[at]! };
      addTo(byKey, keyOf(block.head), block);
      if (blocks.push(block) % STEP_LINES === 0) yield;
    }
    return siblings;
  }

  /** The position in `blocks` of the one that holds a line. */
  positionOf(line: number): number {
    return countWhile(this.blocks, ({ to }) => to <= line);
  }

  withKey(key: string): readonly Block[] {
    return this.byKey.get(key) ?? [];
  }

  /** The blocks that hold a line, once for each time. */
  holding(line: string): readonly Block[] {
    return this.indexed().holders.get(line) ?? [];
  }

  /** Whether a line could be its block's name: no two lines with its key have one value. */
  couldName(line: string): boolean {
    return hasWord(line) && !this.indexed().repeatedKeys.has(keyOf(line));
  }

  /** Works out what `holding` and `couldName` need, ahead of their use. */
  *indexLines(): Generator<void, LineIndex> {
    if (this.index) return this.index;
    const holders = new Map<string, Block[]>();
    const repeatedKeys = new Set<string>();
    for (const block of this.blocks) {
      for (let at = block.from; at < block.to; at++) {
        const line = this.lines[at]!;
        if (holders.get(line)?.length === 1) repeatedKeys.add(keyOf(line));
        addTo(holders, line, block);
        if (at % STEP_LINES === 0) yield;
      }
    }
    return (this.index = { holders, repeatedKeys });
  }

  private indexed(): LineIndex {
    return this.index ?? runFor(Infinity, this.indexLines()).value!;
  }

  private endOfIndented(head: number): number {
    const { lines } = this;
    let end = head + 1;
    if (lines[head] === '') return end;
    const indent = indentWidth(lines[head]!);
    for (let at = end; at < this.to && (lines[at] === '' || indentWidth(lines[at]!) > indent); at++)
      if (lines[at] !== '') end = at + 1;
    return end;
  }

  private endOfSettings(title: number): number {
    const { lines } = this;
    const isRecord = isSetting(lines[title]!);
    let end = title + 1;
    if (lines[title] === '' || (isRecord && !this.opensRecord(title))) return end;
    for (let at = end; at < this.to; at++) {
      if (lines[at] === '' && !isRecord) continue;
      if (!isSetting(lines[at]!) || this.endOfIndented(at) > at + 1) break;
      end = at + 1;
    }
    return end;
  }

  /** A setting is a title where several paragraphs open with its key, as with `Host web` and `Host admin`. */
  private opensRecord(line: number): boolean {
    const opens = (at: number): boolean => at === this.from || this.lines[at - 1] === '';
    if (!opens(line)) return false;
    if (!this.openingKeys) {
      this.openingKeys = new Map();
      for (let at = this.from; at < this.to; at++) {
        const key = opens(at) ? keyOf(this.lines[at]!) : '';
        this.openingKeys.set(key, (this.openingKeys.get(key) ?? 0) + 1);
      }
    }
    return this.openingKeys.get(keyOf(this.lines[line]!))! > 1;
  }
}
