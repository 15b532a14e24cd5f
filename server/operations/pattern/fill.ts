// Writes `newText` for one match: its own lines at the match's depth, and each capture where its `…` stands.
import { lastLine, type Span } from '../../text/lines.ts';
import { movableLines } from '../indent/fixed-lines.ts';
import { indentAt } from '../indent/reindent.ts';
import type { Capture, PatternMatch } from './captures.ts';
import { TextBuilder } from './text-builder.ts';
import { withSeparator } from './separator.ts';
import { Layout, takesLine } from './layout.ts';
import { indenter, type Filling } from './template.ts';

/** A span of the document in the new text. `at` is the builder's `solid` where it starts. */
export interface Copy extends Span {
  readonly at: number;
}

export interface Filled {
  readonly builder: TextBuilder;
  /** The spans of the document that went into it. */
  readonly reused: readonly Copy[];
  /** Nothing may follow it on its last line. */
  readonly endsLine: boolean;
}

export function fill(filling: Filling, match: PatternMatch): Filled {
  return new Filler(filling, match).run();
}

function firstCode({ from, code }: Capture): number {
  return code.from < code.to ? code.from : from;
}

/** A capture's lines move from the indent `base` to `depth`. */
interface CaptureIndent {
  readonly base: string;
  readonly depth: string;
  /** It keeps the line break that the file has before it, though `newText` has it inline. */
  readonly laidOut: boolean;
}

/** Why the token after a capture keeps the file's line break, though `newText` has it inline. */
type KeptBreak = 'closes-block' | 'unchanged' | undefined;

class Filler {
  private readonly builder: TextBuilder;
  private readonly layout: Layout;
  private readonly reused: Copy[] = [];
  private readonly indent: (indent: string) => string;
  /** White space to write before the next item, in place of what `newText` has there. */
  private space: string | undefined;
  /** The index of the next item to write. */
  private index = 0;
  private endsLine = false;
  private written = false;

  constructor(
    private readonly filling: Filling,
    private readonly match: PatternMatch,
  ) {
    const depth = indentAt(filling.source, match.from);
    this.builder = new TextBuilder(depth);
    this.layout = new Layout(filling, match);
    this.indent = indenter(filling.source, filling.pattern, filling.template, depth);
  }

  run(): Filled {
    const { items, slots, blocks } = this.filling.template;
    while (this.index < items.length) {
      const at = this.index++;
      const item = items[at]!;
      if (item.wild) this.writeCapture(at, slots.get(at)!);
      else if (item.text === ',' && this.layout.isEmpty(at + 1) && this.layout.endsList(at + 2))
        this.space = undefined;
      else if (!this.keptBrackets(at)) {
        this.writeSpace(this.spaceBefore(at));
        const lines = movableLines(blocks.reader, item);
        const moved = (line: string): string => line.replace(/^[ \t]*(?=\S)/, this.indent);
        this.builder.add(lines.map((line, i) => (i === 0 ? line : moved(line))));
        this.endsLine = takesLine(blocks.reader, item);
      }
    }
    return { builder: this.builder, reused: this.reused, endsLine: this.endsLine };
  }

  /** Brackets that the edit does not change keep the file's own layout. */
  private keptBrackets(at: number): boolean {
    const { source, template } = this.filling;
    const kept = template.kept.get(at);
    if (!kept || this.layout.dropsComma(at + 1)) return false;
    const span = {
      from: this.match.partSpans[kept.parts[0]]!.from,
      to: this.match.partSpans[kept.parts[1]]!.to,
    };
    const bare = kept.end === at + 2 && template.items[kept.end]!.space === '';
    if (!bare && !source.text.slice(span.from, span.to).includes('\n')) return false;
    this.writeSpace(this.spaceBefore(at));
    this.copy(span, this.layout.depthOfBrackets(span, this.builder.depth));
    this.index = kept.end + 1;
    return true;
  }

  private writeCapture(at: number, slot: number): void {
    const { source, blocks, template } = this.filling;
    const capture = this.match.taken[slot]!;
    if (capture.from === capture.to) return this.skipEmpty(at, slot);

    const indent = this.begin(at, slot);
    const next = template.items[at + 1];
    const inline = next !== undefined && !next.space.includes('\n');
    const keptBreak = inline ? this.keptBreak(at, slot, indent.laidOut) : undefined;
    this.endsLine = takesLine(blocks.reader, blocks.reader.at(capture.to - 1));
    const { segments, takesNext } = withSeparator(source.text, capture, next, {
      commented: this.endsLine,
      breaks: !inline || keptBreak !== undefined,
      listed: !this.layout.dropsComma(at),
    });
    for (const segment of segments) {
      if (typeof segment === 'string') this.builder.add([segment]);
      else this.copy(segment, indent.base, indent.depth);
    }
    if (takesNext) this.index++;
    this.space = this.spaceAfter(
      slot,
      indent,
      takesNext && keptBreak === 'unchanged' ? undefined : keptBreak,
    );
  }

