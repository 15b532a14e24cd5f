// Writes `newText` for one match: its own lines at the match's depth, and each capture where its `…` stands.
import type { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Source } from '../../syntax/source.ts';
import { lastLine, type Span } from '../../text/lines.ts';
import { indentAt } from '../indent/reindent.ts';
import type { Capture, PatternMatch } from './captures.ts';
import { TextBuilder, movableLines } from './text-builder.ts';
import { join } from './joint.ts';
import { Layout, takesLine } from './layout.ts';
import type { Pattern } from './pattern.ts';
import { indenter, type Template } from './template.ts';

export interface Filling {
  readonly source: Source;
  readonly blocks: Blocks;
  readonly pattern: Pattern;
  readonly template: Template;
  /** The lines of a span of the document, with any matches inside it already rewritten. */
  linesOf(span: Span): string[];
}

export interface Filled {
  readonly draft: TextBuilder;
  /** The spans of the document that went into it. */
  readonly reused: readonly Span[];
  /** Nothing may follow it on its last line. */
  readonly endsLine: boolean;
}

export function fill(filling: Filling, match: PatternMatch): Filled {
  return new Filler(filling, match).run();
}

function firstCode({ from, code }: Capture): number {
  return code.from < code.to ? code.from : from;
}

class Filler {
  private readonly draft: TextBuilder;
  private readonly layout: Layout;
  private readonly reused: Span[] = [];
  private readonly indent: (indent: string) => string;
  /** White space that stands in for the next item's own. */
  private gap: string | undefined;
  /** The index of the next item to write. */
  private index = 0;
  private endsLine = false;
  private written = false;

  constructor(
    private readonly filling: Filling,
    private readonly match: PatternMatch,
  ) {
    const depth = indentAt(filling.source, match.from);
    this.draft = new TextBuilder(depth);
    this.layout = new Layout(filling, match);
    this.indent = indenter(filling.source, filling.pattern, filling.template, depth);
  }

  run(): Filled {
    const { items, slots, blocks } = this.filling.template;
    while (this.index < items.length) {
      const at = this.index++;
      const item = items[at]!;
      if (item.wild) this.slot(at, slots.get(at)!);
      else if (item.text === ',' && this.layout.isEmpty(at + 1) && this.layout.endsList(at + 2))
        this.gap = undefined;
      else if (!this.keptBrackets(at)) {
        this.space(this.gapOf(at));
        const lines = movableLines(blocks.reader, item);
        const moved = (line: string): string => line.replace(/^[ \t]*(?=\S)/, this.indent);
        this.draft.add(lines.map((line, i) => (i === 0 ? line : moved(line))));
        this.endsLine = takesLine(blocks.reader, item);
      }
    }
    return { draft: this.draft, reused: this.reused, endsLine: this.endsLine };
  }

  /** Brackets that the edit does not change keep the file's own layout. */
  private keptBrackets(at: number): boolean {
    const { source, template } = this.filling;
    const kept = template.kept.get(at);
    if (!kept) return false;
    const span = { from: this.match.places[kept.parts[0]]!.from, to: this.match.places[kept.parts[1]]!.to };
    const bare = kept.end === at + 2 && template.items[kept.end]!.gap === '';
    if (!bare && !source.text.slice(span.from, span.to).includes('\n')) return false;
    this.space(this.gapOf(at));
    this.copy(span, this.layout.depthOfBrackets(span, this.draft.depth));
    this.index = kept.end + 1;
    return true;
  }

