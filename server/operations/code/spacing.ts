// The lines that a declaration stands on, and the blank lines around them.
import type { Declaration } from '../../syntax/code/declarations.ts';
import { docStart, remarksEnd } from '../../syntax/code/comments.ts';
import { conditionalBalance, matchEnd } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { indentOf, isBlank } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { indentAt } from '../indent/reindent.ts';

/** A statement with its doc comment, the separator after it, and the comment at the end of its line. */
export function withComments(source: Source, declaration: Declaration): Span {
  const { from, to } = declaration.statement ?? declaration;
  const next = source.text[to];
  const separated = next === ',' || (next === ';' && declaration.kind !== 'variant');
  const end = remarksEnd(source, to + Number(separated));
  return { from: docStart(source, from), to: docBelowEnd(source, declaration, end) ?? end };
}

/** Where the string ends that documents the variable above it. */
function docBelowEnd(source: Source, declaration: Declaration, end: number): number | undefined {
  const isBelow = !declaration.body && indentAt(source, end + 1) === indentAt(source, declaration.from);
  return isBelow ? matchEnd(outlineRulesOf(source)?.docBelow, source.text, end) : undefined;
}

/** The indent of a declaration, whose first line may be an `#if` in the margin. */
export function depthOf(source: Source, { from, nameAt }: Declaration): string {
  const { lines } = source;
  const inMargin = conditionalBalance(source, lines.line(lines.numberAt(from))) > 0;
  return indentAt(source, inMargin ? nameAt : from);
}

export interface BlankRun {
  readonly blanks: number;
  /** Whether a neighbour lies beyond the blank lines, and not the edge of the block or file. */
  readonly neighbour: boolean;
}

// Brackets only: by keywords, a comment above that ends in "do" would pass for the edge of a block.
const ENDS_IN_OPENER = /[{([]\s*$/;
const STARTS_WITH_CLOSER = /^\s*[})\]]/;

/** The blank lines above and below a span that covers whole lines. */
export function blankRunsAround({ lines }: Source, span: Span): { above: BlankRun; below: BlankRun } {
  const [first, last] = lines.covering(span);
  const depth = indentOf(lines.line(first)).length;
  const runFrom = (start: number, step: 1 | -1, edge: RegExp): BlankRun => {
    const inFile = (line: number): boolean => line >= 1 && line <= lines.count;
    let line = start;
    while (inFile(line) && isBlank(lines.line(line))) line += step;
    const text = inFile(line) ? lines.line(line) : undefined;
    const neighbour =
      text !== undefined && indentOf(text).length >= depth && !edge.test(step < 0 ? text.slice(-80) : text);
    return { blanks: Math.abs(line - start), neighbour };
  };
  return { above: runFrom(first - 1, -1, ENDS_IN_OPENER), below: runFrom(last + 1, 1, STARTS_WITH_CLOSER) };
}
