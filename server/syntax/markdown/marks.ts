// Reads some lines with remark, and notes what stet can address in them.
import type { Heading, ListItem, Nodes, Parents, Root } from 'mdast';
import { lineEnd, type Span } from '../../text/lines.ts';
import type { Timed } from '../time-limit.ts';
import { unfold, type Run } from './excerpt.ts';
import { plainText } from './inline.ts';
import { parseBlocks } from './remark.ts';

/** Something that a target can address. Its span ends before the newline. `from` is past any list marker or quote mark that the thing stands in. */
export type Mark =
  HeadingMark | TaskMark | (Span & { readonly kind: 'table' | 'open fence' | 'open comment' });

/** Offsets other than `from` and `to` are relative to `from`, so that a mark is cheap to shift. */
export interface HeadingMark extends Span {
  readonly kind: 'heading';
  readonly level: number;
  readonly title: string;
  /** The title as it is written, and where. */
  readonly written: string;
  readonly writtenAt: number;
  /** In reStructuredText: the line under the title. */
  readonly rule?: string;
  /** For a heading inside a list or a quote: where that ends. */
  readonly containerEnd?: number;
}

/** A list item with a box, and all that is nested in it. */
export interface TaskMark extends Span {
  readonly kind: 'task';
  /** The character between the brackets. */
  readonly boxAt: number;
  /** The end of its first paragraph. */
  readonly textEnd: number;
}

const BOX = /^\S+[\s>]+\[[ xX]\]/;
/** Other marks, such as `[/]` for work in progress. `[1]` is a citation. */
const STATUS_BOX = /^\S+ +\[[^\s\dxX[\]\\^]\](?= +\S)/;

export interface ParsedRuns {
  readonly marks: Mark[];
  /** Starts of lines from which the text parses the same with or without what is above. */
  readonly restarts: number[];
}

export function readRuns(text: string, given: readonly Run[], timed: Timed): ParsedRuns {
  for (let runs = given; ;) {
    // The blank first line keeps remark from taking a U+FEFF for a BOM. A lone CR is no line ending here.
    const lines = runs.map(({ from, kept }) => text.slice(from, kept).replaceAll('\r', ' '));
    const excerpt = `\n${lines.join('\n')}\n`;
    const root = timed(excerpt.length, () => parseBlocks(excerpt));
    const collector = new MarkCollector(text, runs);
    collector.read(root);
    if (collector.doubtful.size === 0)
      return { marks: collector.marks, restarts: collector.restartsIn(root) };
    runs = runs.flatMap((run) => (collector.doubtful.has(run) ? unfold(text, run) : run));
  }
}

class MarkCollector {
  readonly marks: Mark[] = [];
  /** Runs whose left-out text matters after all: any of it could end HTML or a link definition. */
  readonly doubtful = new Set<Run>();

  constructor(
    private readonly text: string,
    private readonly runs: readonly Run[],
  ) {}

  read(root: Root): void {
    const pending: [Nodes, Parents][] = root.children
      .map((child): [Nodes, Parents] => [child, root])
      .reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, parent] = next;
      if (node.type === 'heading') this.heading(node, parent);
      else if (node.type === 'table') this.marks.push({ kind: 'table', ...this.span(node) });
      else if (node.type === 'html' || node.type === 'definition') this.doubt(node);
      else if (node.type === 'listItem') this.task(node);
      if (parent === root) this.unclosed(node);
      if ('children' in node && !['heading', 'table', 'paragraph'].includes(node.type))
        for (const child of node.children.toReversed()) pending.push([child, node]);
    }
  }

  restartsIn(root: Root): number[] {
    const restarts: number[] = [];
    let above: Nodes | undefined;
    for (const node of root.children) {
      const { start, end } = node.position!;
      const apart = above && above.position!.end.line < start.line - 1;
      const atx = node.type === 'heading' && start.line === end.line;
      // In remark, indented code changes how a list after it parses, even across blank lines.
      if (above && (atx || (apart && above.type !== 'code'))) restarts.push(this.run(start.line).from);
      if (node.type === 'list')
        for (const item of node.children.slice(1)) restarts.push(this.run(item.position!.start.line).from);
      above = node;
    }
    return restarts;
  }

  private run(line: number): Run {
    return this.runs[Math.min(line - 2, this.runs.length - 1)]!;
  }

  private span({ position }: Nodes): Span {
    const { start, end } = position!;
    const last = end.column === 1 ? end.line - 1 : end.line;
    return { from: this.run(start.line).from + start.column - 1, to: this.run(last).to };
  }

  private doubt({ position }: Nodes): void {
    for (let line = position!.start.line; line <= position!.end.line; line++) {
      const run = this.run(line);
      if (run.kept < run.to) this.doubtful.add(run);
    }
  }

  private heading(node: Heading, parent: Parents): void {
    const whole = this.span(node);
    const setext = node.position!.start.line < node.position!.end.line;
    const first = node.children[0];
    const start = first ? this.span(first).from : whole.from + node.depth;
    // remark starts a setext heading at any link definitions just above it.
    const from = setext ? start : whole.from;
    const end = setext
      ? this.run(node.position!.end.line - 1).to
      : start + (first ? first.position!.end.column - first.position!.start.column : 0);
    const written = this.text.slice(start, end).trimEnd();
    this.marks.push({
      kind: 'heading',
      from,
      to: whole.to,
      level: node.depth,
      title: plainText(parent.type === 'root' ? written : written.replace(/\n[ \t>]*/g, ' ')),
      written,
      writtenAt: start - from,
      containerEnd: parent.type === 'root' ? undefined : this.span(parent).to - from,
    });
  }

  private task(item: ListItem): void {
    const { from, to } = this.span(item);
    const paragraph = item.children[0];
    const box = (typeof item.checked === 'boolean' ? BOX : STATUS_BOX).exec(this.text.slice(from, to));
    if (!box || paragraph?.type !== 'paragraph') return;
    const textEnd = this.span(paragraph).to - from;
    this.marks.push({ kind: 'task', from, to, boxAt: box[0].length - 2, textEnd });
  }

  /** A block that reaches past the last newline was never closed. */
  private unclosed(node: Nodes): void {
    if (node.position!.end.line - 2 < this.runs.length) return;
    const { from } = this.span(node);
    const opening = { from, to: lineEnd(this.text, from) };
    if (node.type === 'code') this.marks.push({ kind: 'open fence', ...opening });
    if (node.type === 'html' && /^\s*<!--/.test(node.value) && !node.value.includes('-->'))
      this.marks.push({ kind: 'open comment', ...opening });
  }
}
