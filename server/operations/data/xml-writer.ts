// Writes XML the way the file does.
import { descendants, type DataNode } from '../../syntax/data/node.ts';
import { insertion, replacement, type Change } from '../../text/changes.ts';
import { blanksAfter, blanksBefore, opensLine } from '../../text/indent.ts';
import { arrange, type Addition, type DataDraft, type EntryChanges } from './draft.ts';
import { hasElements } from './match.ts';
import { hang, lineIndent } from './layout.ts';
import type { NewValue } from './values.ts';
import type { Writer } from './writer.ts';

const ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
};
const escape = (character: string): string => ESCAPES[character] ?? `&#${character.charCodeAt(0)};`;
const spellText = (value: unknown): string => String(value).replace(/[&<>\r]/g, escape);

function spellAttributeValue({ value, raw }: NewValue, quote: string): string {
  return (
    quote +
    (raw?.replaceAll(quote, escape) ??
      String(value).replace(new RegExp(`[&<>\t\n\r${quote}]`, 'g'), escape)) +
    quote
  );
}

const isAttribute = ({ kind }: { kind: string }): boolean => kind === 'attribute';

export class XmlWriter implements Writer {
  private readonly quote: string;
  private readonly selfClose: string;

  constructor(
    private readonly draft: DataDraft,
    private readonly text: string,
    private readonly unit: string,
  ) {
    const attribute = descendants(draft.tree.roots).find(isAttribute);
    this.quote = attribute ? text[attribute.from]! : '"';
    this.selfClose = text.includes('/>') && !text.includes(' />') ? '/>' : ' />';
  }

  spellKey(name: string): string {
    return name.replace(/^@/, '');
  }

