// The cells of a Jupyter notebook, from its JSON tree. Nothing here edits.
import type { Span } from '../../text/lines.ts';
import type { DataNode } from '../data/node.ts';
import { dataTree } from '../data/tree.ts';
import type { Analysis, Source } from '../source.ts';

/** Its span is its whole JSON object. */
export interface Cell extends Span {
  /** From 1. */
  readonly number: number;
  readonly id: string | undefined;
  readonly type: string;
  readonly node: DataNode;
  /** Its `source`: a string, or a list of them. */
  readonly sourceNode: DataNode;
  /** With `\n` endings. */
  readonly code: string;
}

export interface Notebook {
  readonly root: DataNode;
  /** The list of cells. */
  readonly list: DataNode;
  readonly cells: readonly Cell[];
  /** What its metadata calls its language, the surest name first. */
  readonly languageNames: readonly string[];
  /** Cells must have ids from nbformat 4.5 on, and may not before. */
  readonly hasIds: boolean;
}

export function childAt(node: DataNode | undefined, ...keys: string[]): DataNode | undefined {
  return keys.reduce((parent, key) => parent?.children.findLast((child) => child.key === key), node);
}

/** The strings of a value that nbformat lets be one string or a list of them. */
export function stringsOf(node: DataNode): readonly DataNode[] {
  return node.kind === 'array' ? node.children : [node];
}

export function textOf(node: DataNode | undefined): string {
  return node ? stringsOf(node).reduce((text, { value }) => text + String(value ?? ''), '') : '';
}

const analysis: Analysis<Notebook | undefined> = { compute: readNotebook };

/** Nothing for another kind of file, and for a notebook that does not parse or is not of nbformat 4. */
export function notebookOf(source: Source): Notebook | undefined {
  return source.language.notebook ? source.get(analysis) : undefined;
}

function readNotebook(source: Source): Notebook | undefined {
  const { roots, fault } = dataTree(source);
  const [root] = roots;
  const list = childAt(root, 'cells');
  if (fault || !root || list?.kind !== 'array') return undefined;
  const cells = list.children.flatMap((node, i) => cellOf(node, i + 1) ?? []);
  if (cells.length < list.children.length) return undefined;
  const metadata = childAt(root, 'metadata');
  const names = [
    childAt(metadata, 'language_info', 'name'),
    childAt(metadata, 'kernelspec', 'language'),
    childAt(metadata, 'language_info', 'file_extension'),
    childAt(metadata, 'kernelspec', 'name'),
  ];
  const hasIds = Number(childAt(root, 'nbformat_minor')?.value) >= 5;
  return { root, list, cells, languageNames: names.map(textOf).filter(Boolean), hasIds };
}

function cellOf(node: DataNode, number: number): Cell | undefined {
  const sourceNode = childAt(node, 'source');
  if (!sourceNode || stringsOf(sourceNode).some(({ kind }) => kind !== 'string')) return undefined;
  return {
    from: node.from,
    to: node.to,
    number,
    id: textOf(childAt(node, 'id')) || undefined,
    type: textOf(childAt(node, 'cell_type')),
    node,
    sourceNode,
    code: textOf(sourceNode).replaceAll('\r\n', '\n'),
  };
}
