// Writes YAML the way the file does.
import { isCollection, visitInSteps, type DataNode, type Kind } from '../../syntax/data/node.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { inSlices } from '../../syntax/yielding.ts';
import { insertion, replacement, type Change } from '../../text/changes.ts';
import { blanksAfter, opensLine } from '../../text/indent.ts';
import { lastLine, lineEnd, lineStart } from '../../text/lines.ts';
import { additionsAfter, type Addition, type EntryChanges } from './draft.ts';
import { oneLineStyle, changeFlowEntries, type FlowStyle } from './flow.ts';
import { aboveComments, hang, wholeLines } from './layout.ts';
import type { NewValue } from './values.ts';
import type { Writer } from './writer.ts';
import { spellBlockScalar, spellScalar } from './yaml-scalar.ts';

/** A value's text: what follows its key or dash, and the lines under that, each after a newline. */
interface Spelt {
  readonly inline: string;
  readonly below: string;
}

/** Where a value goes. */
interface Slot {
  /** The indent of its key or dash. */
  readonly indent: string;
  /** The indent of a collection that starts on the line of its dash. */
  readonly compact?: string;
  /** The indent that the old value's lines had. */
  readonly lines?: string;
  /** The text whose quoting or block style is to be followed. */
  readonly like?: string;
}

