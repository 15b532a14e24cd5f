// The JSON of a cell that is put into a notebook, in that notebook's layout.
import { createHash } from 'node:crypto';
import { parseJson } from '../../syntax/data/json.ts';
import type { DataNode } from '../../syntax/data/node.ts';
import { childAt, textOf } from '../../syntax/notebook/cells.ts';
import { bracketed, escaped, type Layout } from '../../syntax/notebook/spelling.ts';
import { splitLines } from '../../text/lines.ts';
import type { Step } from '../target.ts';

export interface Destination {
  readonly layout: Layout;
  /** That of the line on which a cell starts. */
  readonly indent: string;
  /** The ids in use, to which the new cell's is added. A notebook of a version with no ids has none. */
  readonly ids: Set<string> | undefined;
}

/** A number as it was written. JavaScript would make `1` of `1.0`, and round a long one. */
class NumberText {
  constructor(readonly text: string) {}
}

/** A cell that `from` carries comes as its JSON, with its metadata and outputs. */
export function newCell(step: Step, destination: Destination): string {
  const { newText = '', cellType = 'code' } = step;
  const { layout, indent, ids } = destination;
  if (step.from?.cell !== undefined) return carriedCell(newText, destination);
  const code = step.carried ? newText.replace(/\n$/, '') : newText;
  const isCode = cellType === 'code';
  const cell = {
    cell_type: cellType,
    execution_count: isCode ? null : undefined,
    id: ids && freshId(code, ids),
    metadata: {},
    outputs: isCode ? [] : undefined,
    source: layout.listsLines ? splitLines(code) : code,
  };
  return written(cell, indent, layout);
}

function carriedCell(json: string, { layout, indent, ids }: Destination): string {
  const cell = parseJson(json).roots[0]!;
  const id = textOf(childAt(cell, 'id')) || undefined;
  const keepsId = ids ? id !== undefined && !ids.has(id) : id === undefined;
  const isAlike = layout.unit === undefined ? !json.includes('\n') : json.endsWith(`\n${indent}}`);
  if (keepsId && id !== undefined) ids!.add(id);
  if (keepsId && isAlike) return json;
  const fields = fieldsOf(json, cell).set('id', keepsId ? id : ids && freshId(json, ids));
  return written(fields, indent, layout);
}

/** A map, since an object would put keys such as "2" first. */
function fieldsOf(json: string, { children }: DataNode): Map<string, unknown> {
  return new Map(children.map((child) => [child.key!, valueOf(json, child)]));
}

function valueOf(json: string, node: DataNode): unknown {
  if (node.kind === 'object') return fieldsOf(json, node);
  if (node.kind === 'array') return node.children.map((item) => valueOf(json, item));
  return node.kind === 'number' ? new NumberText(json.slice(node.from, node.to)) : node.value;
}

/** From the cell's text, so that a dry run shows the id that the edit will give. */
function freshId(text: string, ids: Set<string>): string {
  for (let salt = ids.size; ; salt++) {
    const id = createHash('sha256').update(`${salt} ${text}`).digest('hex').slice(0, 8);
    if (ids.has(id)) continue;
    ids.add(id);
    return id;
  }
}

function written(value: unknown, indent: string, layout: Layout): string {
  if (typeof value === 'string') return `"${escaped(value, layout)}"`;
  if (value instanceof NumberText) return value.text;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = (item: unknown): string => written(item, indent + (layout.unit ?? ''), layout);
  if (Array.isArray(value)) return bracketed('[]', value.map(inner), indent, layout);
  const all: [string, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  const entries = all.filter(([, item]) => item !== undefined);
  const members = entries.map(([key, item]) => `${inner(key)}:${layout.space}${inner(item)}`);
  return bracketed('{}', members, indent, layout);
}