  replace(node: DataNode, shape: NewValue): Change[] {
    const { text } = this;
    if (isAttribute(node)) return [replacement(node, spellAttributeValue(shape, text[node.from]!))];
    if (shape.kind === 'element')
      return [replacement(node, this.spellElement({ ...shape, key: node.key }, this.indentOf(node)))];
    // Anything else is the element's content.
    const old = node.inner ? text.slice(node.inner.from, node.inner.to) : '';
    const value = String(shape.value);
    const cdata = /^\s*<!\[CDATA\[/.test(old) && !value.includes('\r');
    const content =
      shape.raw ?? (cdata ? `<![CDATA[${value.replaceAll(']]>', ']]]]><![CDATA[>')}]]>` : spellText(value));
    if (!node.inner) return content === '' ? [] : [this.open(node, content)];
    const indent = hasElements(shape) ? this.indentOf(node) : undefined;
    if (indent !== undefined) {
      const deeper = indent + this.unit;
      return [replacement(node.inner, `\n${deeper}${this.spellElement(shape, deeper)}\n${indent}`)];
    }
    if (shape.raw !== undefined) return [replacement(node.inner, content)];
    const comments = [...old.matchAll(/<!\[CDATA\[[^]*?\]\]>|<!--[^]*?-->|<\?[^]*?\?>/g)].filter(
      ([piece]) => piece[2] !== '[',
    );
    const before = comments.filter(({ index }) => index < old.search(/(?:^|>)\s*[^\s<]|<!\[/));
    const after = comments.slice(before.length);
    return [replacement(node.inner, before.join('') + content + after.join(''))];
  }

  changeEntries(parent: DataNode, entryChanges: EntryChanges): Change[] {
    const changes = [...entryChanges.removed].map((node) => this.removal(node));
    const first = parent.children.find((child) => !isAttribute(child));
    const opening: Addition[] = [];
    let element: DataNode | undefined;
    for (const entry of arrange(parent.children, entryChanges)) {
      if (!('beforeIndex' in entry)) element = isAttribute(entry) ? element : entry;
      else if (entry.shapes.some(isAttribute)) changes.push(this.addAttributes(parent, entry.shapes));
      else if (element) changes.push(this.after(element, entry));
      else opening.push(entry);
    }
    if (opening.length === 0) return changes;
    if (!first) return [...changes, this.fill(parent, opening)];
    const indent = this.indentOf(first);
    const lead = indent === undefined ? '' : `\n${indent}`;
    const spelt = opening.map((addition) => lead + this.spell(addition, indent)).join('');
    return [...changes, insertion(indent === undefined ? first.start : parent.inner!.from, spelt)];
  }

  private addAttributes(parent: DataNode, shapes: readonly NewValue[]): Change {
    const last = parent.children.findLast(isAttribute);
    const indent = last && this.indentOf(last);
    const quote = last ? this.text[last.from]! : this.quote;
    const lead = indent === undefined ? ' ' : `\n${indent}`;
    return insertion(parent.head!, shapes.map((shape) => lead + this.spellAttribute(shape, quote)).join(''));
  }

  private after(element: DataNode, addition: Addition): Change {
    const indent = this.indentOf(element);
    const end = this.endOfLine(element);
    const spelt = this.spell(addition, indent);
    return indent === undefined
      ? insertion(element.to, spelt)
      : insertion(end ?? element.to, `\n${indent}${spelt}`);
  }

  /** Gives an element its first child elements. */
  private fill(parent: DataNode, added: readonly Addition[]): Change {
    const outer = String(parent.value).trim() === '' ? this.indentOf(parent) : undefined;
    const indent = outer === undefined ? undefined : outer + this.unit;
    const lead = indent === undefined ? '' : `\n${indent}`;
    const content =
      added.map((addition) => lead + this.spell(addition, indent)).join('') + (lead && `\n${outer}`);
    if (!parent.inner) return this.open(parent, content);
    const { from, to } = parent.inner;
    return replacement({ from: lead ? from + this.text.slice(from, to).trimEnd().length : to, to }, content);
  }

  /** Turns `<a />` into `<a>…</a>`. */
  private open(node: DataNode, content: string): Change {
    return replacement(
      { from: node.head!, to: node.to },
      `>${content}</${this.draft.renamed.get(node)?.name ?? node.key}>`,
    );
  }

  private removal(node: DataNode): Change {
    const { text } = this;
    let from = blanksBefore(text, node.start);
    if (isAttribute(node)) {
      while (/\s/.test(text[from - 1]!)) from--;
      return replacement({ from, to: node.to });
    }
    const end = this.endOfLine(node);
    const lined = end !== undefined && opensLine(text, node.start);
    return replacement(lined ? { from: from - 1, to: end } : node);
  }

  /** The end of a node's last line, if nothing but a comment follows it there. */
  private endOfLine({ to }: DataNode): number | undefined {
    const { text } = this;
    let end = blanksAfter(text, to);
    if (text.startsWith('<!--', end)) end = blanksAfter(text, text.indexOf('-->', end) + 3);
    return text[end] === '\n' ? end : undefined;
  }

  /** A node's indent, if it opens its line. */
  private indentOf({ start }: DataNode): string | undefined {
    return opensLine(this.text, start) ? lineIndent(this.text, start) : undefined;
  }

  private spell({ shapes, verbatim }: Addition, indent: string | undefined): string {
    if (verbatim !== undefined)
      return this.spellElement({ kind: 'element', raw: verbatim, children: [] }, indent);
    return shapes
      .map((shape) => this.spellElement(shape, indent))
      .join(indent === undefined ? '' : `\n${indent}`);
  }

  private spellAttribute(shape: NewValue, quote: string): string {
    return `${this.spellKey(shape.key!)}=${spellAttributeValue(shape, quote)}`;
  }

  private spellElement(shape: NewValue, indent: string | undefined): string {
    const { key, value, raw, children } = shape;
    if (raw !== undefined) return indent === undefined || !isLaidOut(raw) ? raw : hang(raw, indent);
    const attributes = children
      .filter(isAttribute)
      .map((child) => ` ${this.spellAttribute(child, this.quote)}`);
    const tag = `<${key}${attributes.join('')}`;
    if (!hasElements(shape))
      return value === '' ? tag + this.selfClose : `${tag}>${spellText(value)}</${key}>`;
    const deeper = indent === undefined || value !== '' ? undefined : indent + this.unit;
    const lead = deeper === undefined ? '' : `\n${deeper}`;
    const elements = children
      .filter((child) => !isAttribute(child))
      .map((child) => lead + this.spellElement(child, deeper));
    return `${tag}>${spellText(value)}${elements.join('')}${lead && `\n${indent}`}</${key}>`;
  }
}

/** Whether markup's line breaks are all layout, and none is in its text. Only then may it be re-indented. */
export function isLaidOut(markup: string): boolean {
  const texts = markup.replace(/<!--[^]*?-->/g, '').split(/<(?!!\[)[^<>]*>/);
  return !texts.some((text) => text.includes('\n') && (text.trim() !== '' || markup.includes('<![CDATA[')));
}