const isBlock = (shape: NewValue): boolean =>
  shape.children.length > 0 && (shape.raw === undefined || !/^(?:[&!]\S*\s+)*[[{]/.test(shape.raw));

/** The first block of each kind that stands under a key, and the quote that more values open with. */
function* habitsOf({
  roots,
  text,
}: DataTree): Generator<void, { firstBlocks: Map<Kind, DataNode>; quote: string }> {
  const firstBlocks = new Map<Kind, DataNode>();
  let singles = 0;
  let doubles = 0;
  yield* visitInSteps(roots, (node) => {
    if (node.style === 'block' && node.key !== undefined && !firstBlocks.has(node.kind))
      firstBlocks.set(node.kind, node);
    if (text[node.from] === "'") singles++;
    else if (text[node.from] === '"') doubles++;
  });
  return { firstBlocks, quote: singles > doubles ? "'" : '"' };
}

export class YamlWriter implements Writer {
  private readonly unit: string;
  /** How much deeper than its key a list stands. */
  private readonly listStep: string;
  private readonly quote: string;

  constructor(
    private readonly tree: DataTree,
    private readonly text: string,
  ) {
    const { firstBlocks, quote } = inSlices(tree, 'habits', () => habitsOf(tree));
    const stepOf = (kind: Kind): string | undefined => {
      const node = firstBlocks.get(kind);
      return node && this.column(node.from).slice(this.column(node.start).length);
    };
    this.unit = stepOf('object') || stepOf('array') || '  ';
    this.listStep = stepOf('array') ?? this.unit;
    this.quote = quote;
  }

  spellKey(name: string, old = ''): string {
    return spellScalar(name, { flow: true, like: old, quote: this.quote });
  }

  spellDocument(shape: NewValue): string {
    return isBlock(shape) ? this.spellEntries(shape, '') : this.spellFlow(shape, '');
  }

  replace(node: DataNode, shape: NewValue): Change[] {
    const { text } = this;
    if (shape.entries) {
      const { verbatim } = shape.entries;
      const end = lineEnd(text, node.to);
      // The comment after the old value stays, unless the new text ends with one.
      const to = /\s#.*$/.test(lastLine(verbatim)) || /[|>][-+]?\n/.test(verbatim) ? end : node.to;
      return [replacement({ from: node.start, to }, hang(verbatim, this.column(node.start)))];
    }
    const retyped =
      node.tag &&
      (shape.raw?.[0] === '!' || (node.kind !== shape.kind && text.startsWith('!!', node.tag.from)));
    const untag = retyped ? [replacement({ from: node.tag!.from - 1, to: node.tag!.to })] : [];
    const inFlow = node.parent !== undefined && node.parent.style !== 'block';
    const like = text.slice(node.from, Math.min(node.to, node.from + 40));
    if (inFlow || (node.style === 'flow' && node.children.length > 0 && shape.raw === undefined)) {
      // An empty value may lack even its colon, as in `{ a, b: 1 }`.
      const separator = node.head === undefined ? ': ' : ' ';
      const lead = node.from < node.to ? '' : separator;
      return [...untag, replacement(node, lead + this.spellFlow(shape, like))];
    }
    if (node.parent) return [...untag, ...this.replaceInBlock(node, shape, like)];
    const whole = isBlock(shape)
      ? this.spellEntries(shape, this.column(node.from))
      : this.spellFlow(shape, like);
    return [node.from < node.to ? replacement(node, whole) : insertion(text.length, `${whole}\n`)];
  }

  private replaceInBlock(node: DataNode, shape: NewValue, like: string): Change[] {
    const { text } = this;
    const head = node.head ?? node.to;
    const startsBelow = lineEnd(text, head) < node.from;
    const blockScalar = node.style === 'block' && !isCollection(node);
    const headerEnd = blockScalar ? node.from + /^\S+/.exec(like)![0].length : node.to;
    const bodyIndent = blockScalar ? /\n( +)\S/.exec(text.slice(headerEnd, node.to))?.[1] : undefined;
    const ownIndent = startsBelow && node.kind === shape.kind ? this.column(node.from) : undefined;
    const { inline, below } = this.spell(
      { ...shape, key: node.key },
      {
        indent: this.column(node.start),
        like,
        compact: this.compactIndent(node, head, startsBelow),
        lines: bodyIndent ?? ownIndent,
      },
    );
    const spaced = (node.head === undefined ? ':' : '') + (inline && ` ${inline}`);
    if (startsBelow && node.style !== 'block' && below === '') return [replacement(node, inline)];
    if (startsBelow) {
      const lines = { from: lineStart(text, node.from) - 1, to: lineEnd(text, node.to) };
      return [insertion(head, spaced), replacement(lines, below)];
    }
    const first =
      inline && node.from < node.to
        ? replacement({ from: node.from, to: headerEnd }, inline)
        : replacement({ from: head, to: headerEnd }, spaced);
    return [first, replacement({ from: lineEnd(text, headerEnd), to: lineEnd(text, node.to) }, below)];
  }

  /** Where a collection would start on the line of an item's dash, as in `- a: 1`. An anchor or a tag rules that out. */
  private compactIndent(node: DataNode, head: number, startsBelow: boolean): string | undefined {
    if (node.key !== undefined || node.anchor || node.tag) return undefined;
    return this.column(startsBelow || node.from === head ? head + 1 : node.from);
  }

  changeEntries(parent: DataNode, entryChanges: EntryChanges): Change[] {
    if (parent.style !== 'block') return changeFlowEntries(this.flowStyle(parent), parent, entryChanges);
    const { text } = this;
    const [first] = parent.children;
    const runs = additionsAfter(parent.children, entryChanges);
    const indent = first ? this.column(first.start) : '';
    const shared = this.sharedQuote(parent);
    const lines = (added: Addition[], neighbour?: DataNode): string =>
      added
        .map((addition) => `${indent}${this.spellAddition(addition, indent, neighbour, shared)}\n`)
        .join('');
    const opening = lines(runs.get(undefined)!, first);
    if (!first) return [insertion(text.length, opening)];

    const changes: Change[] = [];
    const emptied = runs.size === 1 && opening === '';
    const empty = parent.kind === 'array' ? '[]' : '{}';
    if (opensLine(text, first.start)) {
      // A comment above the first key is about the file, so it stays on top.
      const top = parent.parent ? aboveComments(text, first.start, '#') : lineStart(text, first.start);
      if (!emptied) changes.push(insertion(top, opening));
      else if (parent.head !== undefined) changes.push(insertion(parent.head, ` ${empty}`));
      else if (!this.tree.fenced) changes.push(insertion(top, `${empty}\n`));
    } else changes.push(this.reopen(parent, runs, emptied ? `${empty}\n` : opening.slice(indent.length)));
    for (const entry of parent.children) {
      const run = runs.get(entry);
      if (run?.length) changes.push(insertion(this.pastEntry(entry, indent), lines(run, entry)));
      if (!run && opensLine(text, entry.start))
        changes.push(replacement(wholeLines(text, { from: entry.start, to: entry.to })));
    }
    return changes;
  }

  /** Changes the start of a collection that shares its first line with a dash. */
  private reopen(parent: DataNode, runs: Map<DataNode | undefined, Addition[]>, opening: string): Change {
    const { text } = this;
    const first = parent.children[0]!;
    if (runs.has(first)) return insertion(first.start, opening && opening + this.column(first.start));
    let to = lineEnd(text, first.to) + 1;
    if (opening) return replacement({ from: first.start, to }, opening);
    // The first remaining entry moves up to the dash's line.
    for (const entry of parent.children.slice(1)) {
      if (runs.has(entry) || text.slice(to, entry.start).trim() !== '') break;
      to = lineEnd(text, entry.to) + 1;
    }
    while (/\s/.test(text[to] ?? '')) to++;
    return replacement({ from: first.start, to });
  }

  /** The start of the line after an entry and the comments nested in it. */
  private pastEntry(entry: DataNode, indent: string): number {
    const { text } = this;
    let at = lineEnd(text, entry.to) + 1;
    for (
      let mark = blanksAfter(text, at);
      text[mark] === '#' && mark - at > indent.length;
      mark = blanksAfter(text, at)
    )
      at = lineEnd(text, mark) + 1;
    return at;
  }

  private spellAddition(
    { shapes, verbatim }: Addition,
    indent: string,
    neighbour?: DataNode,
    shared?: string,
  ): string {
    if (verbatim !== undefined) return hang(verbatim, indent);
    const isItem = neighbour !== undefined && neighbour.key === undefined;
    const like = isItem && neighbour.style === 'plain' ? this.text[neighbour.from] : shared;
    return shapes
      .map((shape) =>
        isItem && neighbour.style === 'flow' && neighbour.children.length > 0 && shape.raw === undefined
          ? `- ${this.spellFlow(shape)}`
          : this.spellEntry(shape, indent, like),
      )
      .join(`\n${indent}`);
  }

  /** The quote that all of a map's strings have, if there are several. */
  private sharedQuote({ children }: DataNode): string | undefined {
    const marks = children.filter(({ kind }) => kind === 'string').map(({ from }) => this.text[from]!);
    return marks.length > 1 && marks.every((mark) => mark === marks[0] && /["']/.test(mark))
      ? marks[0]
      : undefined;
  }

  private spellEntry(shape: NewValue, indent: string, like?: string): string {
    const compact = shape.key === undefined ? `${indent}  ` : undefined;
    const { inline, below } = this.spell(shape, { indent, compact, like });
    const head =
      shape.key === undefined
        ? '-'
        : `${shape.spelling ?? spellScalar(shape.key, { flow: false, quote: this.quote })}:`;
    return (
      hang(`${shape.above ?? ''}${head}`, indent) + (inline && ` ${inline}`) + below + (shape.comment ?? '')
    );
  }

  /** A block collection, without the indent of its first line. */
  private spellEntries(shape: NewValue, indent: string): string {
    if (shape.raw !== undefined) return hang(shape.raw, indent);
    return shape.children.map((child) => this.spellEntry(child, indent)).join(`\n${indent}`);
  }

  private spell(shape: NewValue, { indent, compact, lines, like = '' }: Slot): Spelt {
    const deeper = lines ?? indent + this.unit;
    const split = (text: string): Spelt => {
      const end = lineEnd(text, 0);
      return { inline: text.slice(0, end), below: text.slice(end) };
    };
    if (isBlock(shape)) {
      if (compact) return split(this.spellEntries(shape, compact));
      const depth =
        lines ?? (shape.kind === 'array' && shape.key !== undefined ? indent + this.listStep : deeper);
      return {
        inline: '',
        below: `${hang(shape.lead ?? '', depth)}\n${depth}${this.spellEntries(shape, depth)}`,
      };
    }
    if (shape.raw !== undefined) return split(hang(shape.raw, deeper));
    const { value } = shape;
    const wantsBlock =
      typeof value === 'string' && (/^[|>]/.test(like) || (value.includes('\n') && like[0] !== '"'));
    const block = wantsBlock && spellBlockScalar(value, like);
    if (block) return { inline: block.header, below: hang(`\n${block.body}`, deeper) };
    if (isCollection(shape)) return { inline: this.spellFlow(shape), below: '' };
    return { inline: spellScalar(value!, { flow: false, like, quote: this.quote }), below: '' };
  }

  private spellFlow(shape: NewValue, like?: string): string {
    if (shape.raw !== undefined && !isBlock(shape) && !shape.raw.includes('\n')) return shape.raw;
    if (shape.kind === 'alias') return `*${shape.value}`;
    if (!isCollection(shape)) return spellScalar(shape.value!, { flow: true, like, quote: this.quote });
    const entries = shape.children.map((child) => this.spellFlowEntry(child)).join(', ');
    if (shape.kind === 'array') return `[${entries}]`;
    return entries ? `{ ${entries} }` : '{}';
  }

  private spellFlowEntry(shape: NewValue, like?: string): string {
    return (shape.key === undefined ? '' : `${this.spellKey(shape.key)}: `) + this.spellFlow(shape, like);
  }

  private flowStyle(parent: DataNode): FlowStyle {
    const { text, unit } = this;
    return oneLineStyle(text, unit, parent, ({ shapes }, _indent, neighbour) =>
      shapes.map((shape) => this.spellFlowEntry(shape, neighbour && text[neighbour.from])),
    );
  }

  /** The spaces that reach an offset's column. */
  private column(offset: number): string {
    return ' '.repeat(offset - lineStart(this.text, offset));
  }
}
