// Puts what one edit asks for into the draft, or says why it cannot be done.
import { isCollection, type DataNode } from '../../syntax/data/node.ts';
import { extendPath, pathOf } from '../../syntax/data/path.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import { carriedValue, originKey } from './carried.ts';
import type { DataDraft } from './draft.ts';
import { newMarkup, setMarkup } from './markup.ts';
import { nameOf, valueSpan } from './match.ts';
import { rawEntries, rawValue, unreadable, type Entries } from './raw.ts';
import { keysToCreate, type Place } from './resolve.ts';
import { asMarkup, freshValue, someShape, type Fresh } from './values.ts';

export type Notes = string[];

export const deletes = (step: Step): boolean =>
  step.delete === true || (step.newText === '' && !step.at && !step.carried);

const twice = (path: string): Refusal =>
  new Refusal('overlap', `Two edits give ${path} a value.`, {
    advice: 'Send one edit for it, or add "sequential".',
  });

export function intend(draft: DataDraft, place: Place, step: Step): Notes | Refusal {
  const { node, missing } = place;
  const unfit = step.value === undefined ? undefined : checkValue(draft, freshValue(step.value));
  if (unfit) return unfit;
  if (missing.length > 0) return create(draft, node, keysToCreate(place)!, step);
  if (place.inherited) {
    const made = create(draft, place.via!, [node.key!], step);
    return made instanceof Refusal
      ? made
      : [`It overrides ${pathOf(node)}, which is merged in and stays as it was.`];
  }
  if (deletes(step)) {
    if (!node.parent)
      return new Refusal('invalid-params', 'The top level cannot be deleted.', {
        advice: 'Name a key in it.',
      });
    draft.remove(node);
    return [];
  }
  if (step.rename !== undefined) return rename(draft, node, step.rename) ?? [];
  return (step.at ? insert(draft, node, step) : set(draft, node, step)) ?? [];
}

