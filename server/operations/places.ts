// The one way to carry a place from an older text to the present one. Rebase, `accept`, undo, and taking an edit
// back from an editor all use it. It gives the same place or nothing, and never a place that only looks the same.
import type { Source } from '../syntax/source.ts';
import { enclosing } from '../syntax/structure.ts';
import { bare, hasWord, indentWidth, isBlank, isSetting, keyOf, STEP_LINES } from '../text/blocks.ts';
import { mapOffset, mapSpan, type ChangeSet } from '../text/changes.ts';
import { diffLines } from '../text/diff.ts';
import { LineMap } from '../text/line-map.ts';
import { splitLines, type Span } from '../text/lines.ts';
import { runFor } from '../text/turns.ts';

/** How many lines of a span are asked where it is. The text of the others need only be there too. */
const WITNESSES = 20;
const LIST_INDEX = /\[\d+\]/g;

/** Line indexes count from 0 here. */
export class Places {
  private split: { old: string[]; now: string[] } | undefined;
  private readonly maps = new Map<boolean, LineMap>();
  private changes: ChangeSet | undefined;
  private counts: { old: Map<string, number>; now: Map<string, number> } | undefined;

  constructor(
    readonly old: Source,
    readonly now: Source,
  ) {}

  private get oldLines(): readonly string[] {
    return (this.split ?? runFor(Infinity, this.splitTexts()).value!).old;
  }

  private get nowLines(): readonly string[] {
    return (this.split ?? runFor(Infinity, this.splitTexts()).value!).now;
  }

  private *splitTexts(): Generator<void, NonNullable<Places['split']>> {
    return (this.split ??= { old: yield* bareLines(this.old), now: yield* bareLines(this.now) });
  }

  /** Does ahead, and in steps, what takes long in carrying the place at an offset of a long text. */
  *prepare(offset: number): Generator<void, void> {
    if (this.old.text === this.now.text) return;
    const { old } = yield* this.splitTexts();
    const line = Math.min(this.old.lines.numberAt(offset), old.length) - 1;
    if (line >= 0) yield* this.map(true).findInSteps(line);
  }

  get diff(): ChangeSet {
    return (this.changes ??= diffLines(this.old.text, this.now.text));
  }

  /** Where whole lines are now, if they are unchanged and still together. */
  lines(span: Span): Span | undefined {
    if (this.old.text === this.now.text) return span;
    const [first, last] = this.old.lines.covering(span);
    const text = this.old.text.slice(span.from, span.to);
    const starts = new Set<number>();
    // A blank line or a bracket is a poor witness, so it is asked only if there is no other.
    const all = Array.from({ length: Math.min(last - first + 1, WITNESSES) }, (_, i) => first - 1 + i);
    const worded = all.filter((line) => hasWord(this.oldLines[line] ?? ''));
    for (const line of worded.length > 0 ? worded : all) {
      const found = this.line(line);
      if (found !== undefined) starts.add(found - line + first);
    }
    const [start, other] = starts;
    if (start === undefined || other !== undefined || start < 1) return undefined;
    const moved = { from: this.now.lines.start(start), to: this.now.lines.start(start + last - first + 1) };
    return this.now.text.slice(moved.from, moved.to) === text ? moved : undefined;
  }

  /** Whether each of these lines has fewer copies than it had. To a diff, a line that has moved is gone too. */
  hasLost(lines: readonly string[]): boolean {
    const lost = new Map(lines.map((line) => [bare(line), 0]));
    for (const line of this.oldLines) if (lost.has(line)) lost.set(line, lost.get(line)! + 1);
    for (const line of this.nowLines) if (lost.has(line)) lost.set(line, lost.get(line)! - 1);
    return [...lost.values()].every((count) => count > 0);
  }

  /** Where to put the lines `insert`, which were meant for the start of an old line or the end of the text. */
  gap(offset: number, insert: string): number | undefined {
    if (this.old.text === this.now.text) return offset;
    const below =
      offset === this.old.text.length ? this.oldLines.length : this.old.lines.numberAt(offset) - 1;
    const afterAbove = below === 0 ? 0 : this.after(below - 1);
    const beforeBelow = below === this.oldLines.length ? this.now.text.length : this.before(below);
    if (afterAbove === beforeBelow) return afterAbove;
    const added = splitLines(insert).filter((line) => !isBlank(line));
    if (this.continuesBlock(below, added[0])) return afterAbove;
    const byDiff = mapOffset(this.diff, offset);
    const touching = this.diff.filter(({ from, to }) => from <= offset && offset <= to);
    const isEdited = touching.every(({ from, to, insert }) => from === to || insert !== '');
    if (isEdited && byDiff === beforeBelow) return byDiff;
    if (isEdited && byDiff === afterAbove && beforeBelow === undefined) return byDiff;
    // A whole block can stand before any sibling. A single line may belong to either neighbour.
    const isBlock =
      added.length > 1 && (indentWidth(added[1]!) > indentWidth(added[0]!) || isSetting(added[1]!));
    return isBlock && !isSetting(added[0]!) ? beforeBelow : undefined;
  }

