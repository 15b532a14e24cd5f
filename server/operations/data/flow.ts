// Adds and removes entries between brackets, and keeps their commas right: JSON, YAML's flow style, TOML.
import type { DataNode } from '../../syntax/data/node.ts';
import { insertion, replacement, type Change } from '../../text/changes.ts';
import { blanksAfter, blanksBefore, isBlank, opensLine } from '../../text/indent.ts';
import { lineStart } from '../../text/lines.ts';
import { additionsAfter, type Addition, type EntryChanges } from './draft.ts';
import { aboveComments, hang, lineIndent } from './layout.ts';

export interface FlowStyle {
  readonly text: string;
  readonly comment: '//' | '#';
  readonly unit: string;
  /** What follows a comma within a line. */
  readonly space: string;
  /** What stands inside the brackets of a collection on one line. */
  padding(parent: DataNode): string;
  /** Whether the first entries of an empty collection go on lines of their own. */
  spreads(parent: DataNode, added: readonly Addition[]): boolean;
  /** The entries' text. `indent` is that of their own lines, if they have any. */
  spell(addition: Addition, indent: string | undefined, neighbour?: DataNode): string[];
}

const TRIVIA = { '//': /\s+|\/\/[^\n]*|\/\*[^]*?\*\//y, '#': /\s+|#[^\n]*/y };
const LINE_TRIVIA = { '//': /[ \t]+|\/\/[^\n]*|\/\*[^]*?\*\//y, '#': /[ \t]+|#[^\n]*/y };

export function changeFlowEntries(
  style: FlowStyle,
  parent: DataNode,
  entryChanges: EntryChanges,
  entries: readonly DataNode[] = parent.children,
): Change[] {
  const flow = new Flow(style, parent, entries);
  const runs = additionsAfter(entries, entryChanges);
  if (entries.length === 0) return flow.fill(runs.get(undefined)!);
  return runs.size === 1 ? flow.refill(runs.get(undefined)!) : flow.adjust(runs);
}

class Flow {
  private readonly text: string;
  private readonly trailingComma: boolean;

  constructor(
    private readonly style: FlowStyle,
    private readonly parent: DataNode,
    private readonly entries: readonly DataNode[],
  ) {
    this.text = style.text;
    this.trailingComma = entries.length > 0 && this.commaOf(entries.at(-1)!) !== undefined;
  }

  /** The collection was empty. */
  fill(added: readonly Addition[]): Change[] {
    const { text, style, parent } = this;
    const inside = { from: parent.from + 1, to: parent.to - 1 };
    const held = text.slice(inside.from, inside.to).trimEnd();
    const rest = { from: inside.from + held.length, to: inside.to };
    if (!text.slice(inside.from, inside.to).includes('\n') && !style.spreads(parent, added)) {
      const padding = style.padding(parent);
      return [replacement(rest, (held ? ' ' : padding) + this.inline(added) + padding)];
    }
    const outer = lineIndent(text, parent.from);
    const closing = opensLine(text, inside.to) ? lineIndent(text, inside.to) : outer;
    return [replacement(rest, `\n${this.lines(added, outer + style.unit, false)}\n${closing}`)];
  }

  /** Every old entry is removed. */
  refill(added: readonly Addition[]): Change[] {
    const { text, parent, entries } = this;
    const first = entries[0]!;
    const removals = entries.map((entry) => this.removal(entry, false));
    const inside = { from: parent.from + 1, to: parent.to - 1 };
    const bare = [...removals, { from: inside.to }].every(({ from }, i) =>
      isBlank(text.slice(removals[i - 1]?.to ?? inside.from, Math.max(from, inside.from))),
    );
    if (added.length === 0) return bare ? [replacement(inside)] : removals;
    if (opensLine(text, first.start)) {
      const lines = this.lines(added, lineIndent(text, first.start), this.trailingComma, first);
      return [insertion(lineStart(text, first.start), `${lines}\n`), ...removals];
    }
    const lead = text.slice(blanksBefore(text, first.start), first.start);
    return [insertion(removals[0]!.from, lead + this.inline(added, first)), ...removals];
  }

  /** Some old entries stay. */
  adjust(runs: Map<DataNode | undefined, Addition[]>): Change[] {
    const kept = this.entries.filter((entry) => runs.has(entry));
    const last = kept.at(-1)!;
    const changes = this.before(kept[0]!, runs.get(undefined)!);
    // Whether an entry that stays follows on the same line. It takes the place of those removed before it.
    let followed = false;
    for (const entry of this.entries.toReversed()) {
      const run = runs.get(entry);
      if (run) changes.push(...this.after(entry, run, entry !== last || this.trailingComma));
      else changes.push(this.removal(entry, followed));
      followed = (followed || run !== undefined) && !opensLine(this.text, entry.start);
    }
    return changes;
  }

  private before(first: DataNode, added: readonly Addition[]): Change[] {
    const { text, style } = this;
    if (added.length === 0) return [];
    const opener = this.entries[0]!;
    if (!opensLine(text, opener.start))
      return [insertion(opener.start, `${this.inline(added, first)},${style.space}`)];
    const lines = this.lines(added, lineIndent(text, opener.start), true, first);
    return [insertion(aboveComments(text, opener.start, style.comment), `${lines}\n`)];
  }

  /** Puts additions after an entry. `more` says whether a comma is due after the last of them. */
  private after(entry: DataNode, added: readonly Addition[], more: boolean): Change[] {
    const { text, style } = this;
    if (added.length === 0 && more) return [];
    const comma = this.commaOf(entry);
    const surplus = comma === undefined || more ? [] : [replacement({ from: comma, to: comma + 1 })];
    if (added.length === 0) return surplus;
    const past = comma === undefined ? entry.to : comma + 1;
    const end = this.skip(LINE_TRIVIA, past);
    if (!opensLine(text, entry.start) || (text[end] !== '\n' && comma !== undefined))
      return [insertion(entry.to, `,${style.space}${this.inline(added, entry)}`), ...surplus];
    const lines = this.lines(added, lineIndent(text, entry.start), more, entry);
    const own = comma === undefined ? [insertion(entry.to, ',')] : [];
    return [...own, insertion(text[end] === '\n' ? end : past, `\n${lines}`)];
  }

  private removal(entry: DataNode, followed: boolean): Change {
    const { text } = this;
    const comma = this.commaOf(entry);
    const past = comma === undefined ? entry.to : comma + 1;
    if (followed) return replacement({ from: entry.start, to: blanksAfter(text, past) });
    const from = blanksBefore(text, entry.start);
    const end = this.skip(LINE_TRIVIA, past);
    if (!opensLine(text, entry.start)) return replacement({ from, to: past });
    return replacement(text[end] === '\n' ? { from, to: end + 1 } : { from: entry.start, to: past });
  }

  private inline(added: readonly Addition[], neighbour?: DataNode): string {
    const { style } = this;
    return added.flatMap((addition) => style.spell(addition, undefined, neighbour)).join(`,${style.space}`);
  }

  private lines(added: readonly Addition[], indent: string, comma: boolean, neighbour?: DataNode): string {
    const entries = added.flatMap((addition) =>
      this.style.spell(addition, indent, neighbour).map((spelt, i) => ({ ...addition.shapes[i], spelt })),
    );
    const lines = entries.map(({ above = '', spelt, comment = '' }, i) => {
      const separator = comma || i < entries.length - 1 ? ',' : '';
      return hang(above, indent) + (above && indent) + spelt + separator + comment;
    });
    return indent + lines.join(`\n${indent}`);
  }

  private commaOf(entry: DataNode): number | undefined {
    const next = this.skip(TRIVIA, entry.to);
    return this.text[next] === ',' ? next : undefined;
  }

  private skip(patterns: typeof TRIVIA, offset: number): number {
    const pattern = patterns[this.style.comment];
    for (pattern.lastIndex = offset; pattern.test(this.text);) offset = pattern.lastIndex;
    return offset;
  }
}

/** The style of YAML and TOML, which keep a collection on its line. */
export function oneLineStyle(
  text: string,
  unit: string,
  { children: [, second] }: DataNode,
  spell: FlowStyle['spell'],
): FlowStyle {
  return {
    text,
    unit,
    comment: '#',
    space: second && text[second.start - 1] === ',' ? '' : ' ',
    padding: ({ kind }) => (kind === 'object' ? ' ' : ''),
    spreads: () => false,
    spell,
  };
}
