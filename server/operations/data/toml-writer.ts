// Writes TOML the way the file does. A table's keys may be spread over headers and dotted keys.
import { descendants, isCollection, type DataNode } from '../../syntax/data/node.ts';
import { insertion, replacement, type Change } from '../../text/changes.ts';
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import { additionsAfter, type Addition, type DataDraft, type EntryChanges } from './draft.ts';
import { oneLineStyle, changeFlowEntries, type FlowStyle } from './flow.ts';
import { aboveComments, lineIndent, wholeLines } from './layout.ts';
import { isTabular, spellEntry, spellKey, spellKeys, spellTables, spellValue } from './toml-value.ts';
import type { NewValue } from './values.ts';
import type { Splice, Writer } from './writer.ts';

const hasHeader = ({ style }: DataNode): boolean =>
  style === 'table' || style === 'implied' || style === 'tables';

/** The `key = value` entries that spell a node. */
function statementsOf(node: DataNode): DataNode[] {
  if (hasHeader(node)) return [];
  return node.style === 'dotted' ? statementsIn(node) : [node];
}

function statementsIn({ children }: DataNode): DataNode[] {
  return children.flatMap(statementsOf).sort((a, b) => a.start - b.start);
}

/** The keys that lead to a node from the nearest ancestor that passes a test, and that ancestor. */
function keysFrom(node: DataNode, isBase: (node: DataNode) => boolean): [string[], DataNode] {
  const keys: string[] = [];
  for (; !isBase(node); node = node.parent!) if (node.key !== undefined) keys.push(node.key);
  return [keys.reverse(), node];
}

export const headerOf = (node: DataNode): string[] => keysFrom(node, ({ parent }) => !parent)[0];
const dottedKeysOf = (node: DataNode): [string[], DataNode] =>
  keysFrom(node, ({ style }) => style !== 'dotted');

/** How the new entries of one table are written. */
interface TableStyle {
  readonly header: readonly string[];
  /** The dotted keys that each statement starts with: `a` in `a.b = 1`. */
  readonly prefix: readonly string[];
  readonly prefersHeaders: boolean;
  readonly equals: (key: string) => string;
}

/** Whether a new object in this table gets a `[header]`, and is not written as `{ … }`. */
function prefersHeaders({ parent, style, children }: DataNode): boolean {
  if (!parent || style === 'implied') return true;
  const hasInlineTable = children.some((child) => child.kind === 'object' && child.style === 'flow');
  return children.some(hasHeader) && !hasInlineTable;
}

