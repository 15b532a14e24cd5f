// Adds and removes whole documents of a YAML stream, each with its `---` line.
import { field, say } from '../../protocol/message.ts';
import type { DataNode } from '../../syntax/data/node.ts';
import { parseData, type DataTree } from '../../syntax/data/tree.ts';
import { insertion } from '../../text/changes.ts';
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import type { DataDraft } from './draft.ts';
import { aboveComments, dedent } from './layout.ts';
import { toNewValue, trimLines } from './snippet.ts';
import { newValue } from './values.ts';
import type { Splice, Writer } from './writer.ts';

const MARKER = /^---(?=\s|$)/gm;

export function removeDocument(draft: DataDraft, root: DataNode): Refusal | undefined {
  draft.removedDocuments.set(root, draft.owner);
  if (draft.removedDocuments.size < draft.tree.roots.length + draft.addedDocuments.length) return undefined;
  return new Refusal(
    'invalid-params',
    'The top level cannot be deleted: the file would have no document left.',
    {
      advice: 'Name a key in it, or delete the file.',
    },
  );
}

export function addDocuments(
  draft: DataDraft,
  beside: DataNode,
  { newText, value, at }: Step,
): Refusal | undefined {
  const place = { owner: draft.owner, beside, after: at === 'after' };
  if (newText === undefined) {
    draft.addedDocuments.push({ ...place, shapes: [newValue(value)] });
    return undefined;
  }
  const verbatim = dedent(trimLines(newText)).replace(/^---[ \t]*\n|\n---$/g, '');
  const { roots, problems } = parseData(draft.tree.format, `${verbatim}\n`);
  if (problems.length > 0 || !roots[0] || roots[0].from === roots[0].to)
    return new Refusal(
      'syntax-error',
      say`${field('newText')} is not a document: ${problems[0]?.message ?? 'it is empty'}.`,
      {
        advice: say`Send it as ${field('value')}, which is quoted and laid out for you.`,
      },
    );
  const shapes = roots.map((root) => toNewValue(root, () => undefined));
  draft.addedDocuments.push({ ...place, shapes, verbatim });
  return undefined;
}

/** `text` is the tree's own, with a final newline. */
export function writeDocuments(
  draft: DataDraft,
  text: string,
  writer: Writer,
): (Splice & { owner: number })[] {
  const { tree, addedDocuments, removedDocuments } = draft;
  if (addedDocuments.length + removedDocuments.size === 0) return [];
  const added = addedDocuments.map(({ owner, beside, after, shapes, verbatim }) => {
    const body = verbatim ?? writer.spellDocument!(shapes[0]!);
    const { from, to, marked } = linesOf(tree, text, beside);
    const insert = after || marked ? `---\n${body}\n` : `${body}\n---\n`;
    return { ...insertion(after ? to : from, insert), owner, late: true };
  });
  // Where the stream opens with no marker, the first document that stays needs none either.
  let opens = !linesOf(tree, text, tree.roots[0]!).marked;
  const removed = tree.roots.flatMap((root) => {
    const owner = removedDocuments.get(root);
    if (owner === undefined) {
      opens = false;
      return [];
    }
    const { from, to } = linesOf(tree, text, root);
    opens &&= added.every((splice) => splice.from > to);
    const marker = opens && text.startsWith('---\n', to) ? '---\n'.length : 0;
    return { from, to: to + marker, insert: '', owner };
  });
  return [...added, ...removed];
}

/** A document's lines, from its marker to the next. The comments on top of that one belong to the next document. */
function linesOf({ roots }: DataTree, text: string, root: DataNode): Span & { marked: boolean } {
  const previous = roots[roots.indexOf(root) - 1];
  const top = previous ? lineEnd(text, previous.to) + 1 : 0;
  const own = [...text.slice(top, root.from).matchAll(MARKER)].at(-1);
  const end = lineEnd(text, root.to) + 1;
  const next = text.slice(end).search(MARKER);
  return {
    from: own ? top + own.index : lineStart(text, root.from),
    to: next < 0 ? text.length : Math.max(end, aboveComments(text, end + next, '#')),
    marked: own !== undefined,
  };
}
