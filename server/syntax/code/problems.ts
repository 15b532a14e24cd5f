// The errors that a tree shows. Only nodes that hold one are entered.
import type { Node } from 'web-tree-sitter';
import { withoutOverlaps, type Change } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import type { Problem } from '../items.ts';
import { spanOf } from './captures.ts';

const QUOTED_WIDTH = 30;
/** How far from an error its cause is looked for. */
const GAP_LINES = 3;
/** The patterns look back along their line, so minified lines are left alone. */
const GAP_LINE_WIDTH = 1000;

/** The tree's errors in order, or only those that touch a span. */
export function treeProblems({ tree, text }: Source, span: Span = { from: 0, to: text.length }): Problem[] {
  const problems: Problem[] = [];
  const pending = tree?.rootNode.hasError ? [tree.rootNode] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.isMissing)
      problems.push({ ...spanOf(node), message: `Missing ${node.isNamed ? node.type : `"${node.type}"`}` });
    else if (node.isError) problems.push(unexpected(text, spanOf(node)));
    else {
      const whole = span.from <= node.startIndex && node.endIndex <= span.to;
      const faulty = (whole ? (node.children as Node[]) : childrenIn(node, span)).filter(
        (child) => child.hasError,
      );
      // An error with no faulty child is a missing hidden token, such as a line break. Before the closer of a
      // one-line block, as in `{ a }`, that is the grammar's mistake.
      if (faulty.length === 0 && whole && !/^[)}]$/.test(node.lastChild?.type ?? ''))
        problems.push({ ...spanOf(node), message: 'Missing line break or separator' });
      for (const child of faulty.reverse()) pending.push(child);
    }
  }
  return problems;
}

function childrenIn(node: Node, { from, to }: Span): Node[] {
  const children: Node[] = [];
  let child = node.startIndex >= from ? node.firstChild : node.firstChildForIndex(Math.max(0, from - 1));
  for (; child && child.startIndex <= to; child = child.nextSibling) children.push(child);
  return children;
}

function unexpected(text: string, span: Span): Problem {
  const [start] = text.slice(span.from, Math.min(span.to, span.from + QUOTED_WIDTH)).split('\n');
  return { ...span, message: `Cannot parse "${start}${span.from + start!.length < span.to ? '…' : ''}"` };
}

/** The errors that remain after masking the valid syntax that `grammars/gaps.json` says the grammar rejects. */
export function realProblems(source: Source): Problem[] {
  const problems = treeProblems(source);
  const fills = problems.length > 0 ? gapFills(source, problems) : [];
  if (fills.length === 0) return problems;
  const filled = source.edited(fills);
  const left = treeProblems(filled);
  filled.release();
  return left.length <= problems.length ? left : problems;
}

export function gapFills(
  { text, lines, grammars, language }: Source,
  problems: readonly Problem[],
): Change[] {
  const fills: Change[] = [];
  const gaps = grammars.gaps(language).map(({ match, fill }) => ({ regex: new RegExp(match, 'gm'), fill }));
  let searched = 0;
  for (const problem of problems) {
    const [first, last] = lines.covering(problem);
    const from = Math.max(searched, lines.start(Math.max(1, first - GAP_LINES)));
    searched = Math.max(searched, lines.start(last + GAP_LINES + 1));
    const near = text.slice(from, searched);
    if (near.split('\n').some((line) => line.length > GAP_LINE_WIDTH)) continue;
    for (const { regex, fill } of gaps) {
      for (const { index, 0: written } of near.matchAll(regex))
        fills.push({
          from: from + index,
          to: from + index + written.length,
          insert: written.replace(/./g, fill),
        });
    }
  }
  return withoutOverlaps(fills);
}
