// One `key = value` of a `.env`, INI or properties file. Its value is always text.
import type { Span } from '../../text/lines.ts';
import { addNode, type DataNode } from './node.ts';

export interface Setting {
  readonly key: string;
  readonly name: Span;
  readonly value: string;
  /** The value as it is written, quotes included. */
  readonly written: Span;
  /** Where the entry starts, if that is before its name: `export A=1`. */
  readonly start?: number;
}

export function settingsRoot(text: string): DataNode {
  return addNode(undefined, 'object', 'lines', 0, text.trimEnd().length);
}

export function addSetting(
  parent: DataNode,
  { key, name, value, written, start = name.from }: Setting,
): DataNode {
  const node = addNode(parent, 'string', 'plain', written.from, written.to);
  Object.assign(node, { key, value, start, names: [name] });
  extendTo(parent, written.to);
  return node;
}

export function extendTo(first: DataNode, to: number): void {
  for (let node: DataNode | undefined = first; node; node = node.parent) node.to = Math.max(node.to, to);
}
