// What `value` and `newText` mean for an XML element or attribute.
import type { DataNode } from '../../syntax/data/node.ts';
import { pathOf } from '../../syntax/data/path.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import type { DataDraft } from './draft.ts';
import { hasElements, nameOf } from './match.ts';
import { rawMarkup } from './raw.ts';
import { asMarkup, freshValue, type Fresh } from './values.ts';

const START_TAG = /^<([^\s/>!?]+)((?:\s+[^\s=/>]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*)(\/?)>/;

const unread = (kind: Fresh['kind'], raw: string, key?: string): Fresh => ({
  key,
  kind,
  raw,
  opaque: true,
  children: [],
});

/** Source text as the element or attribute `key`. An element that `from` carried takes that name. */
function named(key: string, { newText = '', carried }: Step): Fresh {
  const markup = rawMarkup(newText);
  const tag = START_TAG.exec(markup);
  const whole = tag && (carried || tag[1] === key);
  const content = !whole ? newText : tag[3] ? '' : markup.slice(tag[0].length, markup.lastIndexOf('</'));
  if (key.startsWith('@')) return unread('attribute', content, key);
  if (tag?.[1] === key) return unread('element', markup, key);
  const attributes = whole ? tag[2] : '';
  return unread(
    'element',
    whole && tag[3] ? `<${key}${attributes}/>` : `<${key}${attributes}>${content}</${key}>`,
    key,
  );
}

export function newMarkup(key: string, step: Step): Fresh[] {
  return step.newText === undefined ? asMarkup(freshValue(step.value), key) : [named(key, step)];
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
      advice: 'Send text as "value".',
    });
  if (!structured && hasElements(node)) {
    return new Refusal('not-found', `${nameOf(node)} holds elements, and no text to set.`, {
      advice: `Name one, such as ${pathOf(node.children.at(-1)!)}.`,
    });
  }
  const kind = node.kind === 'attribute' ? 'attribute' : 'string';
  if (structured) draft.replace(node, asMarkup(freshValue(value), node.key!)[0]!);
  else if (String(value) !== node.value) draft.replace(node, { kind, value: String(value), children: [] });
  return undefined;
}

/** `newText` replaces what `read` gives: the content of an element with only text, or else all of it. */
function replacementOf(node: DataNode, newText: string, step: Step): Fresh {
  const name = START_TAG.exec(newText.trimStart())?.[1];
  if (node.kind === 'attribute' || (name !== undefined && (step.carried || name === node.key)))
    return named(node.key!, step);
  if (name === undefined || (node.inner && !hasElements(node))) return unread('string', newText);
  // Markup that starts like one of its children is meant as its content.
  if (!node.children.some(({ key }) => key === name)) return unread('element', rawMarkup(newText), name);
  return { ...unread('string', rawMarkup(newText)), children: [unread('element', '')] };
}
