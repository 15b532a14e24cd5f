import { ParseError, parseTOML, type AST } from 'toml-eslint-parser';
import { addNode, exactNumber } from './node.ts';
import type { DataNode, Kind, Parsed, Style } from './node.ts';

type Name = AST.TOMLBare | AST.TOMLQuoted;

export function parseToml(text: string): Parsed {
  try {
    const [top] = parseTOML(text.toWellFormed(), { tomlVersion: '1.1' }).body;
    return { roots: [new TomlTreeBuilder().readFile(top, text.length)], problems: [] };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const from = Math.min(error.index, text.length);
    const problem = { from, to: Math.min(from + 1, text.length), message: error.message };
    return { roots: [], problems: [problem], fault: problem };
  }
}

/** A table may be spelt in many places. Its span runs from the first of them to the last. */
class TomlTreeBuilder {
  private readonly tables = new Map<DataNode, Map<string, DataNode>>();

  readFile({ body }: AST.TOMLTopLevelTable, length: number): DataNode {
    const root = addNode(undefined, 'object', 'table', 0, length);
    for (const statement of body) {
      if (statement.type === 'TOMLKeyValue') this.readEntry(statement, root);
      else this.readTable(statement, root);
    }
    return root;
  }

  private readTable({ key, kind, body, range }: AST.TOMLTable, root: DataNode): void {
    const [from] = range;
    let table = root;
    for (const name of key.keys) {
      if (table.style === 'tables') table = table.children.at(-1)!;
      const listed = kind === 'array' && name === key.keys.at(-1);
      table = this.enter(table, name, listed ? 'array' : 'object', listed ? 'tables' : 'implied', from);
    }
    if (kind === 'array') table = addNode(table, 'object', 'table', from, from);
    table.style = 'table';
    table.start = from;
    table.head = key.range[1];
    for (const entry of body) this.readEntry(entry, table);
    this.stretch(table, range[1]);
  }

  private readEntry({ key, value, range }: AST.TOMLKeyValue, table: DataNode): void {
    let parent = table;
    for (const name of key.keys.slice(0, -1)) parent = this.enter(parent, name, 'object', 'dotted', range[0]);
    const node = this.readValue(value, parent);
    const name = key.keys.at(-1)!;
    node.key = keyOf(name);
    node.names = [{ from: name.range[0], to: name.range[1] }];
    node.start = range[0];
    this.stretch(parent, range[1]);
  }

  private readValue(value: AST.TOMLContentNode, parent: DataNode): DataNode {
    const add = (kind: Kind, style: Style): DataNode => addNode(parent, kind, style, ...value.range);
    if (value.type !== 'TOMLValue') {
      const node = add(value.type === 'TOMLArray' ? 'array' : 'object', 'flow');
      if (value.type === 'TOMLArray') for (const element of value.elements) this.readValue(element, node);
      else for (const entry of value.body) this.readEntry(entry, node);
      return node;
    }
    if (value.kind === 'string' || value.kind === 'boolean')
      return Object.assign(add(value.kind, 'plain'), { value: value.value });
    if (value.kind === 'integer' || value.kind === 'float') {
      const node = add('number', value.kind === 'float' ? 'float' : 'plain');
      return Object.assign(node, { value: exactNumber(value.value, value.number) });
    }
    return Object.assign(add('string', 'date'), { value: value.datetime });
  }

  /** The table that a name leads to, made on its first mention. */
  private enter(parent: DataNode, name: Name, kind: Kind, style: Style, from: number): DataNode {
    let known = this.tables.get(parent);
    if (!known) this.tables.set(parent, (known = new Map()));
    const key = keyOf(name);
    let node = known.get(key);
    if (!node) known.set(key, (node = Object.assign(addNode(parent, kind, style, from, from), { key })));
    (node.names ??= []).push({ from: name.range[0], to: name.range[1] });
    return node;
  }

  private stretch(table: DataNode, to: number): void {
    for (let node: DataNode | undefined = table; node && node.to < to; node = node.parent) node.to = to;
  }
}

function keyOf(name: Name): string {
  return name.type === 'TOMLBare' ? name.name : name.value;
}
