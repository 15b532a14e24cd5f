// Between a cell's code and the JSON strings that spell it. What an edit leaves alone keeps its escapes.
import type { Change, ChangeSet } from '../../text/changes.ts';
import { indentOf } from '../../text/indent.ts';
import { lineStart, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import type { Analysis, Source } from '../source.ts';
import { notebookOf, stringsOf, textOf, type Cell } from './cells.ts';

/** How a notebook writes its JSON. */
export interface Layout {
  /** One level of indentation. A notebook on one line has none. */
  readonly unit: string | undefined;
  /** What follows a colon, and on one line a comma. */
  readonly space: string;
  /** Characters beyond ASCII are escaped. */
  readonly isAscii: boolean;
  /** A source is a list of lines, and not one string. */
  readonly listsLines: boolean;
}

const layouts: Analysis<Layout> = {
  compute(source) {
    const { text } = source;
    const { root, list, cells } = notebookOf(source)!;
    const lead = text.slice(root.from + 1, root.children[0]!.start);
    const written = cells.filter(({ code }) => code !== '');
    const isWide = ({ code }: Cell): boolean => /[^\0-\x7f]/.test(code);
    const wide = cells.find(isWide)?.sourceNode;
    return {
      unit: lead.includes('\n') ? lead.slice(lead.lastIndexOf('\n') + 1) : undefined,
      space: text[list.from - 1] === ' ' ? ' ' : '',
      isAscii: wide !== undefined && !/[^\0-\x7f]/.test(text.slice(wide.from, wide.to)),
      listsLines: (written[0] ?? cells[0])?.sourceNode.kind !== 'string',
    };
  },
};

export function layoutOf(source: Source): Layout {
  return source.get(layouts);
}

/** The inside of a JSON string. */
export function escaped(text: string, { isAscii }: Layout): string {
  const json = JSON.stringify(text).slice(1, -1);
  const asEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return isAscii ? json.replace(/[^\0-\x7f]/g, asEscape) : json;
}

/** Written items between brackets, for a value on a line that starts with `indent`. */
export function bracketed(
  brackets: string,
  items: readonly string[],
  indent: string,
  layout: Layout,
): string {
  const [open, close] = brackets;
  if (items.length === 0) return brackets;
  if (layout.unit === undefined) return `${open}${items.join(`,${layout.space}`)}${close}`;
  const lead = `\n${indent}${layout.unit}`;
  return `${open}${lead}${items.join(`,${lead}`)}\n${indent}${close}`;
}

export function indentAtOffset(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return indentOf(text.slice(start, Math.min(offset, start + 200)));
}

const UNIT = /\\u[\da-f]{4}|\\.|[^]/gi;

/** Where each UTF-16 unit of a cell's code is spelt. `\r\n` is one. */
export class Spelling {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];

  constructor(
    private readonly notebook: Source,
    private readonly cell: Cell,
  ) {
    const whole = textOf(cell.sourceNode);
    let at = 0;
    for (const { from, to } of stringsOf(cell.sourceNode)) {
      for (const { index, 0: unit } of notebook.text.slice(from + 1, to - 1).matchAll(UNIT)) {
        const endsPair = whole[at] === '\n' && whole[at - 1] === '\r';
        if (endsPair) this.ends.pop();
        else this.starts.push(from + 1 + index);
        this.ends.push(from + 1 + index + unit.length);
        at++;
      }
    }
  }

  toFile({ from, to }: Span): Span {
    const start = this.starts[from] ?? this.ends.at(-1) ?? this.cell.sourceNode.from + 1;
    return { from: start, to: to > from ? this.ends[to - 1]! : start };
  }

  toCode({ from, to }: Span): Span {
    const start = countWhile(this.starts, (offset) => offset < from);
    return {
      from: start,
      to: Math.max(
        start,
        countWhile(this.ends, (offset) => offset <= to),
      ),
    };
  }

  /** The change of the file that makes these changes of the code. */
  write(changes: ChangeSet): Change {
    const { text } = this.notebook;
    const { code, sourceNode } = this.cell;
    const layout = layoutOf(this.notebook);
    const ending = textOf(sourceNode).includes('\r\n') ? '\\r\\n' : '\\n';
    const lines = [''];
    const add = (spelt: string, endsLine: boolean): void => {
      lines[lines.length - 1] += spelt;
      if (endsLine) lines.push('');
    };
    let at = 0;
    for (const { from, to, insert } of [...changes, { from: code.length, to: code.length, insert: '' }]) {
      for (; at < from; at++) {
        const spelt = text.slice(this.starts[at], this.ends[at]);
        // A `\r\n` may be split between two strings.
        add(code[at] === '\n' && spelt.includes('"') ? ending : spelt, code[at] === '\n');
      }
      for (const part of insert.split(/(\n)/))
        add(part === '\n' ? ending : escaped(part, layout), part === '\n');
      at = to;
    }
    return { from: sourceNode.from, to: sourceNode.to, insert: this.valueOf(lines.filter(Boolean), layout) };
  }

  private valueOf(lines: readonly string[], layout: Layout): string {
    const { text } = this.notebook;
    const { kind, from, to, start, children } = this.cell.sourceNode;
    if (kind === 'string') return `"${lines.join('')}"`;
    const strings = lines.map((line) => `"${line}"`);
    const [first, second] = children;
    if (!first || strings.length === 0) return bracketed('[]', strings, indentAtOffset(text, start), layout);
    const lead = text.slice(from + 1, first.from);
    const separator = second ? text.slice(first.to, second.from) : `,${lead || layout.space}`;
    return `[${lead}${strings.join(separator)}${text.slice(children.at(-1)!.to, to)}`;
  }
}
