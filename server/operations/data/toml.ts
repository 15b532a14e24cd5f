// TOML's row in the table of formats: how a request's text is read as TOML.
import { childrenNamed, descendants, isCollection, type DataNode } from '../../syntax/data/node.ts';
import type { Segment } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { applyChanges, ordered } from '../../text/changes.ts';
import { lineEnd } from '../../text/lines.ts';
import type { Entries } from './draft.ts';
import { hasEntriesFor, parseSnippet, splitOffComment, toNewValue, withoutLastComma } from './snippet.ts';
import { spellKeys } from './toml-value.ts';
import { headerOf, TomlWriter } from './toml-writer.ts';
import type { NewValue } from './values.ts';
import type { Carried, FormatRules } from './writer.ts';

export const toml: FormatRules = {
  hasNull: false,
  carriesComment: true,
  isSpread,
  writer: (draft, text, unit) => new TomlWriter(draft, text, unit),
  readValue,
  readEntries,
  readCarried,
  readSpread,
};

/** A value parses only after a key. */
const ANY_KEY = 'v = ';

function isSpread(node: DataNode): boolean {
  return isCollection(node) && node.style !== 'flow';
}

/** A spread table keeps no text, since its headers and dotted keys spell its old path. */
function valueIn(text: string, top: DataNode): NewValue {
  return toNewValue(top, (node) => (isSpread(node) ? undefined : text.slice(node.from, node.to)));
}

function soleEntry(text: string): DataNode | undefined {
  const entries = parseSnippet('toml', text)?.children;
  return entries?.length === 1 ? entries[0] : undefined;
}

function readValue(_tree: DataTree, newText: string, old?: DataNode): NewValue | undefined {
  const text = withoutLastComma(newText);
  const value = soleEntry(ANY_KEY + text);
  if (value && value.from < value.to) return { ...valueIn(ANY_KEY + text, value), raw: text };
  const entry = soleEntry(text);
  return entry && entry.key === old?.key ? valueIn(text, entry) : undefined;
}

function readEntries(_tree: DataTree, newText: string, parent: DataNode): Entries | undefined {
  const verbatim = newText.trim();
  const lines = `${verbatim}\n`;
  let snippet = parseSnippet('toml', lines);
  // A header spells the whole path: the entries that `[a.b.c]` adds to `a.b` are two levels down.
  if (verbatim.startsWith('['))
    for (const key of headerOf(parent)) snippet = snippet && childrenNamed(snippet, key)[0];
  if (!snippet || !hasEntriesFor(parent, snippet)) return undefined;
  return { shapes: snippet.children.map((entry) => valueIn(lines, entry)), verbatim };
}

/** A table's text is put in as it is, under the old header if it brings none. */
function readSpread({ text }: DataTree, newText: string, old: DataNode): NewValue {
  let raw = old.parent ? newText.trim() : newText;
  if (old.head !== undefined && !/^\s*(?:#.*\s+)*\[/.test(newText))
    raw = `${text.slice(old.start, lineEnd(text, old.head)).trimEnd()}\n${raw}`;
  return { kind: old.kind, children: [], opaque: true, raw };
}

function readCarried(tree: DataTree, { text, origin, moves }: Carried): NewValue | undefined {
  const shape = readValue(tree, text);
  if (!origin) return shape;
  if (!shape || /^\[.*\n/.test(text)) return carriedTable(text, origin) ?? shape;
  const node = parseSnippet('toml', `${ANY_KEY}${shape.raw}\n`)?.children[0];
  return node ? splitOffComment(shape, node.to - ANY_KEY.length, moves) : shape;
}

/** Finds a table in its carried text, which spells its old path as `[a.b]` or `b.c = 1` and may hold other tables. */
function carriedTable(text: string, origin: readonly Segment[]): NewValue | undefined {
  const root = parseSnippet('toml', text);
  if (!root) return undefined;
  const starts = text.startsWith('[') || origin.length === 0 ? [0] : origin.keys();
  for (const start of starts) {
    const node = follow(root, origin.slice(start));
    if (!node || !isCollection(node) || node.style === 'flow') continue;
    const shape = valueIn(text, node);
    const nodes = descendants([node]);
    const alone = descendants([root]).length === nodes.length + node.depth;
    const tables = nodes.filter(({ head }) => head !== undefined);
    if (!alone || !text.startsWith('[') || node.key === undefined) return shape;
    const renamed = (header: readonly string[]): string => {
      const depth = headerOf(node).length;
      const changes = tables.map((table) => ({
        from: table.start + (table.key === undefined ? 2 : 1),
        to: table.head!,
        insert: spellKeys([...header, ...headerOf(table).slice(depth)]),
      }));
      return applyChanges(text, ordered(changes));
    };
    return { ...shape, underHeader: renamed };
  }
  return undefined;
}

function follow(root: DataNode, path: readonly Segment[]): DataNode | undefined {
  let node: DataNode | undefined = root;
  for (const segment of path) {
    if (node && 'key' in segment) [node] = childrenNamed(node, segment.key);
    else if (node?.style === 'tables') [node] = node.children;
  }
  return node;
}
