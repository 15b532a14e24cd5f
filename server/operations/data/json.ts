// The rows of JSON, JSON5 and JSON Lines in the table of formats: how a request's text is read as JSON.
import { formatSyntax } from '../../syntax/data/formats.ts';
import type { DataFormat, DataNode } from '../../syntax/data/node.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import type { Entries } from './draft.ts';
import { jsonLinesWriter, jsonWriter } from './json-writer.ts';
import { unhang } from './layout.ts';
import {
  hasEntriesFor,
  parseSnippet,
  toMargin,
  toNewValue,
  wholeEntries,
  withoutLastComma,
} from './snippet.ts';
import type { NewValue } from './values.ts';
import type { FormatRules } from './writer.ts';

export const json: FormatRules = {
  hasNull: true,
  writer: ({ tree }, text, unit) => jsonWriter(tree, text, unit),
  readValue,
  readEntries,
};

export const jsonLines: FormatRules = {
  hasNull: true,
  writer: ({ tree }, text) => jsonLinesWriter(tree, text),
  readValue(tree, newText, old) {
    const shape = readValue(tree, newText, old);
    return shape?.raw?.includes('\n') && !shape.entries ? withoutLayout(shape) : shape;
  },
  readEntries(tree, newText, parent) {
    if (parent.parent) return readEntries(tree, newText, parent);
    const shapes = parseSnippet('jsonl', newText)?.children.map((record) => valueIn(newText, record));
    return shapes?.length ? { shapes } : undefined;
  },
};

function withoutLayout(shape: NewValue): NewValue {
  return shape.children.length > 0 || shape.raw?.includes('\n')
    ? { ...shape, raw: undefined, children: shape.children.map(withoutLayout) }
    : shape;
}

/** The format of a value inside the file. */
function valueFormat({ format }: DataTree): DataFormat {
  return formatSyntax[format].records ?? format;
}

function valueIn(text: string, node: DataNode): NewValue {
  return toNewValue(node, ({ from, to }) => unhang(text.slice(from, to)));
}

function readValue(tree: DataTree, newText: string, old?: DataNode): NewValue | undefined {
  const text = withoutLastComma(newText);
  const value = parseSnippet(valueFormat(tree), text);
  if (value && value.from < value.to) return { ...valueIn(text, value), raw: unhang(text) };
  // Not a value, so perhaps entries: `"a": 1` in place of a's value.
  const braced = `{${text}\n}`;
  const shapes =
    parseSnippet(valueFormat(tree), braced)?.children.map((entry) => valueIn(braced, entry)) ?? [];
  if (shapes.length === 0 || old?.key === undefined) return undefined;
  return shapes.length === 1 && shapes[0]!.key === old.key ? shapes[0] : wholeEntries(shapes, unhang(text));
}

function readEntries(tree: DataTree, newText: string, parent: DataNode): Entries | undefined {
  const verbatim = withoutLastComma(toMargin(newText));
  const bracketed = parent.kind === 'array' ? `[${verbatim}\n]` : `{${verbatim}\n}`;
  const snippet = parseSnippet(valueFormat(tree), bracketed);
  if (!snippet || !hasEntriesFor(parent, snippet)) return undefined;
  return { shapes: snippet.children.map((entry) => valueIn(bracketed, entry)), verbatim };
}
