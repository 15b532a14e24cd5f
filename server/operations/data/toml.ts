// Writes TOML the way the file does. A table's keys may be spread over headers and dotted keys.
import { descendants, isCollection, type DataNode } from '../../syntax/data/node.ts';
import { insertion, replacement, type Change } from '../../text/changes.ts';
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import { runsOf, type Addition, type DataDraft, type Turnover } from './draft.ts';
import { oneLineStyle, turnOverFlow, type FlowStyle } from './flow.ts';
import { aboveComments, lineIndent, wholeLines } from './page.ts';
import { isTabular, spellEntry, spellKey, spellKeys, spellTables, spellValue } from './toml-value.ts';
import type { Fresh } from './values.ts';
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

export class TomlWriter implements Writer {
  readonly spellKey = spellKey;
  private readonly inlineTablesDone = new Set<DataNode>();
  private cuts: Span[] | undefined;

  constructor(
    private readonly draft: DataDraft,
    private readonly text: string,
    private readonly unit: string,
  ) {}

  replace(node: DataNode, shape: Fresh): Change[] {
    const like = this.text.slice(node.from, node.from + 4);
    return [replacement(node, spellValue(shape, like, node.style))];
  }

  turnOver(parent: DataNode, turnover: Turnover): Splice[] {
    const [prefix, holder] = dottedKeysOf(parent);
    if (holder.style === 'flow') {
      if (holder.kind === 'array') return turnOverFlow(this.flowStyle(holder), holder, turnover);
      return this.turnOverInline(holder);
    }
    const removals = [...turnover.removed].flatMap((node) => this.removals(node));
    const additions =
      parent.style === 'tables' ? this.addItems(parent, turnover) : this.addKeys(parent, turnover, prefix);
    return [...removals, ...additions];
  }

  /** An inline table's commas are shared by all the dotted keys in it, so it is written once for all of them. */
  private turnOverInline(holder: DataNode): Change[] {
    if (this.inlineTablesDone.has(holder)) return [];
    this.inlineTablesDone.add(holder);
    const entries = statementsIn(holder);
    const all: Turnover = { owner: 0, added: [], removed: new Set() };
    const prefixes = new Map<Addition, string[]>();
    const gather = (table: DataNode): void => {
      const turnover = this.draft.turnovers.get(table);
      for (const node of turnover?.removed ?? [])
        for (const entry of statementsOf(node)) all.removed.add(entry);
      for (const addition of turnover?.added ?? []) {
        const end = table.children[addition.gap - 1]?.to ?? table.from;
        const placed = { ...addition, gap: countWhile(entries, ({ to }) => to <= end) };
        prefixes.set(placed, dottedKeysOf(table)[0]);
        all.added.push(placed);
      }
      for (const child of table.children) if (child.style === 'dotted') gather(child);
    };
    gather(holder);
    return turnOverFlow(this.flowStyle(holder, prefixes), holder, all, entries);
  }

  private addKeys(parent: DataNode, turnover: Turnover, prefix: string[]): Splice[] {
    const { text } = this;
    const statements = statementsIn(parent);
    const inlines = parent.children.some(({ kind, style }) => kind === 'object' && style === 'flow');
    const headed =
      !parent.parent || parent.style === 'implied' || (parent.children.some(hasHeader) && !inlines);
    const header = headerOf(parent);
    const splices: Splice[] = [];
    const tables: string[] = [];
    const loose: string[] = [];
    const equals = this.equalsIn(statements);
    let neighbour: DataNode | undefined;
    for (const [entry, added] of runsOf(parent.children, turnover)) {
      neighbour = (entry && statementsOf(entry).at(-1)) ?? neighbour;
      const lines: string[] = [];
      const last = tables.length;
      for (const { shapes, verbatim } of added) {
        if (verbatim !== undefined && /^\s*\[/.test(verbatim)) tables.push(verbatim);
        else if (verbatim !== undefined && prefix.length === 0) lines.push(verbatim);
        else {
          for (const shape of shapes) {
            if ((headed || shape.underHeader) && isTabular(shape))
              tables.push((shape.above ?? '') + spellTables([...header, shape.key!], shape));
            else
              lines.push(
                ...(shape.above?.split('\n').slice(0, -1) ?? []),
                spellEntry(shape, prefix, equals) + (shape.comment ?? ''),
              );
          }
        }
      }
      const next = parent.children[added.at(-1)?.gap ?? Infinity];
      if (tables.length > last && next && hasHeader(next) && !turnover.removed.has(next))
        splices.push(this.tablesBefore(next, tables.splice(last)));
      if (lines.length === 0) continue;
      const model = neighbour ?? statements[0];
      const indent = model || parent.parent ? lineIndent(text, (model ?? parent).start) : '';
      const block = lines.map((line) => `${indent}${line}\n`).join('');
      if (neighbour) splices.push(insertion(lineEnd(text, neighbour.to) + 1, block));
      else if (model)
        splices.push(insertion(aboveComments(text, model.start, '#') || lineStart(text, model.start), block));
      else if (parent.head !== undefined) splices.push(insertion(lineEnd(text, parent.head) + 1, block));
      else loose.push(block);
    }
    const first = parent.children[0];
    if (loose.length > 0 && parent.parent) {
      tables.unshift(`[${spellKeys(header)}]\n${loose.join('').trimEnd()}`);
    } else if (loose.length > 0) {
      splices.push(
        insertion(
          first ? aboveComments(text, first.from, '#') : text.length,
          loose.join('') + (first ? '\n' : ''),
        ),
      );
    }
    if (tables.length > 0) splices.push(this.tablesAfter(parent, tables, text === '' && loose.length === 0));
    return splices;
  }

  private addItems(parent: DataNode, turnover: Turnover): Splice[] {
    const header = headerOf(parent);
    return [...runsOf(parent.children, turnover)].flatMap(([entry, added]) => {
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
      // A header ends the table that it lands in, so it goes after that table's last key.
      const holder = dottedKeysOf(node)[1];
      at = lineEnd(text, holder.to - 1) + 1;
      if (!holder.parent) at = text.length;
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

  /** Each run of removed tables, with the blank lines that set it off. */
  private tableCuts(): Span[] {
    const { text } = this;
    const removed = [...this.draft.turnovers.values()].flatMap((turnover) => [...turnover.removed]);
    const cuts: Span[] = [];
    const moving = new Map([...this.draft.remarks.values()].map(({ lines }) => [lines.to, lines.from]));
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
    const spell = (shape: Fresh, addition: Addition, neighbour?: DataNode): string => {
      if (shape.key !== undefined) return spellEntry(shape, prefixes?.get(addition) ?? []);
      const plain = neighbour && !isCollection(neighbour);
      return plain ? spellValue(shape, text[neighbour.from], neighbour.style) : spellValue(shape);
    };
    return oneLineStyle(text, unit, parent, (addition, _indent, neighbour) =>
      addition.shapes.map((shape) => spell(shape, addition, neighbour)),
    );
  }
}