function checkValue({ tree: { format } }: DataDraft, shape: Fresh): Refusal | undefined {
  if ((format === 'toml' || format === 'xml') && someShape(shape, ({ kind }) => kind === 'null')) {
    return new Refusal('unencodable', `${format.toUpperCase()} has no null.`, {
      advice: 'Send another value, or "delete": true.',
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
  const { from, to } = valueSpan(tree, node);
  const present = tree.text.slice(from, to);
  if (
    newText === present ||
    (node.kind !== 'attribute' && from !== node.inner?.from && newText === `${present}\n`)
  )
    return undefined;
  if (tree.format === 'xml') return setMarkup(draft, node, step);
  const spread = tree.format === 'toml' && isCollection(node) && node.style !== 'flow';
  if (spread && newText !== undefined && !step.carried) {
    // A table's text is put in as it is, under its own header if it brings none.
    const headed = node.head === undefined || /^\s*(?:#.*\s+)*\[/.test(newText);
    const header = headed
      ? ''
      : `${tree.text.slice(node.start, tree.text.indexOf('\n', node.head) + 1 || undefined).trimEnd()}\n`;
    draft.replace(node, {
      kind: node.kind,
      children: [],
      opaque: true,
      raw: header + (node.parent ? newText.trim() : newText),
    });
    return undefined;
  }
  const shape = givenValue(draft, step, node);
  if (!shape) return unreadable(tree.format, 'one value');
  if (spread && shape.kind !== 'object' && node.key === undefined) return notTable(node.parent ?? node);
  draft.set(node, spread ? { ...shape, raw: shape.kind === 'object' ? undefined : shape.raw } : shape);
  return undefined;
}

function notTable(node: DataNode): Refusal {
  return new Refusal('unencodable', `${nameOf(node)} can hold only tables.`, {
    advice: 'Send an object as "value".',
  });
}

function givenValue({ tree }: DataDraft, step: Step, old?: DataNode): Fresh | undefined {
  if (step.newText === undefined) return freshValue(step.value);
  return step.carried ? carriedValue(tree, step) : rawValue(tree, step.newText, old);
}

function create(draft: DataDraft, node: DataNode, keys: readonly string[], step: Step): Notes | Refusal {
  const { format } = draft.tree;
  const path = keys.reduce<string>(extendPath, pathOf(node));
  const key = keys.at(-1);
  const appends = step.at !== undefined && format !== 'xml';
  const shapes =
    format === 'xml'
      ? newMarkup(key!, step)
      : [givenValue(draft, step)].flatMap((shape) =>
          shape ? { ...shape, key: appends ? undefined : key } : [],
        );
  if (shapes.length === 0 && step.newText !== undefined) return unreadable(format, 'one value');
  const holder = appends
    ? draft.make(node, keys, 'array')
    : draft.make(node, keys.slice(0, -1), format === 'xml' ? 'element' : 'object');
  if (!holder || (!appends && !draft.reserve(holder, key!))) return twice(path);
  draft.append(
    holder,
    shapes.map((shape) => remarked(draft, shape)),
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
  if (!parent || !(isCollection(parent) || parent.kind === 'element')) {
    return new Refusal(
      'not-found',
      `"at": "${at}" needs an array, and ${nameOf(node)} is ${inside ? `a${node.kind === 'alias' ? 'n' : ''} ${node.kind}` : 'in none'}.`,
      {
        advice: 'Leave "at" out to replace the value.',
      },
    );
  }
  const entries = entriesFor(draft, parent, node, step);
  if (entries instanceof Refusal) return entries;
  if (parent.style === 'tables' && entries.shapes.some(({ kind }) => kind !== 'object'))
    return notTable(parent);
  for (const { key, kind } of entries.shapes)
    if (key !== undefined && kind !== 'element' && !draft.reserve(parent, key))
      return twice(extendPath(pathOf(parent), key));
  const gap = { start: 0, end: parent.children.length, before: node.index, after: node.index + 1 }[at!];
  if (entries.verbatim !== undefined) {
    const { above = '', comment = '', carried } = draft.remarks.get(draft.owner) ?? {};
    draft.add(parent, { ...entries, gap, verbatim: above + entries.verbatim + (carried ? '' : comment) });
  } else for (const shape of entries.shapes) draft.add(parent, { gap, shapes: [remarked(draft, shape)] });
  return undefined;
}

/** A new entry, with the comments that it had where it came from. */
function remarked({ remarks, owner }: DataDraft, shape: Fresh): Fresh {
  const { above = '', comment, carried = true, lead, key, spelling } = remarks.get(owner) ?? {};
  const kept = { above, lead, spelling: key === shape.key ? spelling : undefined };
  if (shape.kind !== 'element') return { ...shape, ...kept, comment: carried ? shape.comment : comment };
  return shape.raw === undefined ? shape : { ...shape, raw: above + shape.raw + (comment ?? '') };
}

function entriesFor(draft: DataDraft, parent: DataNode, node: DataNode, step: Step): Entries | Refusal {
  const { tree } = draft;
  if (step.newText !== undefined) {
    const key = originKey(step);
    const whole =
      !step.carried || step.from?.symbol === undefined || tree.format === 'xml' || parent.style === 'tables';
    const entries = whole ? rawEntries(tree, step.newText, parent) : undefined;
    if (entries) return entries;
    if (!step.carried || tree.format === 'xml')
      return unreadable(tree.format, `entries for ${nameOf(parent)}`);
    const shape = givenValue(draft, step);
    if (shape && (parent.kind === 'array' || key !== undefined))
      return { shapes: [{ ...shape, key: parent.kind === 'array' ? undefined : key }] };
    return unreadable(tree.format, `an entry for ${nameOf(parent)}`);
  }
  const shape = freshValue(step.value);
  if (parent.kind === 'array') return { shapes: [shape] };
  if (node.kind === 'element' && node !== parent) return { shapes: asMarkup(shape, node.key!) };
  if (shape.kind === 'object')
    return { shapes: parent.kind === 'element' ? asMarkup(shape, parent.key!)[0]!.children : shape.children };
  return new Refusal('not-found', `"at": "${step.at}" needs an array, and ${nameOf(parent)} has keys.`, {
    advice: `To add a key, name it in "symbol", or send "value": {"key": …}.`,
  });
}
