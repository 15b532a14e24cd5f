// Puts what one edit asks for into the draft, or says why it cannot be done.
import { field, say, type Message } from '../../protocol/message.ts';
import { isCollection, type DataFormat, type DataNode } from '../../syntax/data/node.ts';
import { extendPath, pathOf } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import { carriedValue, originKey } from './carried.ts';
import type { DataDraft, Entries } from './draft.ts';
import { formatRules } from './formats.ts';
import { newMarkup, setMarkup } from './markup.ts';
import { nameOf, valueSpan } from './match.ts';
import { keysToCreate } from './new-keys.ts';
import type { Resolution } from './resolve.ts';
import { addDocuments, removeDocument } from './stream.ts';
import { asMarkup, asText, newValue, someShape, type NewValue } from './values.ts';

export type Notes = Message[];

export const deletes = (step: Step): boolean =>
  step.delete === true || (step.newText === '' && !step.at && !step.carried);

const twice = (path: string): Refusal =>
  new Refusal('overlap', `Two edits give ${path} a value.`, {
    advice: say`Send one edit for it, or add ${field('sequential')}.`,
  });

function unreadable(format: DataFormat, what: string): Refusal {
  return new Refusal('syntax-error', say`${field('newText')} is not ${what} in ${format.toUpperCase()}.`, {
    advice: say`Send it as ${field('value')}, which is quoted and laid out for you.`,
  });
}

export function draftStep(draft: DataDraft, resolution: Resolution, given: Step): Notes | Refusal {
  const { node, missing } = resolution;
  const step = formatRules[draft.tree.format].textDepth
    ? { ...given, value: asText(given.value) as Step['value'] }
    : given;
  const unfit = step.value === undefined ? undefined : checkValue(draft, newValue(step.value));
  if (unfit) return unfit;
  if (missing.length > 0) return create(draft, node, keysToCreate(draft.tree, resolution)!, step);
  if (resolution.inherited) {
    const made = create(draft, resolution.via!, [node.key!], step);
    return made instanceof Refusal
      ? made
      : [`It overrides ${pathOf(node)}, which is merged in and stays as it was.`];
  }
  if (deletes(step)) {
    if (!node.parent) return removeDocument(draft, node) ?? [];
    draft.remove(node);
    return [];
  }
  if (step.rename !== undefined) return rename(draft, node, step.rename) ?? [];
  return (step.at ? insert(draft, node, step) : set(draft, node, step)) ?? [];
}

function checkValue({ tree: { format } }: DataDraft, shape: NewValue): Refusal | undefined {
  if (!formatRules[format].hasNull && someShape(shape, ({ kind }) => kind === 'null')) {
    return new Refusal('unencodable', `${format.toUpperCase()} has no null.`, {
      advice: say`Send another value, or ${field('delete', true)}.`,
    });
  }
  return undefined;
}

function rename(draft: DataDraft, node: DataNode, given: string): Refusal | undefined {
  if (node.key === undefined) return new Refusal('invalid-params', `${nameOf(node)} has no key to rename.`);
  const name = node.kind === 'attribute' && !given.startsWith('@') ? `@${given}` : given;
  if (name === node.key) return undefined;
  draft.rename(node, name);
  const { parent } = node;
  return node.kind === 'element' || draft.reserve(parent!, name)
    ? undefined
    : twice(extendPath(pathOf(parent!), name));
}

function set(draft: DataDraft, node: DataNode, step: Step): Refusal | undefined {
  const { tree } = draft;
  const { newText } = step;
  if (isPresentText(tree, node, newText)) return undefined;
  if (node.kind === 'element' || node.kind === 'attribute') return setMarkup(draft, node, step);
  const rules = formatRules[tree.format];
  const spread = rules.isSpread?.(node);
  if (spread && rules.readSpread && newText !== undefined && !step.carried) {
    draft.replace(node, rules.readSpread(tree, newText, node));
    return undefined;
  }
  const shape = givenValue(draft, step, node);
  if (!shape) return unreadable(tree.format, 'one value');
  if (spread && shape.kind !== 'object' && node.key === undefined) return notTable(node.parent ?? node);
  // Without its source text, an object is set key by key, so the table keeps its form.
  draft.set(node, spread && shape.kind === 'object' ? { ...shape, raw: undefined } : shape);
  return undefined;
}

/** Whether `newText` is what the node holds. A final newline counts only in XML text, where it is content. */
function isPresentText(tree: DataTree, node: DataNode, newText: string | undefined): boolean {
  const { from, to } = valueSpan(tree, node);
  const present = tree.text.slice(from, to);
  const isXmlText = node.kind === 'attribute' || from === node.inner?.from;
  return newText === present || (!isXmlText && newText === `${present}\n`);
}

function notTable(node: DataNode): Refusal {
  return new Refusal('unencodable', `${nameOf(node)} can hold only tables.`, {
    advice: say`Send an object as ${field('value')}.`,
  });
}

function givenValue({ tree }: DataDraft, step: Step, old?: DataNode): NewValue | undefined {
  if (step.newText === undefined) return newValue(step.value);
  return step.carried
    ? carriedValue(tree, step)
    : formatRules[tree.format].readValue(tree, step.newText, old);
}

/** The step's value under a key, or as an item. The list is empty when its text does not parse. */
function givenEntry(draft: DataDraft, step: Step, key: string | undefined): NewValue[] {
  const shape = givenValue(draft, step);
  return shape ? [{ ...shape, key }] : [];
}