  private slot(at: number, slot: number): void {
    const { source, blocks, pattern, template } = this.filling;
    const capture = this.match.taken[slot]!;
    const { from, to, room } = capture;
    if (from === to) return this.vacant(at, slot);

    const { base, depth, laidOut } = this.begin(at, slot);
    const next = template.items[at + 1];
    const inline = next !== undefined && !next.gap.includes('\n');
    const trail = source.text.slice(to, room.to);
    const staysBelow =
      inline && trail.includes('\n') && this.layout.isAlike(at, slot, 1) && (laidOut || next.kind === 'word');
    const closerBelow = inline && laidOut && trail.includes('\n') && this.layout.endsBlock(at + 1);
    this.endsLine = takesLine(blocks.reader, blocks.reader.at(to - 1));
    const joint = join(source.text, capture, next, this.endsLine, !inline || closerBelow || staysBelow);
    for (const stretch of joint.stretches) {
      if (typeof stretch === 'string') this.draft.add([stretch]);
      else this.copy(stretch, base, depth);
    }
    if (joint.takesNext) this.index++;

    const following = template.items[this.index];
    if (!following) return;
    if (following.gap.includes('\n')) {
      const after = { from: to, to: room.to };
      this.gap = this.layout.unchangedGap(
        this.index,
        pattern.wildcards[slot]! + 1,
        this.gapOf(this.index),
        after,
      );
    } else if (closerBelow) this.gap = trail.replace(/[^\n]*$/, depth);
    else if (this.endsLine && template.blocks.closes(following)) this.gap = `\n${depth}`;
    else if (staysBelow && following === next)
      this.gap = trail.replace(/[^\n]*$/, (indent) => depth + indent.slice(base.length));
    else if (laidOut && (following.kind === 'word' || this.endsLine))
      this.gap = `\n${depth}${indentAt(source, firstCode(capture)).slice(base.length)}`;
  }

  /** Writes the white space before a capture. Its lines are then to move from `base` to `depth`. */
  private begin(at: number, slot: number): { base: string; depth: string; laidOut: boolean } {
    const { source, pattern } = this.filling;
    const capture = this.match.taken[slot]!;
    const before = { from: capture.room.from, to: capture.from };
    const hangs = source.text.slice(before.from, firstCode(capture)).includes('\n');
    const base = indentAt(source, firstCode(capture));
    const gap = hangs && this.layout.staysAtMargin(at, slot) ? `\n${base}` : this.gapOf(at);
    if (hangs && !gap.includes('\n') && !this.endsLine && this.layout.keepsLayout(at, slot)) {
      const [outer, depth] = [this.layout.depthBefore(slot), this.draft.depth];
      this.draft.add(source.text.slice(before.from, before.to).split('\n'), outer, depth);
      this.gap = undefined;
      return { base: outer, depth, laidOut: true };
    }
    const ownLine = this.written && gap.includes('\n');
    this.space(this.layout.unchangedGap(at, pattern.wildcards[slot]!, gap, before));
    return { base, depth: ownLine ? lastLine(gap) : this.draft.depth, laidOut: false };
  }

  /** An empty capture takes its comma, or its line, with it. */
  private vacant(at: number, slot: number): void {
    const { source, template } = this.filling;
    const { items, blocks } = template;
    const before = items[at - 1];
    const gap = this.gapOf(at);
    if (items[at + 1]?.text === ',' && (!before || before.kind === 'open' || before.text === ','))
      this.index++;
    const next = items[this.index];
    const own = next?.gap.includes('\n') || (next && blocks.closes(next));
    const { room } = this.match.taken[slot]!;
    const parted =
      this.layout.isAlike(at, slot, 1) &&
      next?.kind === 'word' &&
      source.text.slice(room.from, room.to).includes('\n');
    if (parted && !next.gap.includes('\n') && !gap.includes('\n'))
      this.gap = `\n${indentAt(source, room.to)}`;
    else this.gap = this.written && own ? undefined : gap;
  }

  /** The white space before an item, at the file's depth. */
  private gapOf(at: number): string {
    const { gap } = this.filling.template.items[at]!;
    const cut = gap.lastIndexOf('\n') + 1;
    return this.gap ?? (cut === 0 ? gap : gap.slice(0, cut) + this.indent(gap.slice(cut)));
  }

  private space(gap: string): void {
    if (this.written)
      this.draft.add((this.endsLine && !gap.includes('\n') ? `\n${this.draft.depth}` : gap).split('\n'));
    this.written = true;
    this.endsLine = false;
    this.gap = undefined;
  }

  private copy(span: Span, from: string, to = this.draft.depth): void {
    this.reused.push(span);
    this.draft.add(this.filling.linesOf(span), from, to);
  }
}