  private keptBreak(at: number, slot: number, laidOut: boolean): KeptBreak {
    const { source, template } = this.filling;
    const { to, padded } = this.match.taken[slot]!;
    if (!source.text.slice(to, padded.to).includes('\n') || this.layout.dropsComma(at)) return undefined;
    if (laidOut && this.layout.endsBlock(at + 1)) return 'closes-block';
    const unchanged =
      this.layout.isAlike(at, slot, 1) && (laidOut || template.items[at + 1]!.kind === 'word');
    return unchanged ? 'unchanged' : undefined;
  }

  /** The white space after a capture, where it is not the next item's own. */
  private spaceAfter(slot: number, indent: CaptureIndent, keptBreak: KeptBreak): string | undefined {
    const { source, pattern, template } = this.filling;
    const { base, depth, laidOut } = indent;
    const following = template.items[this.index];
    if (!following) return undefined;
    const capture = this.match.taken[slot]!;
    const after = { from: capture.to, to: capture.padded.to };
    if (following.space.includes('\n'))
      return this.layout.unchangedSpace(
        this.index,
        pattern.wildcards[slot]! + 1,
        this.spaceBefore(this.index),
        after,
      );
    const trail = source.text.slice(after.from, after.to);
    if (keptBreak === 'closes-block') return trail.replace(/[^\n]*$/, depth);
    if (this.endsLine && template.blocks.closes(following)) return `\n${depth}`;
    if (keptBreak === 'unchanged') return trail.replace(/[^\n]*$/, (own) => depth + own.slice(base.length));
    if (laidOut && (following.kind === 'word' || this.endsLine))
      return `\n${depth}${indentAt(source, firstCode(capture)).slice(base.length)}`;
    return undefined;
  }

  /** Writes the white space before a capture. */
  private begin(at: number, slot: number): CaptureIndent {
    const { source, pattern } = this.filling;
    const capture = this.match.taken[slot]!;
    const before = { from: capture.padded.from, to: capture.from };
    const hangs = source.text.slice(before.from, firstCode(capture)).includes('\n');
    const base = indentAt(source, firstCode(capture));
    const space = hangs && this.layout.staysAtMargin(at, slot) ? `\n${base}` : this.spaceBefore(at);
    const staysBelow = hangs && !space.includes('\n') && !this.endsLine && !this.layout.dropsComma(at);
    if (staysBelow && this.layout.keepsLayout(at, slot)) {
      const outer = this.layout.depthBefore(slot);
      const { depth } = this.builder;
      this.builder.add(source.text.slice(before.from, before.to).split('\n'), outer, depth);
      this.space = undefined;
      return { base: outer, depth, laidOut: true };
    }
    const ownLine = this.written && space.includes('\n');
    this.writeSpace(this.layout.unchangedSpace(at, pattern.wildcards[slot]!, space, before));
    return { base, depth: ownLine ? lastLine(space) : this.builder.depth, laidOut: false };
  }

  /** An empty capture takes its comma, or its line, with it. */
  private skipEmpty(at: number, slot: number): void {
    const { source, template } = this.filling;
    const { items, blocks } = template;
    const before = items[at - 1];
    const space = this.spaceBefore(at);
    if (items[at + 1]?.text === ',' && (!before || before.kind === 'open' || before.text === ','))
      this.index++;
    const next = items[this.index];
    const own = next?.space.includes('\n') || (next && blocks.closes(next));
    const { padded } = this.match.taken[slot]!;
    const parted =
      this.layout.isAlike(at, slot, 1) &&
      next?.kind === 'word' &&
      source.text.slice(padded.from, padded.to).includes('\n');
    if (parted && !next.space.includes('\n') && !space.includes('\n'))
      this.space = `\n${indentAt(source, padded.to)}`;
    else this.space = this.written && own ? undefined : space;
  }

  /** The white space before an item, at the file's depth. */
  private spaceBefore(at: number): string {
    const { space } = this.filling.template.items[at]!;
    const cut = space.lastIndexOf('\n') + 1;
    return this.space ?? (cut === 0 ? space : space.slice(0, cut) + this.indent(space.slice(cut)));
  }

  private writeSpace(space: string): void {
    if (this.written)
      this.builder.add(
        (this.endsLine && !space.includes('\n') ? `\n${this.builder.depth}` : space).split('\n'),
      );
    this.written = true;
    this.endsLine = false;
    this.space = undefined;
  }

  private copy(span: Span, from: string, to = this.builder.depth): void {
    this.reused.push({ from: span.from, to: span.to, at: this.builder.solid });
    this.builder.add(this.filling.linesOf(span), from, to);
  }
}
