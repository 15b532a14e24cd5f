// Writes `.env`, INI and properties the way the file does: a setting a line, under `[sections]` in INI.
import { descendants, type DataNode } from '../../syntax/data/node.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { insertion, replacement } from '../../text/changes.ts';
import { blanksAfter } from '../../text/indent.ts';
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';
import type { Addition } from './draft.ts';
import { hang, lineIndent, wholeLines } from './layout.ts';
import type { NewValue } from './values.ts';
import type { Splice, Writer } from './writer.ts';

/** How one format spells a setting. `ascii` says that the file has no other characters. */
export interface Spelling {
  /** For a file that has no setting to follow. */
  readonly separator: string;
  key(name: string, ascii: boolean): string;
  /** `old` is the text that it replaces, and `continuation` the indent of a value's later lines. */
  value(value: string, context: { old: string; continuation: string; ascii: boolean }): string;
}

const isSection = ({ kind }: NewValue): boolean => kind === 'object';

export function settingsWriter({ roots }: DataTree, text: string, spelling: Spelling): Writer {
  const root = roots[0]!;
  const ascii = !/[^\0-~]/.test(text);
  const separatorOf = (node: DataNode): string => text.slice(node.names![0]!.to, node.from);
  // An empty value does not show the blanks after its separator, and a long key may be padded to line up.
  const isModel = (node: DataNode): boolean =>
    !isSection(node) && node.from < node.to && text[node.from] !== '\n';
  const fileModel = descendants(root.children).find(isModel);
  const separatorLike = (model = fileModel): string =>
    model
      ? separatorOf(model)
          .replace(/\\\n/g, '')
          .replace(/[ \t]{2,}/g, ' ')
      : spelling.separator;

  const spellValue = (shape: NewValue, indent: string, old = ''): string => {
    const continuation = /\n([ \t]+)\S/.exec(old)?.[1] ?? `${indent}    `;
    return shape.raw ?? spelling.value(String(shape.value), { old, continuation, ascii });
  };

  /** Whole lines. `model` is the setting whose indent, `export` and separator they take. */
  const spellEntry = (shape: NewValue, model = fileModel): string => {
    const above = shape.above ?? '';
    if (shape.underHeader) return `${above}${shape.underHeader([shape.key!])}${shape.comment ?? ''}\n`;
    if (isSection(shape))
      return `${above}[${shape.key}]\n${shape.children.map((child) => spellEntry(child, model)).join('')}`;
    const lead = model ? text.slice(lineStart(text, model.start), model.names![0]!.from) : '';
    const value = spellValue(shape, lead);
    const separator = /^(?:\n|$)/.test(value) ? separatorLike(model).trimEnd() : separatorLike(model);
    return `${above}${lead}${spelling.key(shape.key!, ascii)}${separator}${value}${shape.comment ?? ''}\n`;
  };

  const replaceValue = (node: DataNode, shape: NewValue): Splice => {
    const value = spellValue(shape, lineIndent(text, node.start), text.slice(node.from, node.to));
    if (node.from === node.names![0]!.to) return replacement(node, separatorLike() + value);
    if (value.startsWith('\n'))
      return replacement({ from: node.names![0]!.to, to: node.to }, separatorOf(node).trimEnd() + value);
    // `key =` has no blank after its separator yet.
    const lacksBlank = !isModel(node) && value !== '' && /^[ \t]+\S$|^:$/.test(separatorOf(node));
    const blanksOnly = text[blanksAfter(text, node.to)] === '\n';
    const to = lacksBlank && blanksOnly ? lineEnd(text, node.to) : node.to;
    return replacement({ from: node.from, to }, lacksBlank ? ` ${value}` : value);
  };

  /** Where new entries go among a parent's children. A key cannot follow a section, nor a section precede a key. */
  const add = (parent: DataNode, { beforeIndex, shapes, verbatim }: Addition): Splice => {
    const { children } = parent;
    const sections = shapes.some(isSection);
    const firstSection = children.findIndex(isSection);
    const boundary = firstSection < 0 ? children.length : firstSection;
    const index = sections ? Math.max(beforeIndex, boundary) : Math.min(beforeIndex, boundary);
    const previous = children[index - 1];
    const model = [previous, ...children.slice(0, boundary)].find((node) => node && isModel(node));
    const indent = model && !sections ? lineIndent(text, model.start) : '';
    const lines =
      verbatim === undefined
        ? shapes.map((shape) => spellEntry(shape, model)).join(sections ? '\n' : '')
        : `${indent}${hang(verbatim, indent)}\n`;
    if (sections && index === children.length)
      return {
        ...insertion(text.length, /^$|\n\n$/.test(text.slice(-2)) ? lines : `\n${lines}`),
        late: true,
      };
    if (previous)
      return { ...insertion(wholeLines(text, previous).to, sections ? `\n${lines}` : lines), late: sections };
    if (parent.parent) return insertion(lineEnd(text, parent.from) + 1, lines);
    const [first] = children;
    if (!first) return insertion(text.length, lines);
    return insertion(lineStart(text, first.start), isSection(first) ? `${lines}\n` : lines);
  };

  /** A section goes with the blank line after it, and the last one with that before it. */
  const linesOf = (node: DataNode): Span => {
    const { from, to } = wholeLines(text, { from: node.start, to: node.to });
    if (!isSection(node)) return { from, to };
    if (to >= text.length) return { from: text[from - 2] === '\n' ? from - 1 : from, to };
    return { from, to: text[to] === '\n' ? to + 1 : to };
  };

  return {
    spellKey: (name) => spelling.key(name, ascii),
    replace(node, shape) {
      const entry = { from: node.start, to: node.to };
      if (shape.entries) return [replacement(entry, shape.entries.verbatim)];
      if (!isSection(node) && !isSection(shape)) return [replaceValue(node, shape)];
      const entries = node.parent ? [{ ...shape, key: node.key }] : shape.children;
      const whole = node.parent ? undefined : shape.raw;
      return [
        replacement(
          entry,
          whole ??
            entries
              .map((each) => spellEntry(each))
              .join('')
              .slice(0, -1),
        ),
      ];
    },
    changeEntries: (parent, { added, removed }) => [
      ...added.toSorted((a, b) => a.beforeIndex - b.beforeIndex).map((addition) => add(parent, addition)),
      ...[...removed].map((node) => replacement(linesOf(node))),
    ],
  };
}