function create(draft: DataDraft, node: DataNode, keys: readonly string[], step: Step): Notes | Refusal {
  const { format } = draft.tree;
  const path = keys.reduce<string>(extendPath, pathOf(node));
  const key = keys.at(-1);
  const isMarkup = node.kind === 'element';
  const appends = step.at !== undefined && !isMarkup;
  const parentKind = isMarkup ? 'element' : 'object';
  const shapes = isMarkup ? newMarkup(key!, step) : givenEntry(draft, step, appends ? undefined : key);
  if (shapes.length === 0 && step.newText !== undefined) return unreadable(format, 'one value');
  const container = appends
    ? draft.make(node, keys, 'array')
    : draft.make(node, keys.slice(0, -1), parentKind);
  if (!container || (!appends && !draft.reserve(container, key!))) return twice(path);
  draft.append(
    container,
    shapes.map((shape) => withMovedComments(draft, shape)),
  );
  return [`Created ${path}.`];
}

function insert(draft: DataDraft, node: DataNode, step: Step): Refusal | undefined {
  const { at } = step;
  const inside = at === 'start' || at === 'end';
  if (inside && node.kind === 'null') {
    const made = create(draft, node, [], step);
    return made instanceof Refusal ? made : undefined;
  }
  const parent = inside ? node : node.parent;
  if (!parent && holdsStream(draft.tree)) return addDocuments(draft, node, step);
  if (!parent || !(isCollection(parent) || parent.kind === 'element')) return needsArray(node, step, inside);
  const entries = entriesFor(draft, parent, node, step);
  if (entries instanceof Refusal) return entries;
  if (parent.style === 'tables' && entries.shapes.some(({ kind }) => kind !== 'object'))
    return notTable(parent);
  for (const { key, kind } of entries.shapes)
    if (key !== undefined && kind !== 'element' && !draft.reserve(parent, key))
      return twice(extendPath(pathOf(parent), key));
  const beforeIndex = { start: 0, end: parent.children.length, before: node.index, after: node.index + 1 }[
    at!
  ];
  addEntries(draft, parent, beforeIndex, entries);
  return undefined;
}

function holdsStream({ format, fenced }: DataTree): boolean {
  return formatRules[format].hasStreams === true && !fenced;
}

function needsArray(node: DataNode, { at }: Step, inside: boolean): Refusal {
  const article = node.kind === 'alias' ? 'an' : 'a';
  const what = inside ? `${article} ${node.kind}` : 'in none';
  return new Refusal('not-found', say`${field('at', at)} needs an array, and ${nameOf(node)} is ${what}.`, {
    advice: say`Leave ${field('at')} out to replace the value.`,
  });
}

function addEntries(draft: DataDraft, parent: DataNode, beforeIndex: number, entries: Entries): void {
  if (entries.verbatim === undefined) {
    for (const shape of entries.shapes)
      draft.add(parent, { beforeIndex, shapes: [withMovedComments(draft, shape)] });
    return;
  }
  const { above = '', comment = '', carried } = draft.movedComments.get(draft.owner) ?? {};
  const verbatim = above + entries.verbatim + (carried ? '' : comment);
  draft.add(parent, { ...entries, beforeIndex, verbatim });
}

/** A new entry, with the comments that it had where it came from. */
function withMovedComments({ movedComments, owner }: DataDraft, shape: NewValue): NewValue {
  const { above = '', comment, carried = true, lead, key, spelling } = movedComments.get(owner) ?? {};
  const kept = { above, lead, spelling: key === shape.key ? spelling : undefined };
  if (shape.kind !== 'element') return { ...shape, ...kept, comment: carried ? shape.comment : comment };
  return shape.raw === undefined ? shape : { ...shape, raw: above + shape.raw + (comment ?? '') };
}

function entriesFor(draft: DataDraft, parent: DataNode, node: DataNode, step: Step): Entries | Refusal {
  if (step.newText !== undefined) return entriesFromText(draft, parent, step, step.newText);
  const shape = newValue(step.value);
  if (parent.kind === 'array') return { shapes: [shape] };
  if (node.kind === 'element' && node !== parent) return { shapes: asMarkup(shape, node.key!) };
  if (shape.kind === 'object')
    return { shapes: parent.kind === 'element' ? asMarkup(shape, parent.key!)[0]!.children : shape.children };
  return new Refusal(
    'not-found',
    say`${field('at', step.at)} needs an array, and ${nameOf(parent)} has keys.`,
    {
      advice: say`To add a key, name it in ${field('symbol')}, or send ${field('value')}: {"key": …}.`,
    },
  );
}

function entriesFromText(draft: DataDraft, parent: DataNode, step: Step, newText: string): Entries | Refusal {
  const { tree } = draft;
  const carriesValue = step.carried && parent.kind !== 'element';
  // Text taken from a key path is a bare value, unless it is an element or a `[[table]]`, which name themselves.
  const lacksKey = carriesValue && step.from?.symbol !== undefined && parent.style !== 'tables';
  const entries = lacksKey ? undefined : readEntriesOrItem(tree, newText, parent);
  if (entries) return entries;
  if (!carriesValue) return unreadable(tree.format, `entries for ${nameOf(parent)}`);
  const key = parent.kind === 'array' ? undefined : originKey(step);
  const shapes = givenEntry(draft, step, key);
  if (shapes.length > 0 && (parent.kind === 'array' || key !== undefined)) return { shapes };
  return unreadable(tree.format, `an entry for ${nameOf(parent)}`);
}

function readEntriesOrItem(tree: DataTree, newText: string, parent: DataNode): Entries | undefined {
  const rules = formatRules[tree.format];
  const entries = rules.readEntries(tree, newText, parent);
  if (entries || parent.kind !== 'array') return entries;
  const item = rules.readValue(tree, newText);
  return item && { shapes: [{ ...item, key: undefined }] };
}
