// What goes along when a key moves within its file, besides its value: its comments and its spelling.
import { formatSyntax } from '../../syntax/data/formats.ts';
import type { DataNode } from '../../syntax/data/node.ts';
import { nodeAround } from '../../syntax/data/structure.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { insertion, type Change } from '../../text/changes.ts';
import { blanksAfter, opensLine } from '../../text/indent.ts';
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import type { Selection } from '../target.ts';
import type { KeyMatch } from './match.ts';
import { dedent, lineIndent } from './layout.ts';

export interface MovedComments {
  /** The comment lines right on top of an entry, at the margin, each with its newline. */
  readonly above: string;
  /** Where those lines stand. */
  readonly lines: Span;
  /** An element is removed with the newline before it, and a key with the one after it. */
  readonly newlineFirst: boolean;
  /** The comment that ends its last line, with the blanks before it. */
  readonly comment: string | undefined;
  /** Whether the carried text already has that comment. */
  readonly carried: boolean;
  /** In YAML, the comments between a key and its first entry: the rest of the key's line, then lines at the margin. */
  readonly lead: string | undefined;
  readonly indent: string;
  /** Its key, and how that is written. */
  readonly key: string | undefined;
  readonly spelling: string | undefined;
}

/** The comments of each moved entry, by the index of the edit that inserts it. A move is a delete and an insert. */
export function findMovedComments(
  tree: DataTree,
  selections: readonly Selection<KeyMatch>[],
): Map<number, MovedComments> {
  const taken = new Map<string | undefined, DataNode[]>();
  for (const { step, match } of selections) if (step.delete) addTo(taken, step.symbol, match.resolution.node);
  const movedComments = new Map<number, MovedComments>();
  selections.forEach(({ step }, i) => {
    const node = step.move && !step.from?.all ? taken.get(step.from?.symbol)?.shift() : undefined;
    if (!node || node.kind === 'attribute' || !opensLine(tree.text, node.start)) return;
    const span = linesAbove(tree, node);
    const above = dedent(tree.text.slice(span.from, span.to));
    const isElement = node.kind === 'element';
    const lines = isElement ? { from: span.from - 1, to: span.to - 1 } : span;
    movedComments.set(i, {
      above,
      lines,
      newlineFirst: isElement,
      comment: commentAfter(tree, node),
      carried: !isElement && node.parent?.style !== 'flow' && node.parent?.style !== 'lines',
      lead: leadOf(tree, node),
      indent: lineIndent(tree.text, node.start),
      key: node.key,
      spelling: node.names && tree.text.slice(node.names[0]!.from, node.names[0]!.to),
    });
  });
  return movedComments;
}

function linesAbove(tree: DataTree, node: DataNode): Span {
  const { text } = tree;
  const { line, block } = formatSyntax[tree.format].comments;
  const indent = lineIndent(text, node.start);
  const to = lineStart(text, node.start);
  let from = to;
  while (from > 0) {
    let start = lineStart(text, from - 1);
    const written = text.slice(start, from).trimEnd();
    if (!line || !written.startsWith(indent + line)) {
      const opening = block && written.endsWith(block[1]) ? text.lastIndexOf(block[0], from) : -1;
      if (opening < 0 || text.indexOf(block![1], opening) !== start + written.length - block![1].length)
        break;
      start = lineStart(text, opening);
      if (text.slice(start, opening) !== indent) break;
    }
    // A line of a string may look like a comment.
    if (nodeAround(tree, { from: start, to: from })?.kind === 'string') break;
    from = start;
  }
  // A comment on the first line is about the file, so it stays.
  return { from: from === 0 ? to : from, to };
}

function leadOf({ text }: DataTree, node: DataNode): string | undefined {
  if (node.key === undefined || node.style !== 'block' || node.children.length === 0) return undefined;
  const lead = text.slice(node.head, lineStart(text, node.from) - 1);
  return lead.includes('#') ? lead.replace(/\n[ \t]+/g, '\n') : undefined;
}

/** Comments that the writer could not place, as inside a one-line `{ … }`, stay where their entry was. */
export function leaveUnplacedComments(
  movedComments: Map<number, MovedComments>,
  written: string,
): (Change & { owner: number })[] {
  const lacks = (comments: string): boolean => !written.includes(comments.trim().split('\n', 1)[0]!);
  const unplaced: (Change & { owner: number })[] = [];
  for (const [owner, { above, lines, lead = '', comment = '', indent, newlineFirst }] of movedComments) {
    const own = [lead, comment].filter(lacks).flatMap((comments) => comments.trim().split('\n'));
    if (own.length === 0 && !lacks(above)) continue;
    if (lacks(above)) movedComments.delete(owner);
    const spelt = own.map((line) => (newlineFirst ? `\n${indent}${line}` : `${indent}${line}\n`));
    unplaced.push({ ...insertion(lines.to, spelt.join('')), owner });
  }
  return unplaced;
}

function commentAfter({ text, format }: DataTree, node: DataNode): string | undefined {
  const { line, block } = formatSyntax[format].comments;
  const comma = blanksAfter(text, node.to);
  const rest = text.slice(text[comma] === ',' ? comma + 1 : node.to, lineEnd(text, node.to));
  const comment = rest.trim();
  // Nothing else can follow a setting, and INI has two markers.
  if (node.parent?.style === 'lines') return comment ? rest : undefined;
  const closed =
    block && comment.startsWith(block[0]) && comment.indexOf(block[1]) === comment.length - block[1].length;
  return closed || (line && comment.startsWith(line)) ? rest : undefined;
}
