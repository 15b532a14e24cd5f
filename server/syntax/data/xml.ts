import { parseXml as parse, XmlElement, XmlError, XmlText } from '@rgrove/parse-xml';
import { addNode, type DataNode, type Parsed } from './node.ts';

export function parseXml(text: string): Parsed {
  if (text.trim() === '') return { roots: [], problems: [] };
  try {
    // Entities that a DOCTYPE may declare are left as they are written, and never expanded.
    const options = { includeOffsets: true, ignoreUndefinedEntities: text.includes('<!DOCTYPE') };
    return { roots: [readElement(text, parse(maskSubset(text), options).root!, undefined)], problems: [] };
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    const from = offsetOfCharacter(text, error.pos);
    const message = error.message.replace(/ \(line \d+, column \d+\)[^]*/, '');
    const problem = { from, to: Math.min(from + 1, text.length), message };
    return { roots: [], problems: [problem], fault: problem };
  }
}

/** Masks what the parser would misread: a quoted `]>` in a DOCTYPE's internal subset, and lone surrogates. */
function maskSubset(text: string): string {
  const formed = text.toWellFormed();
  const open = /<!DOCTYPE[^[>]{0,2000}\[/.exec(formed);
  if (!open || /<[^?!]/.test(formed.slice(0, open.index))) return formed;
  const from = open.index + open[0].length;
  const piece = /<!--[^]*?-->|<\?[^]*?\?>|"[^"]*"|'[^']*'|[^\]"'<]+|<(?!!--|\?)/y;
  let to = (piece.lastIndex = from);
  while (piece.test(formed)) to = piece.lastIndex;
  return formed.slice(0, from) + formed.slice(from, to).replaceAll(']', ' ') + formed.slice(to);
}

function offsetOfCharacter(text: string, characters: number): number {
  let offset = 0;
  for (let i = 0; i < characters && offset < text.length; i++)
    offset += text.codePointAt(offset)! > 0xffff ? 2 : 1;
  return offset;
}

const ATTRIBUTE = /(\s+)([^\s=/>]+)\s*=\s*("[^"]*"|'[^']*')/y;

function readElement(text: string, element: XmlElement, parent: DataNode | undefined): DataNode {
  const { name, start, end } = element;
  const node = addNode(parent, 'element', 'plain', start, end);
  node.key = name;
  node.names = [{ from: start + 1, to: start + 1 + name.length }];
  node.head = ATTRIBUTE.lastIndex = start + 1 + name.length;
  for (let hit = ATTRIBUTE.exec(text); hit; hit = ATTRIBUTE.exec(text)) {
    node.head = ATTRIBUTE.lastIndex;
    const attribute = addNode(node, 'attribute', 'plain', node.head - hit[3]!.length, node.head);
    attribute.key = `@${hit[2]}`;
    attribute.value = element.attributes[hit[2]!] ?? '';
    attribute.start = hit.index + hit[1]!.length;
    attribute.names = [{ from: attribute.start, to: attribute.start + hit[2]!.length }];
  }
  const opened = text.indexOf('>', node.head) + 1;
  if (opened < end) {
    node.inner = { from: opened, to: text.lastIndexOf('</', end - 1) };
    node.names.push({ from: node.inner.to + 2, to: node.inner.to + 2 + name.length });
  }
  let own = '';
  for (const child of element.children) {
    if (child instanceof XmlElement) readElement(text, child, node);
    else if (child instanceof XmlText) own += child.text;
  }
  node.value = own;
  return node;
}
