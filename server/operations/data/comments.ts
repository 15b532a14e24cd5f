// What goes along when a key moves within its file, besides its value: its comments and its spelling.
import type { DataNode } from '../../syntax/data/node.ts';
import { nodeAround } from '../../syntax/data/structure.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { insertion, type Change } from '../../text/changes.ts';
import { blanksAfter, opensLine } from '../../text/indent.ts';
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import type { Selection } from '../target.ts';
import type { KeyMatch } from './match.ts';
import { dedent, lineIndent } from './page.ts';

export interface Remarks {
  /** The comment lines right on top of an entry, at the margin, each with its newline. */
  readonly above: string;
  readonly lines: Span;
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

const MARKS = {
  json: { line: '//', block: ['/*', '*/'] },
  yaml: { line: '#', block: undefined },
  toml: { line: '#', block: undefined },
  xml: { line: undefined, block: ['<!--', '-->'] },
} as const;

/** For each pick that brings an entry which another pick takes away, that entry's comments. */
export function movedRemarks(tree: DataTree, picks: readonly Selection<KeyMatch>[]): Map<number, Remarks> {
  const taken = new Map<string | undefined, DataNode[]>();
  for (const { step, match } of picks) if (step.delete) addTo(taken, step.symbol, match.place.node);
  const remarks = new Map<number, Remarks>();
  picks.forEach(({ step }, i) => {
    const node = step.move && !step.from?.all ? taken.get(step.from?.symbol)?.shift() : undefined;
    if (!node || node.kind === 'attribute' || !opensLine(tree.text, node.start)) return;
    const span = linesAbove(tree, node);
    const above = dedent(tree.text.slice(span.from, span.to));
    // An element is removed with the newline before it, and a key with the one after it.
    const lines = tree.format === 'xml' ? { from: span.from - 1, to: span.to - 1 } : span;
    remarks.set(i, {
      above,
      lines,
      comment: commentAfter(tree, node),
      carried: tree.format !== 'xml' && node.parent?.style !== 'flow',
      lead: leadOf(tree, node),
      indent: lineIndent(tree.text, node.start),
      key: node.key,
      spelling: node.names && tree.text.slice(node.names[0]!.from, node.names[0]!.to),
    });
  });
  return remarks;
}

function linesAbove(tree: DataTree, node: DataNode): Span {
  const { text } = tree;
  const { line, block } = MARKS[tree.format];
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
  // Comments at the very top speak for the file.
  return { from: from === 0 ? to : from, to };
}

function leadOf({ text, format }: DataTree, node: DataNode): string | undefined {
  if (format !== 'yaml' || node.key === undefined || node.style !== 'block' || node.children.length === 0)
    return undefined;
  const lead = text.slice(node.head, lineStart(text, node.from) - 1);
  return lead.includes('#') ? lead.replace(/\n[ \t]+/g, '\n') : undefined;
}

/** Gives up the comments that found no line at their new place. They are written where their entry was. */
export function strandRemarks(
  { format }: DataTree,
  remarks: Map<number, Remarks>,
  written: string,
): (Change & { owner: number })[] {
  const lacks = (comments: string): boolean => !written.includes(comments.trim().split('\n', 1)[0]!);
  const stranded: (Change & { owner: number })[] = [];
  for (const [owner, { above, lines, lead = '', comment = '', indent }] of remarks) {
    const own = [lead, comment].filter(lacks).flatMap((comments) => comments.trim().split('\n'));
    if (own.length === 0 && !lacks(above)) continue;
    if (lacks(above)) remarks.delete(owner);
    const spelt = own.map((line) => (format === 'xml' ? `\n${indent}${line}` : `${indent}${line}\n`));
    stranded.push({ ...insertion(lines.to, spelt.join('')), owner });
  }
  return stranded;
}

function commentAfter({ text, format }: DataTree, node: DataNode): string | undefined {
  const { line, block } = MARKS[format];
  const comma = blanksAfter(text, node.to);
  const rest = text.slice(text[comma] === ',' ? comma + 1 : node.to, lineEnd(text, node.to));
  const comment = rest.trim();
  const closed =
    block && comment.startsWith(block[0]) && comment.indexOf(block[1]) === comment.length - block[1].length;
  return closed || (line && comment.startsWith(line)) ? rest : undefined;
}
