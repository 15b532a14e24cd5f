// Writes JSON the way the file does.
import { descendants, isCollection, type DataNode, type Shape } from '../../syntax/data/node.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { insertion, replacement } from '../../text/changes.ts';
import { opensLine } from '../../text/indent.ts';
import { changeFlowEntries, type FlowStyle } from './flow.ts';
import { hang, lineIndent, wholeLines } from './layout.ts';
import type { NewValue } from './values.ts';
import type { Writer } from './writer.ts';

interface JsonStyle {
  readonly colon: string;
  readonly space: string;
  readonly padding: string;
  /** JSON5: the quote of most strings, and whether most keys go without. */
  readonly quote: string;
  readonly bareKeys: boolean;
  /** Whether arrays of plain values stay on one line, if the file has any. */
  readonly shortArrays: boolean | undefined;
}

const MAX_INLINE_ARRAY = 80;

const IDENTIFIER = /^[a-z_$][\w$]*$/i;

function spellString(value: string, quote: string): string {
  const json = JSON.stringify(value);
  if (quote === '"') return json;
  const requoted: Record<string, string> = { '\\"': '"', "'": "\\'" };
  return `'${json.slice(1, -1).replace(/\\.|'/g, (piece) => requoted[piece] ?? piece)}'`;
}

const isFlat = ({ kind, children }: Shape): boolean => kind === 'array' && !children.some(isCollection);

function styleOf(text: string, root: DataNode, spreads: boolean): JsonStyle {
  const filled = descendants([root]).filter(({ children }) => children.length > 0);
  const isInline = ({ children }: DataNode): boolean => !opensLine(text, children[0]!.start);
  const entry = filled.find(({ kind }) => kind === 'object')?.children[0];
  const colon = /^ ?: ?$/.exec(entry ? text.slice(entry.names![0]!.to, entry.from) : '')?.[0] ?? ': ';
  const second = filled.find((node) => node.children[1] && isInline(node))?.children[1];
  const object = filled.find((node) => node.kind === 'object' && isInline(node));
  const compact = !spreads || (filled.length > 0 && !text.slice(root.from, root.to).includes('\n'));
  const arrays = filled.filter(isFlat);
  const members = filled.flatMap(({ children }) => children);
  const most = (offsets: number[], pattern: RegExp): boolean =>
    offsets.filter((offset) => pattern.test(text[offset]!)).length * 2 > offsets.length;
  const strings = members.flatMap(({ kind, from }) => (kind === 'string' ? from : []));
  const keys = members.flatMap(({ key, start }) => (key !== undefined && IDENTIFIER.test(key) ? start : []));
  return {
    quote: most(strings, /'/) ? "'" : '"',
    bareKeys: most(keys, /[^'"]/),
    colon,
    space: (second ? text[second.start - 1] !== ',' : colon.endsWith(' ')) ? ' ' : '',
    padding: (object ? text[object.from + 1] === ' ' : !compact) ? ' ' : '',
    shortArrays: arrays.length > 0 ? arrays.some(isInline) : undefined,
  };
}

/** Each record stays on its line. */
export function jsonLinesWriter(tree: DataTree, text: string): Writer {
  const root = tree.roots[0]!;
  const model = root.children.find(({ children }) => children.length > 0) ?? root;
  const writer = jsonWriter({ ...tree, roots: [model] }, text, undefined);
  const lineOf = (shape: NewValue): string => `${writer.spellDocument!(shape)}\n`;
  return {
    spellKey: (name, old) => writer.spellKey(name, old),
    replace: (node, shape) =>
      node === root && shape.kind === 'array'
        ? [replacement({ from: 0, to: text.length }, shape.children.map(lineOf).join(''))]
        : writer.replace(node, shape),
    changeEntries(parent, entryChanges) {
      if (parent !== root) return writer.changeEntries(parent, entryChanges);
      const added = entryChanges.added.map(({ beforeIndex, shapes }) => {
        const previous = root.children[beforeIndex - 1];
        return insertion(previous ? wholeLines(text, previous).to : 0, shapes.map(lineOf).join(''));
      });
      return [...added, ...[...entryChanges.removed].map((record) => replacement(wholeLines(text, record)))];
    },
  };
}

/** With no `unit`, nothing new is spread over lines. */
export function jsonWriter({ roots, format }: DataTree, text: string, unit: string | undefined): Writer {
  let known: JsonStyle | undefined;
  const style = (): JsonStyle => (known ??= styleOf(text, roots[0]!, unit !== undefined));

  const quote = (): string => (format === 'json5' ? style().quote : '"');
  /** `old` is the key that it replaces, whose quotes it keeps. */
  const spellKey = (name: string, old?: string): string => {
    if (old !== undefined && /^['"]/.test(old)) return spellString(name, old[0]!);
    return (old !== undefined || style().bareKeys) && IDENTIFIER.test(name)
      ? name
      : spellString(name, quote());
  };

  /** With no `indent`, on one line. */
  const spellValue = (shape: NewValue, indent: string | undefined): string => {
    if (shape.raw !== undefined) return hang(shape.raw, indent ?? '');
    if (typeof shape.value === 'string') return spellString(shape.value, quote());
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
    (shape.key === undefined ? '' : spellKey(shape.key) + style().colon) + spellValue(shape, indent);

  const isOneLine = (node: DataNode): boolean =>
    node.children.length > 0 && !opensLine(text, node.children[0]!.start);
  const hasOwnLines = (node: DataNode): boolean =>
    unit !== undefined && (!node.parent || opensLine(text, node.start));

  const flow = (): FlowStyle => ({
    text,
    unit: unit ?? '',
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
    spellKey,
    spellDocument: (shape) => spellValue(shape, undefined),
    replace(node, shape) {
      if (node.kind === 'string' && typeof shape.value === 'string' && shape.raw === undefined)
        return [replacement(node, spellString(shape.value, text[node.from]!))];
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
