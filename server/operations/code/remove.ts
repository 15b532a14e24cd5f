// Deletes declarations, leaving the blank lines and commas that the rest need.
import type { Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import type { Change } from '../../text/changes.ts';
import { blanksAfter, blanksBefore, isBlank } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { runsWhere } from '../../text/lists.ts';
import { coversLines } from '../indent/placement.ts';
import { nextClause, ownStartOfClause } from './clauses.ts';
import { withComma } from './list.ts';
import { blankRunsAround, withComments } from './spacing.ts';

/** The text to remove for one declaration, or for several that leave together. */
interface Removal extends Span {
  readonly owner: Declaration;
  /** The lines above it stay, for the clause below. */
  readonly leavesHead?: boolean;
}

/** The changes for each declaration. Neighbours are removed as one, or both would take the blank lines between them. */
export function removeDeclarations(
  source: Source,
  declarations: readonly Declaration[],
): Map<Declaration, Change[]> {
  const { text } = source;
  const changes = new Map(declarations.map((one): [Declaration, Change[]] => [one, []]));
  const remove = ({ owner, from, to }: Removal): void => {
    if (from < to) changes.get(owner)!.push({ from, to, insert: '' });
  };
  const sorted = declarations.toSorted((a, b) => a.from - b.from);
  const whole: Removal[] = [];
  const listed = (a: Declaration, b: Declaration): boolean =>
    a.statement !== undefined &&
    a.statement.from === b.statement?.from &&
    text.slice(a.to, b.from).trim() === ',';
  for (const run of runsWhere(sorted, listed)) {
    const owner = run[0]!;
    const part =
      owner.statement && withComma(source, { from: owner.from, to: run.at(-1)!.to }, owner.statement);
    if (part) remove({ ...part, owner });
    else whole.push(removalOf(source, owner, sorted));
  }
  for (const run of runsWhere(whole, (a, b) => a.to <= b.from && isBlank(text.slice(a.to, b.from)))) {
    const span = { from: run[0]!.from, to: run.at(-1)!.to };
    const covers = coversLines(source, span);
    const outer = covers ? withBlankLines(source, span, run[0]!.leavesHead) : inLine(source, span);
    // One change ends where each declaration's lines start and end, so that another edit can insert there.
    let at = outer.from;
    for (const cut of run) {
      const own = covers ? source.lines.around(cut) : cut;
      for (const edge of [own.from, own.to, ...(cut === run.at(-1) ? [outer.to] : [])]) {
        remove({ owner: cut.owner, from: at, to: edge });
        at = Math.max(at, edge);
      }
    }
  }
  return changes;
}

function removalOf(source: Source, owner: Declaration, leaving: readonly Declaration[]): Removal {
  const span = withComments(source, owner);
  const leaves = ({ from }: Declaration): boolean => leaving.some((one) => one.from === from);
  let heir = nextClause(source, owner);
  while (heir && leaves(heir)) heir = nextClause(source, heir);
  const from = heir && ownStartOfClause(source, owner, heir);
  return from === undefined ? { ...span, owner } : { from, to: span.to, owner, leavesHead: true };
}

/** Whole lines with the blank lines on one side: the inner side at the edge of a block, else the side with fewer. */
function withBlankLines(source: Source, span: Span, leavesHead = false): Span {
  const { text, lines } = source;
  const [first, last] = lines.covering(span);
  const { above, below } = blankRunsAround(source, span);
  const takesAbove = !leavesHead && (!below.neighbour || (above.neighbour && above.blanks < below.blanks));
  const from = lines.start(takesAbove ? first - above.blanks : first);
  const to = lines.start(last + 1 + (takesAbove ? 0 : below.blanks));
  const unended = to === text.length && !text.endsWith('\n');
  return { from: unended ? Math.max(0, from - 1) : from, to };
}

/** Where commas lead their lines, a member and its comma are a whole line. */
function inLine(source: Source, span: Span): Span {
  const part = withSpaces(source.text, span);
  return coversLines(source, part) ? source.lines.around(part) : part;
}

/** Part of a line with the spaces on one side, and for the last of a list, the comma before it. */
function withSpaces(text: string, span: Span): Span {
  const to = blanksAfter(text, span.to);
  if (!/^(?:[\n;})\]]|$)/.test(text.slice(to, to + 1))) return { from: span.from, to };
  const from = blanksBefore(text, span.from);
  if (text[from - 1] === '\n') return span;
  const last = text[from - 1] === ',' && text[span.to - 1] !== ',';
  return { from: last ? from - 1 : from, to: span.to };
}