  /** Whether a line that is put before old line `below` would be part of the block above. */
  private continuesBlock(below: number, line: string | undefined): boolean {
    if (line === undefined || below === 0) return false;
    const above = this.oldLines[below - 1]!;
    if (above === '') return false;
    const next = this.oldLines[below] ?? '';
    const isInside = indentWidth(line) > Math.min(indentWidth(above), indentWidth(next));
    return isInside || (isSetting(line) && this.hasTitle(below));
  }

  private hasTitle(below: number): boolean {
    return this.oldLines.slice(0, below).some((line) => line !== '' && !isSetting(line));
  }

  private before(line: number): number | undefined {
    const found = this.line(line);
    return found === undefined ? undefined : this.now.lines.start(found + 1);
  }

  private after(line: number): number | undefined {
    const found = this.line(line);
    return found === undefined ? undefined : this.now.lines.start(found + 2);
  }

  /** The blocks that hold a line find it, and the symbol, section or key that holds it must agree. */
  line(line: number): number | undefined {
    if (line >= this.oldLines.length) return undefined;
    const name = nameAt(this.old, line);
    const unnumbered = (path: string | undefined): string | undefined => path?.replace(LIST_INDEX, '[]');
    const agrees = (found: number | undefined): boolean =>
      found !== undefined &&
      (this.oldLines[line] === '' || unnumbered(nameAt(this.now, found)) === unnumbered(name));
    const found = this.map(true).find(line);
    if (agrees(found)) return found;
    // A comment that was put among settings would pass for their title. A full name needs no title.
    const untitled = name !== undefined && name === unnumbered(name) ? this.map(false).find(line) : undefined;
    return agrees(untitled) ? untitled : this.underNewName(line);
  }

  private map(titles: boolean): LineMap {
    if (!this.maps.has(titles)) this.maps.set(titles, new LineMap(this.oldLines, this.nowLines, titles));
    return this.maps.get(titles)!;
  }

  /** A line that has no like in either text, and has stayed in place while a line above it was reworded. */
  private underNewName(line: number): number | undefined {
    const counts = (this.counts ??= { old: keyCounts(this.oldLines), now: keyCounts(this.nowLines) });
    const key = keyOf(this.oldLines[line]!);
    if (counts.old.get(key) !== 1 || counts.now.get(key) !== 1) return undefined;
    // Among like blocks, one under a new name may as well be another that took its place.
    const hasLike = (other: string): boolean =>
      (isSetting(other) || /[:=]|\(\w*\);?$/.test(other)) && counts.old.get(keyOf(other))! > 1;
    if (this.runAround(line).some(hasLike)) return undefined;
    const span = { from: this.old.lines.start(line + 1), to: this.old.lines.start(line + 2) };
    const moved = mapSpan(this.diff, span);
    const above = this.diff.findLast(({ from, to }) => from < to && to <= span.from);
    const isReworded =
      !above || splitLines(above.insert).some((fresh) => !this.oldLines.includes(bare(fresh)));
    return moved && isReworded ? this.now.lines.numberAt(moved.from) - 1 : undefined;
  }

  /** The nearest lines that have the same indent as this one. */
  private runAround(line: number): string[] {
    const indent = indentWidth(this.oldLines[line]!);
    const near = this.oldLines.slice(Math.max(0, line - 4), line + 5);
    return near.filter((other) => indentWidth(other) === indent);
  }
}

/** The symbol, section or key that holds a line. */
export function nameAt(source: Source, line: number): string | undefined {
  const text = source.lines.line(line + 1);
  const from = source.lines.start(line + 1) + indentWidth(text);
  return enclosing(source, { from, to: from + bare(text).trimStart().length });
}

function* bareLines({ text }: Source): Generator<void, string[]> {
  const lines: string[] = [];
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = text.indexOf('\n', from) + 1 || text.length;
    if (lines.push(bare(text.slice(from, to))) % STEP_LINES === 0) yield;
  }
  return lines;
}

function keyCounts(lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of lines.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