/** New entries as `key = value` lines and as tables under headers, which go to different offsets. */
function spellAdditions(
  added: readonly Addition[],
  style: TableStyle,
): { lines: string[]; tables: string[] } {
  const lines: string[] = [];
  const tables: string[] = [];
  const spellShape = (shape: NewValue): void => {
    const { above = '', comment = '' } = shape;
    if ((style.prefersHeaders || shape.underHeader) && isTabular(shape))
      tables.push(above + spellTables([...style.header, shape.key!], shape));
    else
      lines.push(...above.split('\n').slice(0, -1), spellEntry(shape, style.prefix, style.equals) + comment);
  };
  for (const { shapes, verbatim } of added) {
    if (verbatim !== undefined && /^\s*\[/.test(verbatim)) tables.push(verbatim);
    else if (verbatim !== undefined && style.prefix.length === 0) lines.push(verbatim);
    else shapes.forEach(spellShape);
  }
  return { lines, tables };
}

export class TomlWriter implements Writer {
  readonly spellKey = spellKey;
  private readonly inlineTablesDone = new Set<DataNode>();
  private cuts: Span[] | undefined;

  constructor(
    private readonly draft: DataDraft,
    private readonly text: string,
    private readonly unit: string,
  ) {}

  replace(node: DataNode, shape: NewValue): Change[] {
    const like = this.text.slice(node.from, node.from + 4);
    return [replacement(node, spellValue(shape, like, node.style))];
  }

  changeEntries(parent: DataNode, entryChanges: EntryChanges): Splice[] {
    const [prefix, container] = dottedKeysOf(parent);
    if (container.style === 'flow') {
      if (container.kind === 'array')
        return changeFlowEntries(this.flowStyle(container), container, entryChanges);
      return this.changeInlineTable(container);
    }
    const removals = [...entryChanges.removed].flatMap((node) => this.removals(node));
    const additions =
      parent.style === 'tables'
        ? this.addItems(parent, entryChanges)
        : this.addKeys(parent, entryChanges, prefix);
    return [...removals, ...additions];
  }

  /** An inline table's commas are shared by all the dotted keys in it, so it is written once for all of them. */
  private changeInlineTable(container: DataNode): Change[] {
    if (this.inlineTablesDone.has(container)) return [];
    this.inlineTablesDone.add(container);
    const entries = statementsIn(container);
    const all: EntryChanges = { owner: 0, added: [], removed: new Set() };
    const prefixes = new Map<Addition, string[]>();
    const gather = (table: DataNode): void => {
      const entryChanges = this.draft.entryChanges.get(table);
      for (const node of entryChanges?.removed ?? [])
        for (const entry of statementsOf(node)) all.removed.add(entry);
      for (const addition of entryChanges?.added ?? []) {
        const end = table.children[addition.beforeIndex - 1]?.to ?? table.from;
        const placed = { ...addition, beforeIndex: countWhile(entries, ({ to }) => to <= end) };
        prefixes.set(placed, dottedKeysOf(table)[0]);
        all.added.push(placed);
      }
      for (const child of table.children) if (child.style === 'dotted') gather(child);
    };
    gather(container);
    return changeFlowEntries(this.flowStyle(container, prefixes), container, all, entries);
  }

  private addKeys(parent: DataNode, entryChanges: EntryChanges, prefix: string[]): Splice[] {
    const statements = statementsIn(parent);
    const style: TableStyle = {
      header: headerOf(parent),
      prefix,
      prefersHeaders: prefersHeaders(parent),
      equals: this.equalsIn(statements),
    };
    const splices: Splice[] = [];
    const lastTables: string[] = [];
    /** New statements of a table that has neither a statement nor a header to put them by. */
    let unplaced = '';
    let previous: DataNode | undefined;
    for (const [entry, added] of additionsAfter(parent.children, entryChanges)) {
      previous = (entry && statementsOf(entry).at(-1)) ?? previous;
      if (added.length === 0) continue;
      const { lines, tables } = spellAdditions(added, style);
      const next = parent.children[added.at(-1)!.beforeIndex];
      if (tables.length > 0 && next && hasHeader(next) && !entryChanges.removed.has(next))
        splices.push(this.tablesBefore(next, tables));
      else for (const table of tables) lastTables.push(table);
      if (lines.length === 0) continue;
      const block = this.indented(lines, parent, previous ?? statements[0]);
      const at = this.statementOffset(parent, previous, statements[0]);
      if (at === undefined) unplaced += block;
      else splices.push(insertion(at, block));
    }
    return [...splices, ...this.addLast(parent, unplaced, lastTables)];
  }

  /** Lines at the indent of a statement beside them, or else of their table's header. */
  private indented(lines: readonly string[], parent: DataNode, neighbour: DataNode | undefined): string {
    const indent = neighbour || parent.parent ? lineIndent(this.text, (neighbour ?? parent).start) : '';
    return lines.map((line) => `${indent}${line}\n`).join('');
  }

  /** Where new statements go: below the previous one, else above the first, else below the header. */
  private statementOffset(parent: DataNode, previous?: DataNode, first?: DataNode): number | undefined {
    const { text } = this;
    if (previous) return lineEnd(text, previous.to) + 1;
    // Offset 0 means a comment on the first line, which is about the file and stays on top.
    if (first) return aboveComments(text, first.start, '#') || lineStart(text, first.start);
    return parent.head === undefined ? undefined : lineEnd(text, parent.head) + 1;
  }

  /** Adds the tables that go after all of a parent, and statements that need a header or the top of the file. */
  private addLast(parent: DataNode, statements: string, tables: readonly string[]): Splice[] {
    const { text } = this;
    if (statements === '') return tables.length > 0 ? [this.tablesAfter(parent, tables, text === '')] : [];
    if (parent.parent)
      return [
        this.tablesAfter(parent, [`[${spellKeys(headerOf(parent))}]\n${statements.trimEnd()}`, ...tables]),
      ];
    const [first] = parent.children;
    const top = first
      ? insertion(aboveComments(text, first.from, '#'), `${statements}\n`)
      : insertion(text.length, statements);
    return tables.length > 0 ? [top, this.tablesAfter(parent, tables)] : [top];
  }

  private addItems(parent: DataNode, entryChanges: EntryChanges): Splice[] {
    const header = headerOf(parent);
    return [...additionsAfter(parent.children, entryChanges)].flatMap(([entry, added]) => {
      if (added.length === 0) return [];
      const tables = added.map(
        ({ shapes, verbatim }) => verbatim ?? spellTables(header, { kind: 'array', children: [...shapes] }),
      );
      return [entry ? this.tablesAfter(entry, tables) : this.tablesBefore(parent, tables)];
    });
  }

  private tablesBefore(node: DataNode, tables: readonly string[]): Splice {
    const top = aboveComments(this.text, node.from, '#');
    return { ...insertion(top, `${tables.join('\n\n')}\n\n`), late: true };
  }

  private tablesAfter(node: DataNode, tables: readonly string[], alone = false): Splice {
    const { text } = this;
    let at = text.length;
    if (node.parent) {
      // A header ends the table that it is put in, so it goes after that table's last key.
      const container = dottedKeysOf(node)[1];
      at = lineEnd(text, container.to - 1) + 1;
      if (!container.parent) at = text.length;
    }
    const spaced = alone || (at === text.length && text.endsWith('\n\n'));
    return { ...insertion(at, `${spaced ? '' : '\n'}${tables.join('\n\n')}\n`), late: true };
  }

  /** What stands between a new key and its value. Keys that are padded to one column stay so. */
  private equalsIn(statements: readonly DataNode[]): (key: string) => string {
    const signs = statements.map(({ names, from }) => this.text.slice(names![0]!.to, from));
    const widths = new Set(statements.map(({ start, from }) => from - start));
    const [width = 0] = widths;
    const aligned = widths.size === 1 && signs.some((sign) => sign.startsWith('  '));
    return (key) => (aligned ? `${key.padEnd(width - 3)} = ` : key + (signs[0] === '=' ? '=' : ' = '));
  }

  private removals(node: DataNode): Change[] {
    const { text } = this;
    const lines = statementsOf(node).map(({ start, to }) => wholeLines(text, { from: start, to }));
    const cuts = (this.cuts ??= this.tableCuts());
    const tables = this.tablesIn(node).map(
      ({ from }) => cuts[countWhile(cuts, (cut) => cut.from <= from) - 1]!,
    );
    return [...lines, ...tables].map((span) => replacement(span));
  }

  /** The lines from each header at or below a node to its last key. */
  private tablesIn(node: DataNode): Span[] {
    return descendants([node])
      .filter(({ style }) => style === 'table')
      .map((table) =>
        wholeLines(this.text, { from: table.start, to: statementsIn(table).at(-1)?.to ?? table.head! }),
      );
  }

  /** Each run of removed tables, with the blank lines that separate it from the rest. */
  private tableCuts(): Span[] {
    const { text } = this;
    const removed = [...this.draft.entryChanges.values()].flatMap((entryChanges) => [
      ...entryChanges.removed,
    ]);
    const cuts: Span[] = [];
    const moving = new Map([...this.draft.movedComments.values()].map(({ lines }) => [lines.to, lines.from]));
    const spans = removed
      .flatMap((node) => this.tablesIn(node))
      .map(({ from, to }) => ({ from: moving.get(from) ?? from, to }));
    for (const span of spans.sort((a, b) => a.from - b.from)) {
      const last = cuts.at(-1);
      if (last && text.slice(last.to, span.from).trim() === '')
        cuts[cuts.length - 1] = { from: last.from, to: span.to };
      else cuts.push(span);
    }
    return cuts.map(({ from, to }) => {
      if (from === 0) while (text[to] === '\n') to++;
      else if (to === text.length || text[to] === '\n') while (text[from - 2] === '\n') from--;
      return { from, to };
    });
  }

  private flowStyle(parent: DataNode, prefixes?: Map<Addition, string[]>): FlowStyle {
    const { text, unit } = this;
    const spell = (shape: NewValue, addition: Addition, neighbour?: DataNode): string => {
      if (shape.key !== undefined) return spellEntry(shape, prefixes?.get(addition) ?? []);
      const plain = neighbour && !isCollection(neighbour);
      return plain ? spellValue(shape, text[neighbour.from], neighbour.style) : spellValue(shape);
    };
    return oneLineStyle(text, unit, parent, (addition, _indent, neighbour) =>
      addition.shapes.map((shape) => spell(shape, addition, neighbour)),
    );
  }
}
