// Parses the source text of a request. Each format's own file builds on these steps.
import { TooDeep, type DataFormat, type DataNode } from '../../syntax/data/node.ts';
import { parseData } from '../../syntax/data/tree.ts';
import { dedent, unhang } from './layout.ts';
import type { NewValue } from './values.ts';

export function parseSnippet(format: DataFormat, text: string): DataNode | undefined {
  const { roots, fault } = parseData(format, text);
  if (fault === 'too-deep') throw new TooDeep();
  return fault || roots.length !== 1 ? undefined : roots[0];
}

/** A node of a parsed snippet as a value to write. `rawOf` gives the source text to keep for each node. */
export function toNewValue(node: DataNode, rawOf: (node: DataNode) => string | undefined): NewValue {
  const { key, kind, value } = node;
  const children = node.children.map((child) => toNewValue(child, rawOf));
  return { key, kind, value, children, raw: rawOf(node) };
}

/** A value that replaces the whole old entry, key or dash included, with these entries. */
export function wholeEntries(shapes: readonly NewValue[], verbatim: string): NewValue {
  return { ...shapes[0]!, raw: verbatim, entries: { shapes, verbatim } };
}

/** Whether a parsed snippet has entries, and is the same kind of collection as `parent`. */
export function hasEntriesFor(parent: DataNode, snippet: DataNode): boolean {
  return snippet.kind === parent.kind && snippet.children.length > 0;
}

/** Without blank lines before the text or whitespace after it. The first line keeps its indent. */
export function trimLines(text: string): string {
  return text.replace(/^(?:[ \t]*\n)+/, '').trimEnd();
}

/** Moves text to the margin, whether or not its first line came with its indent. */
export function toMargin(text: string): string {
  const lines = trimLines(text);
  return /^[ \t]/.test(lines) ? dedent(lines) : unhang(lines);
}

export function withoutLastComma(text: string): string {
  return text.trim().replace(/,$/, '');
}

/** Cuts a value's text at `end`, where its comment starts. A copy leaves the comment behind; a move keeps it. */
export function splitOffComment(shape: NewValue, end: number, moves: boolean): NewValue {
  return { ...shape, raw: shape.raw!.slice(0, end), comment: moves ? shape.raw!.slice(end) : undefined };
}
