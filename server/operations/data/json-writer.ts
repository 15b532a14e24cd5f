// Writes JSON the way the file does.
import { descendants, isCollection, type DataNode, type Shape } from '../../syntax/data/node.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { insertion, replacement } from '../../text/changes.ts';
import { opensLine } from '../../text/indent.ts';
import { changeFlowEntries, type FlowStyle } from './flow.ts';
import { hang, lineIndent } from './layout.ts';
import type { NewValue } from './values.ts';
import type { Writer } from './writer.ts';

interface JsonStyle {
  readonly colon: string;
  readonly space: string;
  readonly padding: string;
  /** Whether arrays of plain values stay on one line, if the file has any. */
  readonly shortArrays: boolean | undefined;
}

const MAX_INLINE_ARRAY = 80;

const isFlat = ({ kind, children }: Shape): boolean => kind === 'array' && !children.some(isCollection);

function styleOf(text: string, root: DataNode): JsonStyle {
  const filled = descendants([root]).filter(({ children }) => children.length > 0);
  const isInline = ({ children }: DataNode): boolean => !opensLine(text, children[0]!.start);
  const entry = filled.find(({ kind }) => kind === 'object')?.children[0];
  const colon = /^ ?: ?$/.exec(entry ? text.slice(entry.names![0]!.to, entry.from) : '')?.[0] ?? ': ';
  const second = filled.find((node) => node.children[1] && isInline(node))?.children[1];
  const object = filled.find((node) => node.kind === 'object' && isInline(node));
  const compact = filled.length > 0 && !text.slice(root.from, root.to).includes('\n');
  const arrays = filled.filter(isFlat);
  return {
    colon,
    space: (second ? text[second.start - 1] !== ',' : colon.endsWith(' ')) ? ' ' : '',
    padding: (object ? text[object.from + 1] === ' ' : !compact) ? ' ' : '',
    shortArrays: arrays.length > 0 ? arrays.some(isInline) : undefined,
  };
}

export function jsonWriter({ roots }: DataTree, text: string, unit: string): Writer {
  let known: JsonStyle | undefined;
  const style = (): JsonStyle => (known ??= styleOf(text, roots[0]!));

  /** With no `indent`, on one line. */
  const spellValue = (shape: NewValue, indent: string | undefined): string => {
    if (shape.raw !== undefined) return hang(shape.raw, indent ?? '');
    if (!isCollection(shape)) return JSON.stringify(shape.value);
    const [open, close] = shape.kind === 'array' ? '[]' : '{}';
    if (shape.children.length === 0) return open! + close;
    const { space, padding, shortArrays } = style();
    if (indent === undefined || (shortArrays && isFlat(shape))) {
      const pad = shape.kind === 'object' ? padding : '';
      const line = shape.children.map((child) => spellEntry(child, undefined)).join(`,${space}`);
      if (indent === undefined || line.length <= MAX_INLINE_ARRAY) return open + pad + line + pad + close;
    }
    const lines = shape.children.map((child) => indent + unit + spellEntry(child, indent + unit));
    return `${open}\n${lines.join(',\n')}\n${indent}${close}`;
  };
  const spellEntry = (shape: NewValue, indent: string | undefined): string =>
    (shape.key === undefined ? '' : JSON.stringify(shape.key) + style().colon) + spellValue(shape, indent);

  const isOneLine = (node: DataNode): boolean =>
    node.children.length > 0 && !opensLine(text, node.children[0]!.start);
  const hasOwnLines = (node: DataNode): boolean => !node.parent || opensLine(text, node.start);

  const flow = (): FlowStyle => ({
    text,
    unit,
    comment: '//',
    space: style().space,
    padding: ({ kind }) => (kind === 'object' ? style().padding : ''),
    spreads: (parent, added) =>
      hasOwnLines(parent) &&
      (parent.kind === 'object' ||
        style().shortArrays === false ||
        added.some(({ shapes }) => shapes.some(isCollection))),
    spell({ shapes, verbatim }, indent, neighbour) {
      if (verbatim !== undefined) return [hang(verbatim, indent ?? '')];
      // An item is laid out like the one beside it.
      const alike = neighbour?.key === undefined && neighbour && isOneLine(neighbour);
      return shapes.map((shape) => spellEntry(shape, alike ? undefined : indent));
    },
  });

  return {
    spellKey: (name) => JSON.stringify(name),
    replace(node, shape) {
      const lined =
        shape.raw === undefined ? hasOwnLines(node) && !isOneLine(node) : shape.raw.includes('\n');
      const span = { from: shape.entries ? node.start : node.from, to: node.to };
      return [replacement(span, spellValue(shape, lined ? lineIndent(text, node.start) : undefined))];
    },
    changeEntries(parent, entryChanges) {
      if (parent.style === 'flow') return changeFlowEntries(flow(), parent, entryChanges);
      const children = entryChanges.added.flatMap(({ shapes }) => shapes);
      return [insertion(text.length, `${spellValue({ kind: 'object', children }, '')}\n`)];
    },
  };
}
