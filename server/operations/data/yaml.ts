// YAML's row in the table of formats: how a request's text is read as YAML.
import { childrenNamed, isCollection, type DataNode } from '../../syntax/data/node.ts';
import type { Segment } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { lastLine, lineStart } from '../../text/lines.ts';
import type { Entries } from './draft.ts';
import { dedent, unhang } from './layout.ts';
import { hasEntriesFor, parseSnippet, splitOffComment, toNewValue, wholeEntries } from './snippet.ts';
import type { NewValue } from './values.ts';
import type { Carried, FormatRules } from './writer.ts';
import { YamlWriter } from './yaml-writer.ts';

export const yaml: FormatRules = {
  hasNull: true,
  hasStreams: true,
  carriesComment: true,
  // An unquoted string such as `no` is a boolean to readers of YAML 1.1.
  mayBeMisread: (text, { kind, from, to, value }) => kind === 'string' && text.slice(from, to) === value,
  writer: ({ tree }, text) => new YamlWriter(tree, text),
  readValue,
  readEntries,
  readCarried,
};

const isBlockCollection = (node: DataNode): boolean => node.style === 'block' && isCollection(node);

function valueIn(text: string, top: DataNode): NewValue {
  return toNewValue(top, (node) => {
    const { from, to, tag } = node;
    const own = text.slice(from, to);
    const block = isBlockCollection(node);
    const body = block ? dedent(' '.repeat(from - lineStart(text, from)) + own) : unhang(own);
    if (!tag || tag.from === tag.to) return body;
    return text.slice(tag.from, tag.to) + (block ? '\n' : ' ') + body;
  });
}

/** A text at the margin, without the blanks at its ends. Those that end a block scalar are part of its value, and stay. */
function trimmed(newText: string): string {
  const text = dedent(newText.replace(/^(?:[ \t]*\n)+/, ''));
  const valueEnd = /[|>]/.test(text) ? parseSnippet('yaml', text)?.to : undefined;
  return text.slice(0, Math.max(text.trimEnd().length, valueEnd ?? 0));
}

function readValue({ text: file }: DataTree, newText: string, old?: DataNode): NewValue | undefined {
  let text = trimmed(newText);
  let root = parseSnippet('yaml', `${text}\n`);
  if (!root && old) {
    // The first line may lack its indent while the rest have theirs. Try it at the old value's column.
    text = dedent(' '.repeat(old.from - lineStart(file, old.from)) + text);
    root = parseSnippet('yaml', `${text}\n`);
  }
  if (!root || root.from === root.to) return undefined;
  if (!old || !repeatsKeyOrDash(root, old))
    return { ...valueIn(text, root), raw: isBlockCollection(root) ? text : unhang(text) };
  const shapes = root.children.map((entry) => valueIn(text, entry));
  if (old.parent?.style === 'block') return wholeEntries(shapes, text);
  return shapes.length === 1 ? shapes[0] : undefined;
}

/** Whether a snippet is the old value's whole entry: `port: 80` for the value of `port`, or `- x` for an item. */
function repeatsKeyOrDash(snippet: DataNode, old: DataNode): boolean {
  const [first] = snippet.children;
  if (snippet.style !== 'block' || !first) return false;
  const repeatsDash =
    old.parent?.kind === 'array' &&
    snippet.kind === 'array' &&
    (old.kind !== 'array' || first.kind === 'array');
  const repeatsKey =
    old.key !== undefined && first.key === old.key && childrenNamed(old, old.key).length === 0;
  return repeatsDash || repeatsKey;
}

function readEntries(_tree: DataTree, newText: string, parent: DataNode): Entries | undefined {
  const verbatim = trimmed(newText);
  const lines = `${verbatim}\n`;
  const snippet = parseSnippet('yaml', lines);
  if (!snippet || !hasEntriesFor(parent, snippet)) return undefined;
  // `[a, b]` is one new item, and only dashes make several.
  if (parent.kind !== 'object' && snippet.style !== 'block') return undefined;
  const shapes = snippet.children.map((entry) => valueIn(lines, entry));
  return { shapes, verbatim: snippet.style === 'flow' ? undefined : verbatim };
}

function readCarried(tree: DataTree, { text, origin, moves }: Carried): NewValue | undefined {
  // A key that holds null may have no text at all.
  if (text === '') return { kind: 'null', value: null, children: [] };
  // The carried text stops before its last newline, which counts under `|+`.
  const shape = readValue(tree, `${text}\n`);
  if (!shape || !origin) return shape;
  const dashes = dashesBefore(text, origin);
  if (dashes > 0 && shape.kind === 'array') {
    let item = shape;
    for (let i = 0; i < dashes; i++) item = item.children[0] ?? item;
    return withComment(item, text);
  }
  const node = parseSnippet('yaml', `${shape.raw}\n`);
  return !node || node.style === 'block' ? shape : splitOffComment(shape, node.to, moves);
}

/** How many leading dashes belong to the lists around an item: both of `- - x`, when it came from `a[1][0]`. */
function dashesBefore(text: string, origin: readonly Segment[]): number {
  const written = /^ *((?:-(?: +|$))*)/m.exec(text)![1]!.replaceAll(' ', '').length;
  let dashes = 0;
  for (const segment of origin.toReversed()) {
    const index = 'index' in segment ? segment.index : undefined;
    if (index !== undefined) dashes++;
    if (index !== 0) break;
  }
  return Math.min(dashes, written);
}

/** Gives the last line of a block its comment back. */
function withComment(shape: NewValue, text: string): NewValue {
  const last = lastLine(shape.raw!).trimStart();
  const line = lastLine(text);
  const at = line.indexOf(last);
  return at < 0 ? shape : { ...shape, raw: shape.raw + line.slice(at + last.length) };
}
