import { parse, tokenize, type ValueNode } from '@humanwhocodes/momoa';
import { addNode, exactNumber, kindOfScalar, type DataNode, type Parsed, type Scalar } from './node.ts';

const OPTIONS = { mode: 'json5' } as const;

export function parseJson5(text: string): Parsed {
  try {
    return { roots: [read(text, parse(text, OPTIONS).body, undefined)], problems: [] };
  } catch (error) {
    const { offset, message } = error as Error & { offset?: number };
    if (offset === undefined) throw error;
    if (holdsNoValue(text))
      return { roots: [addNode(undefined, 'object', 'block', text.length, text.length)], problems: [] };
    const from = Math.max(0, Math.min(offset, text.length));
    const problem = {
      from,
      to: Math.min(from + 1, text.length),
      message: message.replace(/\.? \(\d+:\d+\)$/, ''),
    };
    return { roots: [], problems: [problem], fault: problem };
  }
}

function holdsNoValue(text: string): boolean {
  try {
    return tokenize(text, OPTIONS).every(({ type }) => type.endsWith('Comment'));
  } catch {
    return false;
  }
}

function read(text: string, value: ValueNode, parent: DataNode | undefined): DataNode {
  const from = value.loc.start.offset;
  const to = value.loc.end.offset;
  if ('elements' in value) {
    const node = addNode(parent, 'array', 'flow', from, to);
    for (const element of value.elements) read(text, element.value, node);
    return node;
  }
  if ('members' in value) {
    const node = addNode(parent, 'object', 'flow', from, to);
    for (const { name, value: member } of value.members) {
      const child = read(text, member, node);
      child.key = 'name' in name ? name.name : name.value;
      child.start = name.loc.start.offset;
      child.names = [{ from: child.start, to: name.loc.end.offset }];
    }
    return node;
  }
  const written = text.slice(from, to);
  // Only null, NaN and Infinity come with no value.
  const unvalued = written === 'null' ? null : Number(written);
  const scalar: Scalar = 'value' in value ? value.value : unvalued;
  const node = addNode(parent, kindOfScalar(scalar), 'plain', from, to);
  node.value = typeof scalar === 'number' ? exactNumber(scalar, written) : scalar;
  return node;
}
