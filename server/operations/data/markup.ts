// What `value` and `newText` mean for an XML element or attribute.
import { field, say } from '../../protocol/message.ts';
import type { DataNode } from '../../syntax/data/node.ts';
import { pathOf } from '../../syntax/data/path.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import type { DataDraft } from './draft.ts';
import { hasElements, nameOf } from './match.ts';
import { toMargin } from './snippet.ts';
import { asMarkup, newValue, type NewValue } from './values.ts';
import { isLaidOut } from './xml-writer.ts';

const START_TAG = /^<([^\s/>!?]+)((?:\s+[^\s=/>]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*)(\/?)>/;

const opaque = (kind: NewValue['kind'], raw: string, key?: string): NewValue => ({
  key,
  kind,
  raw,
  opaque: true,
  children: [],
});

/** Source text as the element or attribute `key`. An element that `from` carried takes that name. */
function named(key: string, { newText = '', carried }: Step): NewValue {
  const markup = rawMarkup(newText);
  const tag = START_TAG.exec(markup);
  const isAttribute = key.startsWith('@');
  if (!tag || !(carried || tag[1] === key))
    return isAttribute
      ? opaque('attribute', newText, key)
      : opaque('element', `<${key}>${newText}</${key}>`, key);
  const [startTag, name, attributes, selfClosing] = tag;
  const content = selfClosing ? '' : markup.slice(startTag.length, markup.lastIndexOf('</'));
  if (isAttribute) return opaque('attribute', content, key);
  if (name === key) return opaque('element', markup, key);
  const renamed = selfClosing ? `<${key}${attributes}/>` : `<${key}${attributes}>${content}</${key}>`;
  return opaque('element', renamed, key);
}

/** Markup moved to the margin, unless that would change its text. */
export function rawMarkup(newText: string): string {
  return isLaidOut(newText.trim()) ? toMargin(newText) : newText.trim();
}

export function newMarkup(key: string, step: Step): NewValue[] {
  return step.newText === undefined ? asMarkup(newValue(step.value), key) : [named(key, step)];
}

export function setMarkup(draft: DataDraft, node: DataNode, step: Step): Refusal | undefined {
  const { value, newText } = step;
  if (newText !== undefined) {
    draft.replace(node, replacementOf(node, newText, step));
    return undefined;
  }
  const structured = typeof value === 'object';
  if (Array.isArray(value) || (structured && node.kind === 'attribute'))
    return new Refusal('unencodable', `${nameOf(node)} cannot hold that value.`, {
      advice: say`Send text as ${field('value')}.`,
    });
  if (!structured && hasElements(node)) {
    return new Refusal('not-found', `${nameOf(node)} holds elements, and no text to set.`, {
      advice: `Name one, such as ${pathOf(node.children.at(-1)!)}.`,
    });
  }
  const kind = node.kind === 'attribute' ? 'attribute' : 'string';
  if (structured) draft.replace(node, asMarkup(newValue(value), node.key!)[0]!);
  else if (String(value) !== node.value) draft.replace(node, { kind, value: String(value), children: [] });
  return undefined;
}

/** `newText` replaces what `read` gives: the content of an element with only text, or else all of it. */
function replacementOf(node: DataNode, newText: string, step: Step): NewValue {
  const name = START_TAG.exec(newText.trimStart())?.[1];
  if (node.kind === 'attribute' || (name !== undefined && (step.carried || name === node.key)))
    return named(node.key!, step);
  if (name === undefined || (node.inner && !hasElements(node))) return opaque('string', newText);
  // Markup that starts like one of its children is meant as its content.
  if (!node.children.some(({ key }) => key === name)) return opaque('element', rawMarkup(newText), name);
  return { ...opaque('string', rawMarkup(newText)), children: [opaque('element', '')] };
}
